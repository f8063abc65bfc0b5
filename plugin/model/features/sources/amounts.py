"""The ties being predicted again, by strength and by recency, where those vary."""

import numpy as np
from scipy.sparse import csr_array

from tiefinder.model.features.source import HeldSource, Measure, OnePair
from tiefinder.model.features.sources.ties import TIES
from tiefinder.model.network import Network, Target
from tiefinder.model.sparse import matrices


class _RankedTies(HeldSource):
    measures, rests_on, counted = {"product": Measure(shrinks=1)}, TIES, False

    @classmethod
    def by_rank(cls, amounts: csr_array) -> dict[str, csr_array]:
        """Ties weighed by the rank of an amount, whatever its unit, and less where they end at hubs."""
        if not amounts.nnz or amounts.data.min() == amounts.data.max():
            return {}
        _, places, counts = np.unique(amounts.data, return_inverse=True, return_counts=True)
        ranks = ((np.cumsum(counts) - counts / 2) / amounts.nnz)[places]
        damping = np.sqrt(matrices.row_sizes(amounts))[amounts.indices]
        return {cls.key: matrices.compact(matrices.with_values(amounts, ranks**2 / damping))}

    def detail(self, one: OnePair) -> str:
        return f"ties in common, weighed by {self.key}: {one[self.key, 'product']:.2g}"


class Strength(_RankedTies):
    key, order, title = "strength", 40, "Strength of their ties"

    @classmethod
    def held(cls, network: Network, target: Target, ties: csr_array) -> dict[str, csr_array]:
        return cls.by_rank(matrices.total((network.ties[kind] for kind in target.kinds), network.size))


class Recency(_RankedTies):
    key, order, title = "recency", 41, "Recency of their ties"

    @classmethod
    def held(cls, network: Network, target: Target, ties: csr_array) -> dict[str, csr_array]:
        return {} if network.times is None else cls.by_rank(csr_array(network.times.multiply(ties)))
