"""The main measures again, on a graph of every kind of tie with the groups as nodes."""

from collections.abc import Iterator
from typing import ClassVar

import numpy as np

from tiefinder.model.features.candidates import MAJOR, Candidates, Finder
from tiefinder.model.features.chains import go_betweens
from tiefinder.model.features.layers import Layers, WiderNodes
from tiefinder.model.features.links import ChainWords, has_link, name_of
from tiefinder.model.features.source import (
    EvidenceSource,
    Measure,
    Measured,
    OnePair,
    Values,
    naming,
    stem,
)
from tiefinder.model.features.sources.ties import ACTIVITY, TIES, steps_apart
from tiefinder.model.features.walks import Draw, along
from tiefinder.model.hiding import HIDDEN_SHARE

WIDER = "wider"


class WiderLinks(EvidenceSource):
    key, order, title, precedence = WIDER, 20, "Links through other ties and groups", -1
    remoteness = 3
    measures: ClassVar = {
        "common": Measure(shrinks=2, near=True),
        "allocation": Measure(shrinks=1, prior=0.3),
        "degree": Measure(ACTIVITY, shrinks=1),
        "three steps": Measure(shrinks=1, near=True),
        **dict.fromkeys(("close vote", "closest vote"), Measure(shrinks=1)),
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
        return f"counting every kind of tie and group as a link, {steps_apart(one[WIDER, 'distance'])}"

    def credit(self, found: Measured) -> np.ndarray:
        distance, own = found.measures[WIDER, "distance"], found.terms[WIDER]
        adds = (distance > 2) & (distance < found.measures[TIES, "distance"])
        adds[adds] = self.joins(found.pairs[adds])
        # Finding the people in common is slow, so it is done only where it decides.
        open_ = ~adds & (own > 0)
        contacts = self.layers.widest.people_in_common(found.pairs[open_], self.layers.people)
        adds[open_] = contacts.count > found.measures[TIES, "common"][open_]
        # A chain that is all links is told by the source for their relation.
        for (_, name), values in found.measures.items():
            if name == "linked":
                adds &= (values == 0) | (distance <= 2)
        return own * adds

    def joins(self, pairs: np.ndarray) -> np.ndarray:
        """A group that both belong to is another source's to tell."""
        first, second, _ = go_betweens(self.layers.widest.ties, self.layers, pairs).T
        return (second >= 0) | ((first >= 0) & (first < self.layers.people))

    def clauses(self, found: Measured, rows: np.ndarray) -> list[str]:
        contacts = self.layers.widest.people_in_common(found.pairs[rows], self.layers.people)
        few = "across all kinds of tie, both are tied to {}"
        many = "across all kinds of tie they have {} people in common"
        if self.layers.two_sided:
            few, many = "among its members they are tied to {}", "they are tied to {} of its members"
        clauses, network = naming(contacts, found.network.names, few, many), found.network
        nodes, words = WiderNodes(network, found.target), network.links and ChainWords(network, network.links)
        pairs = found.pairs[rows]
        chains = go_betweens(self.layers.widest.ties, self.layers, pairs)
        for at in np.flatnonzero(chains[:, 1] >= 0).tolist():
            stops = nodes.stops(np.concatenate([pairs[at, :1], chains[at], pairs[at, 1:]]))
            clauses[at] = f"other ties and groups join them in {len(stops) - 1} steps"
            if words and has_link(stops):
                clauses[at] += f": {words(stops)}"
            else:
                clauses[at] += f", through {', then '.join(name_of(network, each) for each in stops[1:-1])}"
        return clauses
