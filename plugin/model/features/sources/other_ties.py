"""Ties between the two themselves that are evidence only: of other kinds, or derived from dated groups."""

import numpy as np
from scipy.sparse import csr_array

from tiefinder.model.features.layers import Layers
from tiefinder.model.features.source import Measure, Measured, OnePair, PairSource
from tiefinder.model.features.sources.groups import GROUP
from tiefinder.model.features.sources.wider import WIDER
from tiefinder.model.features.words import plain
from tiefinder.model.network import Network, Target
from tiefinder.model.sparse import matrices


class OtherTie(PairSource):
    key, order, precedence, within = "tie:", 60, 1, WIDER

    def __init__(self, layers: Layers, key: str) -> None:
        super().__init__(layers, key)
        self.title = f"Another kind of tie ({plain(self.subject)})"

    @classmethod
    def between(cls, network: Network, target: Target) -> dict[str, csr_array]:
        return {cls.key + kind: ties for kind, ties in network.ties.items() if kind not in target.kinds}

    def detail(self, one: OnePair) -> str:
        return "recorded between them" if one[self.key, "strength"] else "none between them"

    def credit(self, found: Measured) -> np.ndarray:
        return (found.terms[self.key] + found.terms[WIDER]) * (found.measures[self.key, "strength"] > 0)

    def joins(self, pairs: np.ndarray) -> np.ndarray:
        return matrices.values_at(self.layers.other_ties[self.key], pairs) > 0

    def clauses(self, found: Measured, rows: np.ndarray) -> list[str]:
        return [f"they already have a tie of another kind ({plain(self.subject)})"] * len(rows)


class SameTime(PairSource):
    key, order = "same time:", 61

    @classmethod
    def between(cls, network: Network, target: Target) -> dict[str, csr_array]:
        return {
            cls.key + relation: groups.pairs
            for relation, groups in network.groups.items()
            if groups.pairs is not None and relation not in target.derived
        }

    @classmethod
    def about(cls, key: str, measure: str) -> Measure:
        """A derived tie only says more of the groups that it rests on."""
        return Measure(GROUP + key.removeprefix(cls.key))
