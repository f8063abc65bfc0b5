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

# The lines of facts that a page holds beside the rest. All that the reason names is shown even so.
ROOM = 22
# To a printed line: of a fact, of its citation, and of running text.
WORDING_LETTERS, CITATION_LETTERS, TEXT_LETTERS = 46, 72, 110
# The lines of facts and running text beyond which a lead may not fit its page.
PAGE = 33
MOST_WAYS, MOST_A_STEP = 4, 3


class Evidence(NamedTuple):
    points: list[Point]
    # How many of the account's facts found no room.
    left_out: int
    picture: Markup
    is_long: bool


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


def renamed_fact(names: Mapping[str, str], fact: Fact) -> Fact:
    return replace(fact, a_name=names.get(fact.a_key, fact.a_name), b_name=names.get(fact.b_key, fact.b_name))


def evidence_of(account: Account, kind: str, names: Mapping[str, str]) -> Evidence:
    """The picture shows what is cited, and nothing else."""
    points = [_renamed(each, names) for each in _fitted(account.points, kind)]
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
    texts = [account.claim, account.why, account.verdict.note if account.verdict else "", *account.against]
    height = _height(points) + sum(
        1 + len(line) // TEXT_LETTERS for text in texts for line in text.splitlines()
    )
    return Evidence(points, len(account.facts) - len(facts), Markup(as_svg(chart, inset=True)), height > PAGE)


def _fitted(points: Sequence[Point], kind: str) -> list[Point]:
    """Every step of what the reason names keeps a fact or more. The rest take the room that is left."""
    needed = [each for each in points if each.named or not each.between]
    if not any(each.between for each in needed):
        needed += [each for each in points if each.between][:1]
    for most in range(MOST_A_STEP, 0, -1):
        if _height(shown := _cut(needed, kind, most)) <= ROOM:
            break
    for other in [each for each in points if each not in needed]:
        more = _cut([*needed, other], kind, most)
        if _height(more) <= ROOM and sum(bool(each.between) for each in more) <= MOST_WAYS:
            needed, shown = [*needed, other], more
    return shown


def _cut(points: Sequence[Point], kind: str, most: int) -> list[Point]:
    """No fact twice, and no derived tie between the two whose group is cited anyway."""
    groups = {each.between[0].name for each in points if len(each.between) == 1}
    seen: set[Fact] = set()
    found = []
    for point in points:
        if point.between:
            steps = [_telling(step, kind)[:most] for step in point.steps]
        else:
            steps = [
                [each for each in _varied(step) if point.named or groups.isdisjoint(each.through)]
                for step in point.steps
            ]
        steps = [[fact for fact in step if fact not in seen] for step in steps]
        seen.update(fact for step in steps for fact in step)
        found.append(replace(point, steps=steps))
    return [each for each in found if each.facts or each.attributes]


def _telling(facts: Sequence[Fact], kind: str) -> list[Fact]:
    """Those of the lead's own kind first. Any other that is only derived gives way to one that is not."""
    varied = sorted(_varied(facts), key=lambda each: each.type != kind)
    return [each for each in varied if each.type == kind or each.basis != "derived"] or varied


def _varied(facts: Sequence[Fact]) -> list[Fact]:
    """A fact that only says another again, as from the other end, is left out."""
    kinds: dict[object, Fact] = {}
    for each in facts:
        kinds.setdefault((each.type, each.basis, each.role, each.dates, each.source, each.hostile), each)
    return list(kinds.values())


def _height(points: Sequence[Point]) -> int:
    """Of their table, in printed lines."""
    return sum(
        1 + max(len(each.wording) // WORDING_LETTERS, len(each.citation) // CITATION_LETTERS)
        for point in points
        for rows in (point.facts, point.attributes)
        for each in rows
    )


def _renamed(point: Point, names: Mapping[str, str]) -> Point:
    steps = [[renamed_fact(names, each) for each in step] for step in point.steps]
    attributes = [replace(each, name=names[each.key]) for each in point.attributes]
    return replace(point, steps=steps, attributes=attributes)
