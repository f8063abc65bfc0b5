"""The one account of a pair that `explain`, the desk and the report all show. It needs no model."""

import re
from collections.abc import Callable, Iterator, Mapping, Sequence
from itertools import pairwise
from typing import Any, Literal, Self

import msgspec
import numpy as np

from tiefinder.graph.browse.fact import Fact, listed
from tiefinder.graph.browse.fact_words import role_and_phrase
from tiefinder.graph.browse.facts import NodePair, facts_between
from tiefinder.graph.browse.lookup import Entity, entities_by_key
from tiefinder.graph.browse.neighbours import Joins
from tiefinder.graph.publish.matches import read_match_scores
from tiefinder.graph.results.runs import RunRecord, current_runs, stored_runs
from tiefinder.graph.results.verdicts import Verdict
from tiefinder.graph.schema.catalogue import read_catalogue
from tiefinder.graph.schema.layout import LIKELY_SAME
from tiefinder.graph.stored.erasures import stored_erasures
from tiefinder.jobs.context import Context
from tiefinder.jobs.leads import doubts
from tiefinder.jobs.leads.doubts import isolated
from tiefinder.jobs.leads.guesses import shared_verdict, typical_of
from tiefinder.jobs.leads.named import Route, Stated, named_attributes, named_routes
from tiefinder.jobs.leads.track_record import is_forecast
from tiefinder.model.attributes.by_name import is_sensitive_group
from tiefinder.model.explain.explanation import Term
from tiefinder.model.hubs import HUB_BOUNDS, HUB_SHARE

# Of the routes that the reason does not name.
MOST_OTHERS = 3
# A term must take this much from the log-odds to be told as speaking against a lead.
WORTH_TELLING = 0.25
_COUNT_IN_REASON = re.compile(r"(?i)they have (\d+) (?:ties|people) in common|tied to (\d+) of its members")
# A lead has no direction, so it must not say who called or paid whom.
_ONE_WAY = re.compile(r"\{a\} (\w+ed|paid|owes|sent .* to|is a parent of) \{b\}")


class Point(msgspec.Struct, frozen=True):
    """One thing that joins the two, with what is cited for it."""

    # Such as "Through Quarrin Ltd", "Between the two" or "Their home town".
    title: str
    # Whether the reason names it.
    named: bool
    # Those on the way from one end to the other. Empty for their own tie, and for an attribute.
    between: list[Entity] = []
    # The facts of each step of that way. A derived tie has the stated memberships `behind` it.
    steps: list[list[Fact]] = []
    attributes: list[Stated] = []

    @property
    def facts(self) -> list[Fact]:
        return [fact for step in self.steps for fact in step]


class Line(msgspec.Struct, frozen=True):
    """All that joins two nodes of the picture on one basis. `a` and `b` are keys."""

    a: str
    b: str
    basis: Literal["stated", "derived", "confirmed", "predicted"]
    # Such as "director", or "colleague, through Quarrin Ltd".
    label: str
    score: float | None = None


class Count(msgspec.Struct, frozen=True):
    number: int
    # It follows the number: "people are tied to both, by a tie of any kind".
    what: str


class Account(msgspec.Struct, frozen=True, kw_only=True):
    # Whose evidence this is. For a guess, its person and the other end of its middle tie.
    a: Entity
    b: Entity
    claim: str
    # The reason, or nothing where the pair is no lead.
    why: str
    score: float | None
    verdict: Verdict | None
    # Those that the reason names come first, in its order.
    points: list[Point]
    against: list[str]
    checks: list[str]
    counts: list[Count]
    # The picture: the two ends, and then everyone on a point's way.
    nodes: list[Entity]
    lines: list[Line]
    # The baseline first. They add up to the score's log-odds. Empty without the model.
    terms: list[Term] = []

    @property
    def facts(self) -> list[Fact]:
        """Each once, in the order of the points."""
        return list(dict.fromkeys(fact for point in self.points for fact in point.facts))

    @property
    def steps(self) -> list[NodePair]:
        ways = ([self.a, *point.between, self.b] for point in self.points if point.steps)
        return list(dict.fromkeys((x.node, y.node) for way in ways for x, y in pairwise(way)))

    def with_terms(self, terms: Sequence[Term]) -> Self:
        lowering = [
            f"The score is lowered by “{term.name}”: {term.detail}."
            for term in terms[1:]
            if term.log_odds <= -WORTH_TELLING
        ]
        return msgspec.structs.replace(self, terms=list(terms), against=[*self.against, *lowering])

    def as_dict(self) -> dict[str, Any]:
        """Plain values for JSON. The terms are left to `explain`."""

        def cited(each: Fact | Stated) -> dict[str, Any]:
            if isinstance(each, Stated):
                words = {"wording": each.wording, "citation": each.citation, "basis": "stated"}
                return {**msgspec.to_builtins(each), **words}
            names = {"a_name": isolated(each.a_name), "b_name": isolated(each.b_name)}
            told = msgspec.structs.replace(each, **names, through=tuple(map(isolated, each.through)))
            return each.as_dict() | {"wording": told.wording, "behind": [*map(cited, each.behind)]}

        points = [
            {
                "title": point.title,
                "named": point.named,
                "between": [each.key for each in point.between],
                "facts": [*map(cited, point.facts)],
                "attributes": [*map(cited, point.attributes)],
            }
            for point in self.points
        ]
        nodes = [{name: getattr(each, name) for name in Entity._fields[1:]} for each in self.nodes]
        plain = {name: getattr(self, name) for name in ("claim", "against", "checks", "counts", "lines")}
        return {
            **msgspec.to_builtins(plain),
            "why": _isolating(self.why, self.nodes),
            "points": points,
            "nodes": nodes,
        }


def account_of(context: Context, a: Entity, b: Entity, lead: Mapping[Any, Any] | None = None) -> Account:
    """`lead` is a row of `leads`, a guess or not, or anything with a `why`, a `kind` and a `score`.

    Without one, a confirmed pair has the reason that it was judged on. Any other has what joins it today.
    """
    verdicts = context.verdicts()
    verdict = verdicts.get(frozenset((a.key, b.key)))
    if not lead and verdict and verdict.verdict == "confirmed":
        lead = {"kind": verdict.kind, "why": verdict.why, "score": verdict.score}
    evidence = lead = lead or {}
    if ties := lead.get("ties"):
        verdict = verdict or shared_verdict(a.key, (tie["key"] for tie in ties), verdicts)
        evidence = typical_of(ties)
    claim = _claim(a, b, lead, verdict)
    if ties:
        b = entities_by_key(context.store, context.layout, [evidence["key"]]).get(evidence["key"], b)
    why, runs = evidence.get("why") or "", list(current_runs(stored_runs(context.store.read)).values())
    joins, is_fair = _fair_joins(context, runs)
    shared = list(filter(is_fair, joins.shared(a, b)))
    routes = _routes(joins, is_fair, (a, b), why, shared)
    points = _points(context, a, b, why, routes)
    nodes = list(dict.fromkeys([a, b, *(each for point in points for each in point.between)]))
    chief = [point for point in points if point.named] or points
    between = list(dict.fromkeys(each for point in chief for each in point.between))
    reach = joins.reach([a, b, *between])
    hub = float(np.clip(HUB_SHARE * max((run.people for run in runs), default=0), *HUB_BOUNDS))
    direct = [fact for point in points if not point.between for fact in point.facts]
    groups = [point for point in points if len(point.between) == 1 and not point.between[0].is_person]
    found = [
        *doubts.of_ends(a, b, direct, reach, bool(lead.get("same_person"))),
        *(_doubles(context, a, b) if lead else ()),
        *(each for point in groups for each in doubts.of_group(point.between[0], *point.steps)),
        *doubts.of_hubs(between, reach, hub),
    ]
    checks = doubts.checks(a, b, between, [fact for point in chief for fact in point.facts])
    lines = _lines(a, b, points)
    is_settled = lead.get("recorded") or (verdict and verdict.verdict == "confirmed")
    if evidence.get("score") is not None and not is_settled:
        lines.insert(
            0, Line(a.key, b.key, "predicted", role_and_phrase(evidence["kind"])[0], evidence["score"])
        )
    return Account(
        a=a,
        b=b,
        claim=claim,
        why=lead.get("why") or "",
        score=lead.get("score"),
        verdict=verdict,
        points=points,
        against=[each.against for each in found],
        checks=[*(each.check for each in found if each.check), *checks],
        counts=list(_counts(b, why, shared)),
        nodes=nodes,
        lines=lines,
    )


def _doubles(context: Context, a: Entity, b: Entity) -> Iterator[doubts.Doubt]:
    """A split record makes leads of the ties that its other half has."""
    store, layout = context.store, context.layout
    for end, other in ((a, b), (b, a)):
        scores = read_match_scores(store, layout, end.node)
        likely = sorted(
            (pair for pair in scores if scores[pair] >= LIKELY_SAME), key=lambda pair: -scores[pair]
        )
        if keys := [key for pair in likely for key in pair - {a.key, b.key}][:MOST_OTHERS]:
            doubles = entities_by_key(store, layout, keys).values()
            facts = facts_between(store, layout, [(each.node, other.node) for each in doubles])
            for each in doubles:
                yield from doubts.of_double(end, each, other, facts[each.node, other.node])


def _isolating(text: str, entities: list[Entity]) -> str:
    names = sorted(
        (each.name for each in entities if isolated(each.name) != each.name), key=len, reverse=True
    )
    return re.sub("|".join(map(re.escape, names)), lambda name: isolated(name[0]), text) if names else text


def _claim(a: Entity, b: Entity, lead: Mapping[Any, Any], verdict: Verdict | None) -> str:
    one, other = isolated(a.name), isolated(b.name)
    confirmed = verdict if verdict and verdict.verdict == "confirmed" else None
    kind, ties = (confirmed and confirmed.kind) or lead.get("kind"), lead.get("ties")
    if not kind:
        return f"No lead joins {one} and {other}."
    phrase = role_and_phrase(kind)[1]
    said = phrase.format(a=one, b=other) + ", or the reverse" * bool(b.is_person and _ONE_WAY.match(phrase))
    if ties and lead["kind"] == typical_of(ties)["kind"]:
        said = f"{one} has ties with {len(ties):,} of the people of {other}"
    if confirmed:
        return f"{isolated(confirmed.by)} has confirmed that {said}."
    if lead.get("recorded"):
        return (
            f"The records already tie {one} to {other}, so this is no lead. "
            "The score is what they would get without that tie."
        )
    if is_forecast(lead):
        whom = f"the people of {other}" if ties else other
        return (
            f"{one} and {whom} may first be in touch after the records end. "
            "This is a forecast, and does not say that they have been."
        )
    return f"It is possible that {said}. This is a lead, not a finding."


def _fair_joins(context: Context, runs: list[RunRecord]) -> tuple[Joins, Callable[[Entity], bool]]:
    """What was kept from the model as unfair, or was erased, is not offered as evidence either."""
    layout, left_out = context.layout, {name for run in runs for name in run.left_out}
    types = [
        type_
        for type_ in read_catalogue(context.store).types
        if (layout.kind_of(type_) or layout.is_link(type_))
        and left_out.isdisjoint((type_, layout.kind_of(type_)))
    ]
    erasures = [] if layout.own else stored_erasures(context.store.read)
    screened = any(run.screened for run in runs)

    def is_fair(each: Entity) -> bool:
        if each.is_person:
            return not any(erased.has_key(each.key) for erased in erasures)
        return not (screened and is_sensitive_group(each.name))

    return Joins(context.store, layout, types + ["CONFIRMED"] * layout.own), is_fair


def _routes(
    joins: Joins,
    is_fair: Callable[[Entity], bool],
    ends: tuple[Entity, Entity],
    why: str,
    shared: list[Entity],
) -> list[Route]:
    """The named, then a few of what else they share. If there is neither, the shortest chains."""
    named = [route for route in named_routes(joins, *ends, why) if all(map(is_fair, route.between))]
    others = [[each] for each in shared if all(route.between != [each] for route in named)]
    if not (named or others):
        others = [chain for chain in joins.chains(*ends) if all(map(is_fair, chain))]
    return [*named, *(Route(between, []) for between in others[:MOST_OTHERS])]


def _points(context: Context, a: Entity, b: Entity, why: str, routes: list[Route]) -> list[Point]:
    def steps(between: list[Entity]) -> list[NodePair]:
        return [(x.node, y.node) for x, y in pairwise([a, *between, b])]

    pairs = [*steps([]), *(step for route in routes for step in steps(route.between))]
    facts, points = facts_between(context.store, context.layout, pairs), []
    if direct := facts[a.node, b.node]:
        points.append(Point("Between the two", "a tie of another kind" in why, steps=[direct]))
    for between, named in routes:
        title = f"Through {', then '.join(isolated(each.name) for each in between)}"
        points.append(Point(title, bool(named), between, [facts[step] for step in steps(between)]))
    for field, stated in named_attributes(context, [a, b] if b.is_person else [a], why).items():
        points.append(Point(f"Their {isolated(field)}", True, attributes=stated))
    return sorted(points, key=lambda point: not point.named)


def _lines(a: Entity, b: Entity, points: list[Point]) -> list[Line]:
    lines = {}
    for point in points:
        for (x, y), facts in zip(pairwise([a, *point.between, b]), point.steps, strict=False):
            bases = dict.fromkeys(fact.basis for fact in facts)
            if point.between and "stated" in bases:
                # Beside a stated tie, a derived one only crowds the picture. It is still cited.
                bases.pop("derived", None)
            for basis in bases:
                labels = dict.fromkeys(_label(fact) for fact in facts if fact.basis == basis)
                label = ("; " if basis == "derived" else ", ").join(labels)
                lines[frozenset((x.key, y.key)), basis] = Line(x.key, y.key, basis, label)
    return list(lines.values())


def _label(fact: Fact) -> str:
    through = fact.through and f", through {listed([isolated(fact.through[0])], len(fact.through))}"
    return f"{fact.role}{through or ''}{' (hostile)' * fact.hostile}"


def _counts(b: Entity, why: str, shared: list[Entity]) -> Iterator[Count]:
    """The reason counts the ties that the score saw, which may be fewer or more than the graph's."""
    people = sum(each.is_person for each in shared)
    whom = "to both" if b.is_person else "to the one and linked to the other"
    said = int(match[1] or match[2]) if (match := _COUNT_IN_REASON.search(why)) else people
    if said < people:
        yield Count(said, f"people are tied {whom} by the kinds of tie that the reason counts")
    elif said > people:
        yield Count(said, f"people are tied {whom} as the reason counts, where a shared group can be a tie")
    if people:
        how = "by a tie that the graph holds" if said > people else "by a tie of any kind, stated or derived"
        yield Count(people, f"{'person is' if people == 1 else 'people are'} tied {whom} {how}")
    if things := len(shared) - people:
        what = "group, place or event is" if things == 1 else "groups, places or events are"
        yield Count(things, f"{what} linked to both")
