"""Where the two stand in the network as a whole."""

import numpy as np

from tiefinder.model.features.source import EvidenceSource, Measure, Measured, OnePair, Values

POSITION = "position"


class Position(EvidenceSource):
    key, order, title, names_nobody = POSITION, 10, "Place in the whole network", True
    measures = dict.fromkeys(("svd 0", "svd 1", "svd 2", "svd"), Measure(shrinks=1))

    def measure(self, pairs: np.ndarray, tied: np.ndarray) -> Values:
        return self.layers.positions.measure(pairs)

    def detail(self, one: OnePair) -> str:
        where = (
            "no chain of these ties joins them" if one[POSITION, "apart"] else "in the same connected part"
        )
        return f"{where}; the likeness of their places is {one[POSITION, 'svd angle']:.2f}, of at most 1"

    def credit(self, found: Measured) -> np.ndarray:
        return found.terms[POSITION] * (found.measures[POSITION, "apart"] == 0)

    def clauses(self, found: Measured, rows: np.ndarray) -> list[str]:
        return ["they have a similar place in the network as a whole"] * len(rows)
