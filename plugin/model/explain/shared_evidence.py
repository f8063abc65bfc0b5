"""The people, groups and attributes behind a score, which an analyst can go and check."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
from scipy.sparse import csr_array

from tiefinder.model.features.evidence import ATTRIBUTES, GROUP, Evidence
from tiefinder.model.features.neighbourhood import TieGraph
from tiefinder.model.network import Network, Target
from tiefinder.model.sparse import matrices
from tiefinder.model.sparse.overlap import Holdings, Overlap

MOST_PATHS, LONGEST_PATH = 3, 12


@dataclass(frozen=True)
class Witnesses:
    network: Network
    target: Target
    evidence: Evidence

    def name(self, node: int) -> str:
        if self.target.membership is None or node < self.evidence.people:
            return self.network.names[node]
        return self.network.groups[self.target.membership].names[node - self.evidence.people]

    @cached_property
    def attribute_names(self) -> Sequence[str]:
        names, count = self.network.attribute_names, len(self.evidence.holdings[ATTRIBUTES].holders)
        return names if len(names) else [f"attribute {column}" for column in range(count)]

    @property
    def _all_ties(self) -> TieGraph:
        return self.evidence.wider or self.evidence.graph

    def common_ties(self, pairs: np.ndarray) -> Overlap:
        return self._people_in_common(self.evidence.graph, pairs)

    def contacts(self, pairs: np.ndarray) -> Overlap:
        """People tied to both in any way. A group's members count as tied to it."""
        return self._people_in_common(self._all_ties, pairs)

    def shared_people(self, a: int, b: int) -> list[int]:
        return self._people_of(self._all_ties, np.array([a, b])).shared(0, 1).tolist()

    def shared_groups(self, a: int, b: int) -> list[tuple[str, int]]:
        found = [
            (int(holdings.holders[column]), source.removeprefix(GROUP), int(column))
            for source, holdings in self.evidence.holdings.items()
            if source.startswith(GROUP)
            for column in holdings.shared(a, b)
        ]
        return [(relation, column) for _, relation, column in sorted(found)]

    def shared_attributes(self, a: int, b: int) -> list[str]:
        holdings = self.evidence.holdings.get(ATTRIBUTES)
        return [] if holdings is None else [self.attribute_names[column] for column in holdings.shared(a, b)]

    def paths(self, a: int, b: int) -> list[list[int]]:
        chains = _shortest_chains(self._all_ties.ties, self.evidence.people, a, b)
        return [chain[:-1] for chain in chains] if self.evidence.two_sided else chains

    def _people_in_common(self, graph: TieGraph, pairs: np.ndarray) -> Overlap:
        nodes, places = np.unique(pairs, return_inverse=True)
        return self._people_of(graph, nodes).overlap(places.reshape(pairs.shape))

    def _people_of(self, graph: TieGraph, nodes: np.ndarray) -> Holdings:
        rows = matrices.compact(graph.ties[nodes][:, : self.evidence.people])
        return replace(Holdings.of(rows), holders=matrices.row_sizes(graph.ties))


def _shortest_chains(ties: csr_array, people: int, a: int, b: int) -> list[list[int]]:
    """A few shortest chains from `a` to `b` that pass through people only, and through at least one."""
    came_from = np.full(ties.shape[0], -1)
    came_from[people:] = came_from[b] = came_from[a] = a
    last_steps = matrices.row_of(ties, b)
    last_steps = last_steps[came_from[last_steps] < 0]
    ring = np.array([a])
    for _ in range(LONGEST_PATH - 1):
        unmet, reached = came_from < 0, ties[ring]
        new = unmet[reached.indices]
        came_from[reached.indices[new]] = ring[matrices.entry_rows(reached)[new]]
        ring = np.flatnonzero(unmet & (came_from >= 0))
        arrived = last_steps[came_from[last_steps] >= 0]
        if len(arrived) or not len(ring) or not len(last_steps):
            return [[*_back_to(a, step, came_from), b] for step in arrived[:MOST_PATHS].tolist()]
    return []


def _back_to(start: int, step: int, came_from: np.ndarray) -> list[int]:
    return [start] if step == start else [*_back_to(start, int(came_from[step]), came_from), step]
