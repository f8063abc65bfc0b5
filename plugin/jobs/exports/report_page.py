"""One lead of a report: its account, cut to about a printed page."""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from typing import NamedTuple

from markupsafe import Markup
from msgspec.structs import replace

from tiefinder.graph.browse.fact import Fact
from tiefinder.graph.browse.lookup import Entity
from tiefinder.jobs.drawing.chart import Line, Node
from tiefinder.jobs.drawing.lead import lead_chart
from tiefinder.jobs.drawing.lettering import undirected
from tiefinder.jobs.drawing.lines import lines_of_facts
from tiefinder.jobs.drawing.svg import as_svg
from tiefinder.jobs.leads.account import Account, Point
from tiefinder.loaders.vocabulary import PERSON
from tiefinder.phrases import folded

# What a page holds beside the rest. All that the reason names is shown even so.
MOST_ROWS, MOST_WAYS = 18, 6
MOST_A_STEP, LEAST_A_STEP = 6, 2


class Evidence(NamedTuple):
    points: list[Point]
    # How many of the account's facts found no room.
    left_out: int
    picture: Markup


def distinct_names(entities: Iterable[Entity]) -> dict[str, str]:
    """By key. Those who share a name get their id too, or a number where that is no help."""
    namesakes: dict[str, dict[str, Entity]] = defaultdict(dict)
    for each in entities:
        namesakes[" ".join(folded(undirected(each.name)).split())][each.key] = each
    names = {}
    for group in namesakes.values():
        has_ids = len({undirected(each.id) for each in group.values()}) == len(group)
        for number, each in enumerate(sorted(group.values(), key=lambda each: each.key), 1):
            mark = f"id {each.id}" if has_ids else f"no. {number} of that name"
            names[each.key] = f"{each.name} ({mark})" if len(group) > 1 else each.name
    return names


def evidence_of(account: Account, names: Mapping[str, str]) -> Evidence:
    """The picture shows what is cited, and nothing else."""
    points = [_renamed(each, names) for each in _fitted(account.points)]
    facts = [fact for point in points for fact in point.facts]
    nodes = {
        each.key: Node(each.key, each.id, names[each.key], PERSON if each.is_person else "")
        for each in account.nodes
    }
    predicted = [each for each in account.lines if each.basis == "predicted"]
    lines = [
        *(Line(each.a, each.b, each.basis, each.label, each.score) for each in predicted),
        *lines_of_facts(facts, {each.key for each in account.nodes if each.is_person}),
    ]
    ways = [[each.key for each in point.between] for point in points]
    chart = lead_chart(nodes, (account.a.key, account.b.key), ways, lines)
    return Evidence(points, len(account.facts) - len(facts), Markup(as_svg(chart, inset=True)))


def _fitted(points: Sequence[Point]) -> list[Point]:
    """Every step of what the reason names keeps a fact or more. The rest take the room that is left."""
    needed = [each for each in points if each.named or not each.between] or points[:1]
    others = [each for each in points if each not in needed]
    for most in range(MOST_A_STEP, LEAST_A_STEP - 1, -1):
        if _rows(shown := _cut(needed, most)) <= MOST_ROWS:
            break
    for other in others:
        more = _cut([*needed, other], most)
        if _rows(more) <= MOST_ROWS and sum(bool(each.between) for each in more) <= MOST_WAYS:
            needed, shown = [*needed, other], more
    return shown


def _cut(points: Sequence[Point], most: int) -> list[Point]:
    """A step that two points share is cited once."""
    seen: set[Fact] = set()
    found = []
    for point in points:
        steps = [_varied(step)[: most if point.between else MOST_A_STEP] for step in point.steps]
        steps = [[fact for fact in step if fact not in seen] for step in steps]
        seen.update(fact for step in steps for fact in step)
        found.append(replace(point, steps=steps))
    return found


def _varied(facts: Sequence[Fact]) -> list[Fact]:
    """A fact that only says another again, as from the other end, is left out."""
    kinds: dict[object, Fact] = {}
    for each in facts:
        kinds.setdefault((each.type, each.basis, each.role, each.dates, each.source, each.hostile), each)
    return list(kinds.values())


def _rows(points: Sequence[Point]) -> int:
    return sum(len(each.facts) + len(each.attributes) for each in points)


def _renamed(point: Point, names: Mapping[str, str]) -> Point:
    steps = [
        [replace(each, a_name=names[each.a_key], b_name=names[each.b_key]) for each in step]
        for step in point.steps
    ]
    attributes = [replace(each, name=names[each.key]) for each in point.attributes]
    return replace(point, steps=steps, attributes=attributes)
