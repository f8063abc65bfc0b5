"""The recorded graph near the subjects, read cheapest first and within a budget."""

import heapq
import math
from collections import Counter
from collections.abc import Collection, Iterable, Mapping, Sequence
from itertools import pairwise
from typing import NamedTuple

from tiefinder.graph.browse.survey import MOST_HOLDERS, is_area, is_line
from tiefinder.graph.paths.reader import Neighbours, Reader

Path = tuple[int, ...]

# A node, or a subject, is expanded unless it has more relationships than this.
HUB, LARGEST_SUBJECT = 2_000, 20_000
# How many steps are taken outwards from each subject, and how many relationships each step may read in all.
ROUNDS = 4
ROUND_BUDGET = 6_000
# Costs are in nats. A step costs as much as halving, so that of two chains alike the shorter wins.
STEP = math.log(2)
# A quarrel or a shared incident tells as little as a group of this size.
ADVERSE = math.log(100)
# A go-between that joins this many says little about any two of them.
CROWD = 100
# A postcode or a town joins all who live there, however few the records name. Ten real ties cost about this.
AREA = 30.0
MOST_MEASURED = 40


class Reach(NamedTuple):
    """The cheapest way from a subject to a node. The cost includes the node's own."""

    cost: float
    path: Path


class Vicinity:
    def __init__(self, reader: Reader, subjects: Sequence[int]) -> None:
        self.reader, self.subjects = reader, list(subjects)
        # For each pair known to be joined, in both directions, the cost of that step.
        self.steps: dict[int, dict[int, float]] = {node: {} for node in subjects}
        self.expanded: set[int] = set()
        self.people: set[int] = set()
        self.areas: set[int] = set()
        # For a subject and each of its neighbours, how many times they are recorded together.
        self.repeats: dict[tuple[int, int], int] = {}
        # The subjects' own phones, mailboxes and accounts.
        self.lines: set[int] = set()
        self._ends = set(subjects)
        self._sizes = reader.sizes(subjects)
        self._degrees: dict[int, int] = {}

    def explore(self) -> None:
        """Each subject has an equal share of a round, so one in a crowded part cannot starve another."""
        self._expand(self._affordable(self.subjects, 3 * LARGEST_SUBJECT, LARGEST_SUBJECT))
        # The phones next to a phone are those that it called.
        holders = self._ends - self.reader.labelled(self.subjects, is_line)
        self.lines = self.own_lines({node for subject in holders for node in self.steps[subject]})
        for _ in range(ROUNDS - 1):
            frontiers: dict[int, list[int]] = {}
            for node, reach in self.reach(self.subjects).items():
                if node not in self.expanded:
                    frontiers.setdefault(reach.path[0], []).append(node)
            share = min(HUB, ROUND_BUDGET // max(len(frontiers), 1))
            chosen = [node for nodes in frontiers.values() for node in self._affordable(nodes, share, HUB)]
            if not chosen:
                break
            self._expand(chosen)
        # A size also counts repeated facts, derived ties and leads, so where chains may meet it is put right.
        meeting = [node for node, near in self.steps.items() if len(near) > 1 and node not in self.expanded]
        self.measure(heapq.nsmallest(MOST_MEASURED, meeting, key=self._sizes.__getitem__))

    def sample(self, node: int) -> None:
        """Some neighbours of a subject that is too large to expand."""
        if node not in self.expanded:
            self._add(self.reader.around([node], most=HUB))

    def widen(self, nodes: Iterable[int], budget: int) -> bool:
        """Expand those that are no hubs, in their order and within the budget. Whether there were any."""
        if chosen := self._affordable((node for node in nodes if node not in self.expanded), budget, HUB):
            self._expand(chosen)
        return bool(chosen)

    def own_lines(self, nodes: set[int]) -> set[int]:
        """Those that are phones or the like, and no switchboard. They are expanded to see that."""
        lines = self.reader.labelled(nodes - self.people - self._ends, is_line)
        self.widen(sorted(lines, key=lambda node: (self._sizes[node], node)), ROUND_BUDGET)
        holders = self.people | self._ends
        return {node for node in lines & self.expanded if len(holders & {*self.steps[node]}) <= MOST_HOLDERS}

    def pairs_in_all(self) -> float:
        """Roughly how many joined pairs the whole graph has, if the rest repeats itself as this part does."""
        sizes = sum(self._sizes[node] for node in self.expanded)
        return self.reader.relationships() * sum(map(self.degree, self.expanded)) / max(sizes, 1)

    def measure(self, nodes: Iterable[int]) -> None:
        if unknown := [node for node in set(nodes) if node not in self._degrees]:
            self._degrees |= self.reader.degrees(unknown)

    def degree(self, node: int) -> int:
        """How many a node joins. Until it is expanded or measured, this may be too high."""
        return self._degrees.get(node, self._sizes.get(node, 0))

    def toll(self, node: int) -> float:
        """Of passing through a node: the surprise of going on to one particular other."""
        if node in self._ends:
            return 0.0
        # It stands for the subject, so the step to it is given back, and its other calls do not count.
        if node in self.lines:
            return -STEP
        return math.log(max(self.degree(node) - 1, 1)) + AREA * (node in self.areas)

    def cost(self, path: Path) -> float:
        return sum(self.steps[a][b] + self.toll(b) for a, b in pairwise(path))

    def reach(
        self,
        starts: Collection[int],
        extra: Mapping[int, float] | None = None,
        goal: int | None = None,
        friendly: bool = False,
    ) -> dict[int, Reach]:
        """Dijkstra's search, never through a subject. The nodes come cheapest first.

        A `goal` is sought by way of someone else, and a `friendly` way has no adverse step.
        """
        found: dict[int, Reach] = {}
        heap: list[tuple[float, Path]] = [(0.0, (node,)) for node in sorted(starts)]
        extra = extra or {}
        # The cheapest arrival at each node so far, before its toll.
        arrivals = dict.fromkeys(starts, 0.0)
        while heap:
            cost, path = heapq.heappop(heap)
            if (node := path[-1]) in found:
                continue
            found[node] = Reach(cost, path)
            if node == goal:
                break
            if len(path) > 1 and node in self._ends:
                continue
            for other, step in self.steps[node].items():
                if cost + step >= arrivals.get(other, math.inf) or (friendly and step > STEP):
                    continue
                if goal is None or (len(path) > 1 if other == goal else len(self.steps[other]) > 1):
                    arrivals[other] = cost + step
                    heapq.heappush(
                        heap, (cost + step + self.toll(other) + extra.get(other, 0), (*path, other))
                    )
        return found

    def shortest(self, a: int, b: int) -> Path | None:
        """A chain of the fewest steps in the whole graph, the most telling of those that were seen."""
        (from_a, sure_a), (_, sure_b) = self._levels(a), self._levels(b)
        seen = from_a[b].path if b in from_a else None
        # Any chain of up to `sure_a + sure_b` steps lies wholly in what was read.
        if (len(seen) - 2 if seen else math.inf) <= sure_a + sure_b:
            return seen
        return self.search(a, b, len(seen) - 2 if seen else None) or seen

    def search(self, a: int, b: int, steps: int | None = None) -> Path | None:
        """Leave it to the server, which goes through hubs too without sending their neighbours."""
        if (path := self.reader.shortest(a, b, steps)) is None:
            return None
        for node, other in pairwise(path):
            self._join(node, other, self.steps.get(node, {}).get(other, STEP))
        self.measure(path)
        self.areas |= self.reader.labelled(path, is_area)
        return tuple(path)

    def _levels(self, start: int) -> tuple[dict[int, Reach], float]:
        """Breadth first, and to how many steps from the start nothing can have been missed."""
        found, level, sure = {start: Reach(0.0, (start,))}, [start], math.inf
        while level:
            if not self.expanded.issuperset(level):
                sure = min(sure, len(found[level[0]].path) - 1)
            following: dict[int, Reach] = {}
            for node in level:
                cost, path = found[node]
                for other, step in self.steps[node].items():
                    if other not in found:
                        reach = Reach(cost + step + self.toll(other), (*path, other))
                        following[other] = min(reach, following.get(other, reach))
            found |= following
            level = list(following)
        return found, sure

    def _affordable(self, nodes: Iterable[int], budget: int, hub: int) -> list[int]:
        chosen = []
        for node in nodes:
            if (size := self._sizes[node]) <= min(hub, budget):
                chosen.append(node)
                budget -= size
        return chosen

    def _expand(self, nodes: list[int]) -> None:
        self._add(near := self.reader.around(nodes))
        self.expanded.update(nodes)
        self._degrees |= Counter(near.starts)

    def _add(self, near: Neighbours) -> None:
        for start, end, size, is_adverse, is_person, repeats in zip(*near, strict=True):
            self._sizes[end] = size
            self._join(start, end, STEP + ADVERSE * is_adverse)
            if start in self._ends:
                self.repeats[start, end] = repeats
            if is_person:
                self.people.add(end)
        self.areas |= self.reader.labelled(set(near.ends) - self.people, is_area)

    def _join(self, a: int, b: int, cost: float) -> None:
        self.steps.setdefault(a, {})[b] = self.steps.setdefault(b, {})[a] = cost
