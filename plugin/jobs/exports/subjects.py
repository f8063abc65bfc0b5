"""The part of a report that is about given subjects: what `connect` found, a chart of it, and their leads."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence, Sized
from functools import partial
from itertools import pairwise, zip_longest
from pathlib import Path
from typing import Any, NamedTuple

import pandas as pd
from markupsafe import Markup
from msgspec.structs import replace

from tiefinder.errors import InputError
from tiefinder.graph.browse.among import typed_entities
from tiefinder.graph.browse.fact import Fact
from tiefinder.graph.browse.fact_words import span_words
from tiefinder.graph.browse.facts import Period, facts_between
from tiefinder.graph.browse.lookup import entities_by_key
from tiefinder.graph.publish.guess import guessed_pairs
from tiefinder.graph.results.muted import muted_keys
from tiefinder.jobs.connect.job import connect
from tiefinder.jobs.connect.result import Chain, Connections
from tiefinder.jobs.context import Context
from tiefinder.jobs.drawing.chart import Chart, Line, Node
from tiefinder.jobs.drawing.lines import lines_of_facts
from tiefinder.jobs.drawing.svg import as_svg
from tiefinder.jobs.exports.report_choice import best_once
from tiefinder.jobs.exports.report_page import distinct_names, renamed_fact
from tiefinder.jobs.leads.guesses import fold_guesses
from tiefinder.jobs.leads.leads import in_order

# A printed page holds no more nodes and stays readable.
MOST_DRAWN = 30
MOST_TIES_DRAWN, MOST_LEADS_DRAWN, MOST_GO_BETWEENS_DRAWN = 16, 4, 3
MOST_CHAINS, MOST_GO_BETWEENS, MOST_FACTS = 100, 10, 8


class _Piece(NamedTuple):
    """What is drawn whole or not at all."""

    keys: list[str]
    facts: Sequence[Fact] = ()
    guesses: Sequence[Line] = ()


def connections_and_leads(
    context: Context,
    subjects: str | Sequence[str] | None,
    among: str | Path | Iterable[str] | None,
    dates: tuple[str | None, str | None],
    read_leads: Callable[..., pd.DataFrame],
    limit: int,
) -> tuple[Connections | None, pd.DataFrame]:
    """What joins the subjects, if there are any, and the folded leads, whose attrs count the former."""
    if limit < 1:
        raise InputError("--limit must be 1 or more.")
    named = [subjects] if isinstance(subjects, str) else list(subjects or ())
    if not named and among is None:
        if any(dates):
            raise InputError(
                "--from-date and --to-date limit what joins subjects. Name some, or use --among."
            )
        return None, best_once(context, partial(read_leads, fold=True), limit)
    if not (among is None or isinstance(among, str | Path | Sized)):
        among = list(among)  # it is read twice
    found = connect(context, named, among=among, from_date=dates[0], to_date=dates[1])
    keys = [each.key for each in found.subjects]
    if among is None:
        read = partial(_concerning, context, read_leads(), set(keys))
    else:
        read = partial(read_leads, among=keys if named else among, fold=True)
    leads = best_once(context, read, limit)
    counted = ("subjects", "not_found", "ambiguous", "ties", "chains", "possible_chains", "go_betweens")
    leads.attrs["connections"] = {name: len(getattr(found, name)) for name in counted}
    return found, leads


def _concerning(context: Context, every: pd.DataFrame, keys: set[str], limit: int) -> pd.DataFrame:
    """The leads with one of these at either end, or as the group of their guess."""
    guessed = pd.Series([bool(pair and pair[1] in keys) for pair in guessed_pairs(every)], dtype=bool)
    theirs = every[every["a_key"].isin(keys) | every["b_key"].isin(keys) | guessed].reset_index(drop=True)
    leads = in_order(fold_guesses(context.layout, theirs, limit).reset_index(drop=True))
    leads.attrs = every.attrs
    return leads


def subjects_part(context: Context, found: Connections, leads: pd.DataFrame) -> dict[str, Any]:
    """What templates/subjects.html is given."""
    touching = _go_betweens_facts(context, found)
    pieces = list(_pieces(found, touching, leads))
    chart, is_whole = _chart(context, found, pieces)
    keys = {key for each in pieces for key in each.keys} | {each.key for each in found.subjects}
    keys |= {each.key for each in found.ties}
    called = distinct_names(entities_by_key(context.store, context.layout, keys).values())
    chart = replace(
        chart, nodes=[replace(each, name=called.get(each.key, each.name)) for each in chart.nodes]
    )
    return {
        "found": found,
        "names": {each.id: each.name for each in found.subjects},
        "called": called,
        "renamed": partial(renamed_fact, called),
        "period": span_words(found.from_date, found.to_date),
        "touching": touching,
        "chart": Markup(as_svg(chart)),
        "is_whole": is_whole,
        "most": {"chains": MOST_CHAINS, "go_betweens": MOST_GO_BETWEENS, "facts": MOST_FACTS},
    }


def _go_betweens_facts(context: Context, found: Connections) -> dict[str, list[Fact]]:
    """By key, the facts by which each of the first touches the subjects."""
    nodes = {each.id: each.node for each in found.subjects}
    steps = {
        each.key: [
            pair
            for touch in each.touches
            for pair in pairwise(
                [each.node, *([touch.through.node] if touch.through else []), nodes[touch.subject_id]]
            )
        ]
        for each in found.go_betweens[:MOST_GO_BETWEENS]
    }
    pairs, period = (pair for each in steps.values() for pair in each), Period(found.from_date, found.to_date)
    facts = facts_between(context.store, context.layout, pairs, period)
    # One fact a step, so that each subject is reached. Stated facts come first.
    return {
        key: [fact for pair in dict.fromkeys(each) for fact in facts[pair][:1]] for key, each in steps.items()
    }


def _chart(context: Context, found: Connections, pieces: list[_Piece]) -> tuple[Chart, bool]:
    """It shows only what the report's text cites. Also whether all that was meant for it fitted."""
    subjects = [each.key for each in found.subjects]
    keys = dict.fromkeys(subjects if len(subjects) <= MOST_DRAWN / 2 else ())
    facts: list[Fact] = []
    guesses: dict[object, Line] = {}
    is_whole = len(found.ties) <= MOST_TIES_DRAWN
    for piece in (*pieces, *(_Piece([key]) for key in subjects)):
        if len(keys.keys() | piece.keys) > MOST_DRAWN:
            is_whole = False
            continue
        keys |= dict.fromkeys(piece.keys)
        facts += piece.facts
        guesses |= {(frozenset((each.a, each.b)), each.basis): each for each in piece.guesses}
    known = typed_entities(context.store, context.layout, keys)
    muted = muted_keys(context.store.read, context.layout)
    nodes = [
        Node(*known[key][1:], subject=key in subjects, muted=key in muted) for key in keys if key in known
    ]
    people = {each.key for each in nodes if each.type == "Person"}
    lines = [*lines_of_facts(_unrepeated(facts, set(keys)), people), *guesses.values()]
    return Chart(nodes, [each for each in lines if each.a in known and each.b in known]), is_whole


def _pieces(found: Connections, touching: Mapping[str, list[Fact]], leads: pd.DataFrame) -> Iterator[_Piece]:
    """What matters most comes first."""
    yield from map(_of_chain, [*found.chains[:MOST_CHAINS], *found.possible_chains])
    for facts in list(touching.values())[:MOST_GO_BETWEENS_DRAWN]:
        shown = facts[:MOST_FACTS]
        yield _Piece([key for fact in shown for key in (fact.a_key, fact.b_key)], shown)
    people, things = ([each for each in found.ties if each.is_person == kind] for kind in (True, False))
    for tie in [*filter(None, (each for two in zip_longest(people, things) for each in two))][
        :MOST_TIES_DRAWN
    ]:
        yield _Piece([tie.key], tie.facts[:MOST_FACTS])
    subjects = {each.key for each in found.subjects}
    pairs = [each for each in leads.to_dict("records") if not each["ties"]]
    if len(subjects) > 1:
        pairs = [each for each in pairs if {each["a_key"], each["b_key"]} <= subjects]
    for lead in pairs[: MOST_LEADS_DRAWN * len(subjects)]:
        if lead["verdict"] != "confirmed":
            a, b = lead["a_key"], lead["b_key"]
            yield _Piece([a, b], guesses=[Line(a, b, "predicted", "lead", lead["score"])])


def _of_chain(chain: Chain) -> _Piece:
    keys = [each.key for each in chain.parties]
    guesses = [
        Line(a, b, "predicted" if step.basis == "lead" else "possibly the same", step.basis, step.score)
        for a, b, step in zip(keys, keys[1:], chain.steps, strict=False)
        if step.basis != "recorded"
    ]
    return _Piece(keys, [fact for step in chain.steps for fact in step.facts[:MOST_FACTS]], guesses)


def _unrepeated(facts: list[Fact], keys: set[str]) -> Iterator[Fact]:
    """Where the group that a derived tie comes through is drawn, the memberships stand for the tie."""
    for fact in facts:
        shown = [each for each in fact.behind if {each.a_key, each.b_key} <= keys]
        yield from shown or [fact]
