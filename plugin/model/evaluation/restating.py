"""Layers that say the same thing twice, such as a list of classmates and a list of who went to which school.

Where one is predicted and the other is evidence, hiding a tie hides nothing.
"""

from collections.abc import Collection
from dataclasses import dataclass, replace
from itertools import combinations
from typing import NamedTuple

import numpy as np
import pandas as pd
from scipy.sparse import csr_array

from tiefinder.model.network import Network, Target
from tiefinder.model.sparse import matrices
from tiefinder.model.sparse.overlap import Holdings

# The product of each layer's share of pairs in the other: 70% both ways, or all of one as half the other.
LEAST_AGREEMENT = 0.5
LEAST_PAIRS, MOST_PAIRS = 10, 5000


class Layer(NamedTuple):
    """A key of Network.ties, or of Network.groups, whose pairs are those who share a group."""

    name: str
    of_groups: bool

    def __str__(self) -> str:
        return f"shared {self.name} groups" if self.of_groups else self.name

    def is_in(self, target: Target) -> bool:
        return self.name in ((*target.derived, target.membership) if self.of_groups else target.kinds)


class Restatement(NamedTuple):
    first: Layer
    second: Layer
    first_in_second: float
    second_in_first: float


def restatements(network: Network, rng: np.random.Generator) -> list[Restatement]:
    layers = {Layer(kind, False): _stated(ties, rng) for kind, ties in network.ties.items()}
    layers |= {Layer(name, True): _shared(groups.members, rng) for name, groups in network.groups.items()}
    usable = [(layer, sample) for layer, sample in layers.items() if len(sample.pairs) >= LEAST_PAIRS]
    found = [
        Restatement(first, second, ours.share_in(theirs), theirs.share_in(ours))
        for (first, ours), (second, theirs) in combinations(usable, 2)
    ]
    return [each for each in found if each.first_in_second * each.second_in_first >= LEAST_AGREEMENT]


def giveaways(found: list[Restatement], target: Target) -> list[Layer]:
    """The layers of evidence that restate a predicted one."""
    both_ways = [ends for each in found for ends in ((each.first, each.second), (each.second, each.first))]
    return sorted({layer for layer, other in both_ways if other.is_in(target) and not layer.is_in(target)})


def without_layers(network: Network, layers: Collection[Layer]) -> Network:
    ties = {kind: ties for kind, ties in network.ties.items() if Layer(kind, False) not in layers}
    groups = {name: groups for name, groups in network.groups.items() if Layer(name, True) not in layers}
    return replace(network, ties=ties, groups=groups)


def restating_table(found: list[Restatement]) -> pd.DataFrame:
    rows = [(str(each.first), str(each.second), *each[2:]) for each in found]
    return pd.DataFrame(
        rows, columns=["first", "second", "share of first in second", "share of second in first"]
    )


@dataclass(frozen=True)
class _Sample:
    """Some of a layer's pairs, and the means to look up any pair in it."""

    pairs: np.ndarray
    weights: np.ndarray
    links: csr_array | Holdings

    def share_in(self, other: "_Sample") -> float:
        links = other.links
        held = (
            links.overlap(self.pairs).count
            if isinstance(links, Holdings)
            else matrices.values_at(links, self.pairs)
        )
        return float(np.average(held > 0, weights=self.weights))


def _stated(ties: csr_array, rng: np.random.Generator) -> _Sample:
    ties = matrices.compact(ties)
    pairs = matrices.upper_pairs(ties)
    pairs = pairs[rng.choice(len(pairs), min(len(pairs), MOST_PAIRS), replace=False)]
    return _Sample(pairs, np.ones(len(pairs)), ties)


def _shared(members: csr_array, rng: np.random.Generator) -> _Sample:
    """Large groups have too many pairs to list, so theirs are drawn."""
    holdings = Holdings.of(matrices.pattern(members))
    rolls, squares = csr_array(holdings.rows.T), holdings.holders.astype(float) ** 2 * (holdings.holders > 1)
    if squares.sum() <= 20 * MOST_PAIRS:
        pairs = matrices.upper_pairs(holdings.rows @ rolls)
        return _Sample(pairs, np.ones(len(pairs)), holdings)
    groups = rng.choice(len(squares), (MOST_PAIRS, 1), p=squares / squares.sum())
    pairs = rolls.indices[rng.integers(rolls.indptr[groups], rolls.indptr[groups + 1], (MOST_PAIRS, 2))]
    pairs = pairs[pairs[:, 0] != pairs[:, 1]]
    # A pair in several groups is drawn that much more often.
    return _Sample(pairs, 1 / holdings.overlap(pairs).count, holdings)
