"""Everything that is measured of a pair, from one state of the network.

People are nodes 0 to n - 1. Where memberships are predicted, the groups follow as further nodes, so that
one set of measures serves both jobs.
"""

from dataclasses import dataclass

import numpy as np
from scipy.sparse import block_array, csr_array, hstack, vstack

from tiefinder.model import matrices
from tiefinder.model.hiding import deriving, target_adjacency
from tiefinder.model.neighbourhood import Graph
from tiefinder.model.network import Groups, Network, Target
from tiefinder.model.overlap import Holdings
from tiefinder.model.positions import Positions

# By (source, measure). A source is one of the words below, or a prefix and the name of a kind or relation.
Measures = dict[tuple[str, str], np.ndarray]
TIES, WIDER, POSITION, STRENGTH, RECENCY, ATTRIBUTES = (
    "ties", "wider", "position", "strength", "recency", "attributes",
)  # fmt: skip
GROUP, OTHER_TIE, SAME_TIME = "group:", "tie:", "same time:"

# Not evidence, but who to name: see Graph.measure.
ALIKE = "alike"

_WIDER_MEASURES = (
    "common",
    "allocation",
    "three steps",
    "distance",
    "degree",
    "closest vote",
    "close vote",
    "flow",
)


@dataclass(frozen=True)
class Evidence:
    people: int
    # The ties being predicted.
    graph: Graph
    # Those, all other ties, and all groups as nodes. None where that adds nothing.
    wider: Graph | None
    positions: Positions
    holdings: dict[str, Holdings]
    # Ties that are evidence only, looked up for the pair itself.
    other_ties: dict[str, csr_array]
    rejected: csr_array

    @classmethod
    def of(cls, network: Network, target: Target, rng: np.random.Generator) -> "Evidence":
        ties = target_adjacency(network, target)
        rejected = np.asarray(network.rejected, np.int64).reshape(-1, 2)
        if target.membership is not None:
            # Verdicts are about pairs of people, and say nothing of memberships.
            ties, rejected = _with_groups(csr_array((network.size,) * 2), ties), rejected[:0]
        nodes = ties.shape[0]
        others = _other_ties(network, target)
        holdings = {**_group_holdings(network, target), **_tie_holdings(network, target, ties)}
        if network.attributes is not None and network.attributes.nnz:
            holdings[ATTRIBUTES] = Holdings.of(_profiles(network, target))
        graph, wider, positions = Graph.of(ties), _wider(network, target, ties), Positions.of(ties, rng)
        return cls(
            network.size, graph, wider, positions, holdings, others, matrices.symmetric(rejected, nodes)
        )

    @property
    def nodes(self) -> int:
        return self.graph.ties.shape[0]

    @property
    def two_sided(self) -> bool:
        return self.nodes > self.people

    @property
    def possible_pairs(self) -> int:
        if self.two_sided:
            return self.people * (self.nodes - self.people)
        return self.people * (self.people - 1) // 2

    def untied(self, pairs: np.ndarray) -> np.ndarray:
        """Which of these (lower, higher) pairs of nodes could have the tie, and do not."""
        a, b = pairs[:, 0], pairs[:, 1]
        kept = (a != b) & (b < self.nodes) & (a < self.people) & ((b >= self.people) == self.two_sided)
        kept[kept] = matrices.values_at(self.graph.ties, pairs[kept]) == 0
        return kept

    def measure(self, pairs: np.ndarray) -> Measures:
        pairs = np.require(pairs, np.int64, ["C", "W"])
        tied = matrices.values_at(self.graph.ties, pairs) > 0
        near, alike = self.graph.measure(pairs, tied)
        found = {(TIES, name): values for name, values in _with_derived(near).items()}
        found[ALIKE, "end"], found[ALIKE, "likest"] = alike.T
        found |= {(POSITION, name): values for name, values in self.positions.measure(pairs).items()}
        if self.wider is not None:
            for name, values in self.wider.measure(pairs, tied)[0].items():
                if stem(name) in _WIDER_MEASURES:
                    found[WIDER, name] = values.copy()
        for source, holdings in self.holdings.items():
            found |= {
                (source, name): values for name, values in _measure_holdings(source, holdings, pairs).items()
            }
        for source, ties in self.other_ties.items():
            found[source, "strength"] = matrices.values_at(ties, pairs)
        return found


def stem(measure: str) -> str:
    """A measure that is taken at both ends of a pair comes as a low and a high value."""
    return measure.removesuffix(" low").removesuffix(" high")


def _with_derived(found: dict[str, np.ndarray]) -> dict[str, np.ndarray]:
    common, low, high = found["common"], found["degree low"], found["degree high"]
    # Longer chains mean something else where they are all that there is.
    apart = common == 0
    return found | {
        "jaccard": common / np.maximum(low + high - common, 1),
        "degree product": low * high,
        "only three steps": found["three steps"] * apart,
        "flow low": found["flow low"] * apart,
        "flow high": found["flow high"] * apart,
    }


def _measure_holdings(source: str, holdings: Holdings, pairs: np.ndarray) -> dict[str, np.ndarray]:
    overlap = holdings.overlap(pairs)
    amounts = holdings.totals[pairs]
    low, high = np.minimum(amounts[:, 0], amounts[:, 1]), np.maximum(amounts[:, 0], amounts[:, 1])
    found = {"product": overlap.product, "amount low": low, "amount high": high}
    if source in (STRENGTH, RECENCY):
        return found
    sizes = holdings.sizes(pairs).sum(axis=1, dtype=np.float32)
    jaccard = overlap.count / np.maximum(sizes - overlap.count, 1)
    return found | {"allocation": overlap.allocation, "jaccard": jaccard}


def _with_groups(ties: csr_array, members: csr_array) -> csr_array:
    """The graph with each group as a further node, tied to its members."""
    members = matrices.padded(members, ties.shape[0], members.shape[1])
    return matrices.pattern(block_array([[ties, members], [members.T, None]], format="csr"))


def _wider(network: Network, target: Target, ties: csr_array) -> Graph | None:
    others = [other for kind, other in network.ties.items() if kind not in target.kinds and other.nnz]
    members = [_not_in_target(relation, groups, target) for relation, groups in network.groups.items()]
    members = [each for each in members if each.nnz]
    if not others and not members:
        return None
    every = matrices.pattern(matrices.total([ties, *others], ties.shape[0]))
    return Graph.of(_with_groups(every, hstack(members, format="csr")) if members else every)


def _not_in_target(relation: str, groups: Groups, target: Target) -> csr_array:
    """The memberships that say more than the ties being predicted already do."""
    members = matrices.pattern(groups.members)
    if relation == target.membership:
        return members[:, :0]
    return members - deriving(groups) if relation in target.derived else members


def _other_ties(network: Network, target: Target) -> dict[str, csr_array]:
    if target.membership is not None:
        return {}
    found = {OTHER_TIE + kind: ties for kind, ties in network.ties.items() if kind not in target.kinds}
    for relation, groups in network.groups.items():
        if groups.pairs is not None and relation not in target.derived:
            found[SAME_TIME + relation] = groups.pairs
    return {source: matrices.compact(ties) for source, ties in found.items() if ties.nnz}


def _group_holdings(network: Network, target: Target) -> dict[str, Holdings]:
    if target.membership is not None:
        return {}
    members = {relation: matrices.pattern(groups.members) for relation, groups in network.groups.items()}
    return {GROUP + relation: Holdings.of(rows) for relation, rows in members.items() if rows.nnz}


def _tie_holdings(network: Network, target: Target, ties: csr_array) -> dict[str, Holdings]:
    """The ties again, weighed by strength and by recency. Ranks are used, so the units do not matter."""
    if target.membership is not None:
        return {}
    amounts = {STRENGTH: matrices.total((network.ties[kind] for kind in target.kinds), network.size)}
    if network.times is not None:
        amounts[RECENCY] = csr_array(network.times.multiply(ties))
    found = {}
    for source, amount in amounts.items():
        if amount.nnz and amount.data.min() < amount.data.max():
            _, places, counts = np.unique(amount.data, return_inverse=True, return_counts=True)
            ranks = ((np.cumsum(counts) - counts / 2) / amount.nnz)[places]
            damping = np.sqrt(matrices.row_sizes(amount))[amount.indices]
            found[source] = Holdings.of(matrices.compact(matrices.with_values(amount, ranks**2 / damping)))
    return found


def _profiles(network: Network, target: Target) -> csr_array:
    """Tf-idf rows of length one. A group's row is the sum of its members' rows."""
    counts = matrices.compact(network.attributes)
    rarity = np.log((network.size + 1) / np.maximum(matrices.column_sizes(counts), 1))
    rows = _unit_rows(matrices.with_values(counts, np.log1p(counts.data) * rarity[counts.indices]))
    if target.membership is None:
        return rows
    return matrices.compact(
        vstack([rows, _unit_rows(matrices.compact(target_adjacency(network, target).T @ rows))])
    )


def _unit_rows(rows: csr_array) -> csr_array:
    owners = matrices.entry_rows(rows)
    return matrices.with_values(rows, rows.data / np.sqrt(np.bincount(owners, rows.data**2.0))[owners])
