"""Everything that is measured of a pair, from one state of the network.

People are nodes 0 to n - 1. Where memberships are predicted, the groups follow as further nodes, so that
one set of measures serves both jobs.
"""

from dataclasses import dataclass

import numpy as np
from scipy.sparse import csr_array

from tiefinder.model.features import layers
from tiefinder.model.features.neighbourhood import TieGraph
from tiefinder.model.features.svd import Positions
from tiefinder.model.hiding import target_adjacency
from tiefinder.model.network import Network, Target
from tiefinder.model.sparse import matrices
from tiefinder.model.sparse.overlap import Holdings

# By (source, measure). A source is one of the words below, or a prefix and the name of a kind or relation.
Measures = dict[tuple[str, str], np.ndarray]
TIES, WIDER, POSITION, STRENGTH, RECENCY, ATTRIBUTES = (
    "ties", "wider", "position", "strength", "recency", "attributes",
)  # fmt: skip
GROUP, OTHER_TIE, SAME_TIME = "group:", "tie:", "same time:"

# Not evidence, but who to name: see TieGraph.measure.
ALIKE = "alike"

_WIDER_MEASURES = (
    "common", "allocation", "three steps", "distance", "degree", "close vote", "closest vote", "flow",
)  # fmt: skip


@dataclass(frozen=True)
class Evidence:
    people: int
    # The ties being predicted.
    graph: TieGraph
    # Those, all other ties, and all groups as nodes. None where that adds nothing.
    wider: TieGraph | None
    positions: Positions
    holdings: dict[str, Holdings]
    # Ties that are evidence only, looked up for the pair itself.
    other_ties: dict[str, csr_array]
    rejected: csr_array

    @classmethod
    def of(cls, network: Network, target: Target, rng: np.random.Generator) -> "Evidence":
        ties = target_adjacency(network, target)
        if target.membership is None:
            held, others = _held_by_people(network, target, ties), _other_ties(network, target)
            rejected = matrices.symmetric(np.asarray(network.rejected).reshape(-1, 2), network.size)
        else:
            # Those are all about pairs of people.
            ties = layers.with_groups(csr_array((network.size, network.size)), ties)
            held, others, rejected = {}, {}, matrices.total([], ties.shape[0])
        if network.attributes is not None:
            held[ATTRIBUTES] = layers.profiles(network, target)
        holdings = {source: Holdings.of(rows) for source, rows in held.items() if rows.nnz}
        wider = layers.wider_graph(network, target, ties)
        return cls(
            network.size, TieGraph.of(ties), wider, Positions.of(ties, rng), holdings, others, rejected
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


def _other_ties(network: Network, target: Target) -> dict[str, csr_array]:
    found = {OTHER_TIE + kind: ties for kind, ties in network.ties.items() if kind not in target.kinds}
    for relation, groups in network.groups.items():
        if groups.pairs is not None and relation not in target.derived:
            found[SAME_TIME + relation] = groups.pairs
    return {source: matrices.compact(ties) for source, ties in found.items() if ties.nnz}


def _held_by_people(network: Network, target: Target, ties: csr_array) -> dict[str, csr_array]:
    """Memberships; and the ties again, by strength and by recency, where those vary."""
    found = {
        GROUP + relation: matrices.pattern(groups.members) for relation, groups in network.groups.items()
    }
    amounts = {STRENGTH: matrices.total((network.ties[kind] for kind in target.kinds), network.size)}
    if network.times is not None:
        amounts[RECENCY] = csr_array(network.times.multiply(ties))
    for source, amount in amounts.items():
        if amount.nnz and amount.data.min() < amount.data.max():
            found[source] = layers.by_rank(amount)
    return found
