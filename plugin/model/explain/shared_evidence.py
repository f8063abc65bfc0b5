"""The people, groups and attributes behind a score, which an analyst can go and check."""

import numpy as np
from scipy.sparse import csr_array

from tiefinder.model.features.chains import go_betweens
from tiefinder.model.features.evidence import ATTRIBUTES, Evidence
from tiefinder.model.features.layers import WiderNodes
from tiefinder.model.features.links import Stop, has_link
from tiefinder.model.features.sources.attributes import attribute_names
from tiefinder.model.features.sources.groups import GROUP
from tiefinder.model.features.sources.linked import LinkedGroups
from tiefinder.model.network import Network, Target
from tiefinder.model.sparse import matrices

MOST_PATHS, LONGEST_PATH = 3, 12


def shared_people(evidence: Evidence, a: int, b: int) -> list[int]:
    return evidence.widest.people_of(np.array([a, b]), evidence.people).shared(0, 1).tolist()


def shared_groups(evidence: Evidence, a: int, b: int) -> list[tuple[str, int]]:
    found = [
        (int(holdings.holders[column]), key.removeprefix(GROUP), int(column))
        for key, holdings in evidence.holdings.items()
        if key.startswith(GROUP)
        for column in holdings.shared(a, b)
    ]
    return [(relation, column) for _, relation, column in sorted(found)]


def shared_attributes(evidence: Evidence, network: Network, a: int, b: int) -> list[str]:
    holdings, names = evidence.holdings.get(ATTRIBUTES), attribute_names(network)
    return [] if holdings is None else [names[column] for column in holdings.shared(a, b)]


def linked_chains(evidence: Evidence, network: Network, target: Target, a: int, b: int) -> list[list[Stop]]:
    """From end to end, the chains that a reason may name in which one thing is linked to another."""
    if not network.links:
        return []
    nodes, pair = WiderNodes(network, target), np.array([[a, b]])
    sources = [each for each in evidence.sources if isinstance(each, LinkedGroups) and each.joins(pair)[0]]
    chains = [chain for source in sources for chain in source.chains(network, pair)]
    chains.append(nodes.stops(np.array([a, *go_betweens(evidence.widest.ties, evidence, pair)[0], b])))
    return [list(each) for each in dict.fromkeys(map(tuple, chains)) if has_link(each)]


def paths(evidence: Evidence, a: int, b: int) -> list[list[int]]:
    chains = _shortest_chains(evidence.widest.ties, evidence.people, a, b)
    return [chain[:-1] for chain in chains] if evidence.two_sided else chains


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
