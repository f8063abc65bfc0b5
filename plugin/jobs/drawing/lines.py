"""The lines among a set of entities, on each basis."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator, Mapping
from datetime import date
from itertools import combinations
from typing import Any, NamedTuple

import pandas as pd

from tiefinder.graph.browse.among import Days, Member, Tie, Typed, shared_groups, ties_among
from tiefinder.graph.browse.fact import Fact
from tiefinder.graph.browse.fact_words import role_and_phrase
from tiefinder.graph.publish.guess import guessed_pairs
from tiefinder.graph.results.runs import current_runs, stored_runs
from tiefinder.graph.results.verdicts import Pair, Verdict
from tiefinder.graph.schema.layout import LIKELY_SAME, POSSIBLY_SAME
from tiefinder.jobs.context import Context
from tiefinder.jobs.drawing.chart import Basis, Line, Period, joined
from tiefinder.jobs.leads.track_record import is_forecast
from tiefinder.jobs.score.freshness import GraphState
from tiefinder.loaders.vocabulary import OFFENDED_AGAINST, PAID, PARENT_OF, PERSON
from tiefinder.phrases import listing

MOST_IN_A_LABEL = 3
# Between two people, any other fact reads the same from either end.
_ONE_WAY = {"OWNS", "CONTROL", "DEBT", "SUCCESSION", PAID, PARENT_OF, OFFENDED_AGAINST}


class _Strand(NamedTuple):
    """One of the things that a line stands for."""

    a: str
    b: str
    basis: Basis
    words: str
    days: list[Days]
    directed: bool = False


def lines_among(context: Context, entities: Collection[Typed], muted: Collection[str]) -> list[Line]:
    by_node, verdicts = {each.node: each for each in entities}, context.verdicts()
    keys = {each.key for each in entities}
    ties = ties_among(context.store, context.layout, by_node)
    strands = [
        *(_recorded(tie, by_node[tie.a], by_node[tie.b]) for tie in ties if tie.made != "predicted"),
        *_derived(context, by_node, muted),
        *(
            _Strand(each.a_key, each.b_key, "confirmed", kind_words(each.kind), [(None, None)])
            for pair, each in verdicts.items()
            if each.verdict == "confirmed" and pair <= keys
        ),
    ]
    lines = [*_gathered(strands), *_proposed(context, ties, by_node, verdicts)]
    return sorted(lines, key=lambda each: (each.a, each.b, each.basis))


def lines_of_facts(facts: Iterable[Fact], people: Collection[str]) -> list[Line]:
    """Just these facts, where a picture must show no more than its text cites. `people` are keys."""

    def strand(fact: Fact) -> _Strand:
        words = f"{fact.role}: {listing(fact.through, 1)}" if fact.through else fact.role
        start, end = (each.date() if each else None for each in fact.span)
        directed = fact.type in _ONE_WAY or not (fact.a_key in people or fact.b_key in people)
        words += " (hostile)" * fact.hostile
        return _Strand(fact.a_key, fact.b_key, fact.basis, words, [(start, end)], directed)

    return list(_gathered(map(strand, facts)))


def kind_words(kind: str) -> str:
    return role_and_phrase(kind)[0]


def open_leads(context: Context, leads: pd.DataFrame, verdicts: Mapping[Pair, Verdict]) -> pd.DataFrame:
    """Those that still stand, and on which, and on whose guess, nobody has decided."""
    if leads.empty:
        return leads
    leads = GraphState(context).standing(leads, current_runs(stored_runs(context.store.read)))
    settled = {pair for pair, each in verdicts.items() if each.verdict != "unsure"}
    pairs = zip(zip(leads["a_key"], leads["b_key"], strict=True), guessed_pairs(leads), strict=True)
    return leads.loc[[settled.isdisjoint(map(frozenset, (own, guess or own))) for own, guess in pairs]]


def time_together(one: Member, other: Member) -> Days | None:
    """None if the two were never in their group at once, by the rule of cypher/project/colleague.cypher."""
    if (
        one.snapshot
        and other.snapshot
        and one.snapshot[0] == other.snapshot[0]
        and one.snapshot != other.snapshot
    ):
        return None
    start = max(filter(None, (one.days[0], other.days[0])), default=None)
    end = min(filter(None, (one.days[1], other.days[1])), default=None)
    if (start or date.min) <= (end or date.max):
        return start, end
    return None if one.is_term and other.is_term else (start, start)


def _recorded(tie: Tie, a: Typed, b: Typed) -> _Strand:
    words, _ = role_and_phrase(tie.type, tie.role, tie.term)
    directed = tie.type in _ONE_WAY or PERSON not in (a.type, b.type)
    basis: Basis = "derived" if tie.made else "stated"
    return _Strand(a.key, b.key, basis, words + " (hostile)" * tie.hostile, tie.days, directed)


def _derived(context: Context, by_node: Mapping[int, Typed], muted: Collection[str]) -> Iterator[_Strand]:
    """A group that is on the chart already shows what its people share."""
    people = [node for node, each in by_node.items() if each.type == PERSON and each.key not in muted]
    passed, most = {*muted, *(each.key for each in by_node.values())}, context.settings.ties.max_group_size
    for group in shared_groups(context.store, context.layout, people, passed, most, anyone=False):
        words = f"{kind_words(group.kind)}: {group.name}"
        for one, other in combinations(group.members, 2):
            if one.node != other.node and (days := time_together(one, other)):
                yield _Strand(by_node[one.node].key, by_node[other.node].key, "derived", words, [days])


def _gathered(strands: Iterable[_Strand]) -> Iterator[Line]:
    bundles: dict[tuple[Pair, Basis], list[_Strand]] = defaultdict(list)
    for each in strands:
        bundles[frozenset((each.a, each.b)), each.basis].append(each)
    for (pair, basis), bundle in bundles.items():
        ways = {(each.a, each.b) for each in bundle if each.directed}
        a, b = next(iter(ways)) if len(ways) == 1 else sorted(pair)
        days = {span for each in bundle for span in each.days}
        label = listing(sorted({each.words for each in bundle}), MOST_IN_A_LABEL)
        periods = joined(Period(*span) for span in days if any(span))
        yield Line(a, b, basis, label, periods=periods, undated=(None, None) in days, directed=len(ways) == 1)


def _proposed(
    context: Context, ties: list[Tie], by_node: Mapping[int, Typed], verdicts: Mapping[Pair, Verdict]
) -> Iterator[Line]:
    """The possible matches, and each pair's best lead, unless the two are likely one person."""
    rows: list[dict[str, Any]] = [
        tie.proposal | {"a_key": by_node[tie.a].key, "b_key": by_node[tie.b].key, "type": tie.type}
        for tie in ties
        if tie.proposal
    ]
    taken = set()
    for match in (row for row in rows if row["type"] == POSSIBLY_SAME):
        yield Line(match["a_key"], match["b_key"], "possibly the same", "possibly the same", match["score"])
        if match["score"] >= LIKELY_SAME:
            taken.add(frozenset((match["a_key"], match["b_key"])))
    leads = sorted((row for row in rows if row["type"] != POSSIBLY_SAME), key=lambda row: -row["score"])
    for lead in open_leads(context, pd.DataFrame(leads, dtype=object), verdicts).to_dict("records"):
        if (pair := frozenset((lead["a_key"], lead["b_key"]))) not in taken:
            taken.add(pair)
            label = f"{'forecast' if is_forecast(lead) else 'possible tie'}: {kind_words(lead['kind'])}"
            yield Line(lead["a_key"], lead["b_key"], "predicted", label, lead["score"], lead["job"])
