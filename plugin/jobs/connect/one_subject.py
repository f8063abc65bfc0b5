"""Around one subject: its ties and groups, and who is closest."""

import heapq
import math
from collections import defaultdict

from tiefinder.graph.browse.fact import listed
from tiefinder.jobs.connect.chains import are_adverse
from tiefinder.jobs.connect.result import Close, Party, Tie
from tiefinder.jobs.connect.vicinity import STEP, Path, Vicinity

# Of people, and again of groups.
MOST_TIES = 100
MOST_CLOSEST = 10
MOST_NAMED = 3


def ties_of(vicinity: Vicinity, subject: Party) -> list[Tie]:
    """People, the most often recorded first, and then groups, the smallest first."""
    reader, start = vicinity.reader, subject.node
    near = sorted(vicinity.steps[start], key=vicinity.degree)
    people = sorted(
        (node for node in near if node in vicinity.people), key=lambda n: -vicinity.repeats[start, n]
    )
    nodes = [*people[:MOST_TIES], *[node for node in near if node not in vicinity.people][:MOST_TIES]]
    vicinity.measure(nodes)
    entities = reader.entities(nodes)
    facts = reader.facts(
        [(start, node) for node in nodes], vicinity.people | ({start} if subject.is_person else set())
    )
    return [
        Tie(
            **entities[node]._asdict(),
            joins=vicinity.degree(node),
            facts=found,
            adverse=are_adverse(reader, found),
        )
        for node in nodes
        if (found := facts[start, node])
    ]


def closest_to(vicinity: Vicinity, subject: Party) -> list[Close]:
    """By all their ways to the subject, each counting for less the more its go-betweens join."""
    ways: dict[int, list[tuple[float, Path]]] = defaultdict(list)
    reached = vicinity.reach([subject.node], friendly=True)
    # The phones that the subject's own is in touch with, directly or by a call, stand for their holders.
    near = {node for node, (_, path) in reached.items() if len(path) in (3, 4) and path[1] in vicinity.lines}
    tolls = {node: vicinity.toll(node) for node in near}
    called = vicinity.own_lines(near)
    for node, (cost, path) in reached.items():
        cost -= tolls[node] + STEP if node in called else 0
        for other, step in vicinity.steps[node].items():
            if other in vicinity.people and other not in path and step == STEP:
                repeats = vicinity.repeats.get((node, other), 1)
                ways[other].append((math.exp(-cost - step) * (1 + math.log(repeats)), path[1:]))
    # Someone at odds with the subject is not close, whatever the two share.
    friendly = (node for node in ways if vicinity.steps[subject.node].get(node, STEP) == STEP)
    best = heapq.nlargest(MOST_CLOSEST, friendly, key=lambda node: sum(weight for weight, _ in ways[node]))
    through = {node: [path for _, path in sorted(ways[node], reverse=True)] for node in best}
    named = {each for paths in through.values() for path in paths for each in path}
    entities = vicinity.reader.entities({*best, *named})
    names = {node: each.name for node, each in entities.items()}
    return [Close(**entities[node]._asdict(), why=_why(through[node], names, called)) for node in best]


def _why(paths: list[Path], names: dict[int, str], called: set[int]) -> str:
    """`paths` hold what lies between the two."""
    parts = ["recorded together"] if () in paths else []
    if shared := [names[path[0]] for path in paths if len(path) == 1]:
        parts.append(f"both are joined to {listed(shared[:MOST_NAMED], len(shared))}")
    calls = [path for path in paths if path and path[-1] in called]
    for path in calls[:1] if calls or parts else paths[:1]:
        parts.append(f"through {', then '.join(names[node] for node in path)}")
    return "; ".join(parts)
