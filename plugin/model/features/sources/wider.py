"""The main measures again, on a graph of every kind of tie with the groups as nodes."""

from collections.abc import Iterator
from typing import ClassVar

import numpy as np

from tiefinder.model.features.candidates import MAJOR, Candidates, Finder
from tiefinder.model.features.layers import Layers
from tiefinder.model.features.source import EvidenceSource, Measure, Measured, OnePair, Values, naming, stem
from tiefinder.model.features.sources.ties import ACTIVITY, TIES, steps_apart
from tiefinder.model.features.walks import Draw, along
from tiefinder.model.hiding import HIDDEN_SHARE

WIDER = "wider"


class WiderLinks(EvidenceSource):
    key, order, title, precedence = WIDER, 20, "Links through other ties and groups", -1
    measures: ClassVar = {
        "common": Measure(shrinks=2),
        "allocation": Measure(shrinks=1, prior=0.3),
        "degree": Measure(ACTIVITY, shrinks=1),
        **dict.fromkeys(("three steps", "close vote", "closest vote"), Measure(shrinks=1)),
        **dict.fromkeys(("distance", "flow"), Measure()),
    }

    @classmethod
    def keys_in(cls, layers: Layers) -> list[str]:
        return [WIDER] if layers.wider else []

    def measure(self, pairs: np.ndarray, tied: np.ndarray) -> Values:
        found, _ = self.layers.widest.measure(pairs, tied)
        return {name: values.copy() for name, values in found.items() if stem(name) in self.measures}

    @property
    def visible_share(self) -> float:
        return 1 - HIDDEN_SHARE * self.layers.graph.ties.nnz / self.layers.widest.ties.nnz

    def candidates(self, finder: Finder) -> list[Candidates]:
        shared, of_similar = finder.by_allocation(self.layers.widest.ties)
        return [*finder.also_for_newcomers(MAJOR, shared), of_similar]

    def draws(self) -> Iterator[Draw]:
        return along(WIDER, self.layers.widest)

    def detail(self, one: OnePair) -> str:
        return f"{one[WIDER, 'common']:.0f} people or groups in common; {steps_apart(one[WIDER, 'distance'])}"

    def credit(self, found: Measured) -> np.ndarray:
        distance, own = found.measures[WIDER, "distance"], found.terms[WIDER]
        adds = (distance > 2) & (distance < found.measures[TIES, "distance"])
        # Finding the people in common is slow, so it is done only where it decides.
        open_ = ~adds & (own > 0)
        contacts = self.layers.widest.people_in_common(found.pairs[open_], self.layers.people)
        adds[open_] = contacts.count > found.measures[TIES, "common"][open_]
        return own * adds

    def clauses(self, found: Measured, rows: np.ndarray) -> list[str]:
        contacts = self.layers.widest.people_in_common(found.pairs[rows], self.layers.people)
        few = "across all kinds of tie, both are tied to {}"
        many = "across all kinds of tie they have {} people in common"
        if self.layers.two_sided:
            few, many = "among its members they are tied to {}", "they are tied to {} of its members"
        named, distances = naming(contacts, found.network.names, few, many), found.measures[WIDER, "distance"]
        return [
            clause if count else f"other ties and groups join them in {steps:.0f} steps"
            for clause, count, steps in zip(named, contacts.count, distances[rows].tolist(), strict=True)
        ]
