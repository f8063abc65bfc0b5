"""In a record made by watching: whether anyone was placed to see a tie. It scales the chance of one."""

from typing import ClassVar

import numpy as np

from tiefinder.model.features.layers import Layers
from tiefinder.model.features.source import EvidenceSource, Measure, Measured, OnePair, Values

UNSEEN = "watched", "unseen"


class Watched(EvidenceSource):
    key, order, title = UNSEEN[0], 80, "How fully they are recorded"
    measures: ClassVar = {UNSEEN[1]: Measure(learnt=False)}

    @classmethod
    def keys_in(cls, layers: Layers) -> list[str]:
        return [] if layers.recording.chances is None else [cls.key]

    def measure(self, pairs: np.ndarray, tied: np.ndarray) -> Values:
        return {UNSEEN[1]: self.layers.recording.unseen(pairs)}

    def detail(self, one: OnePair) -> str:
        if one[UNSEEN] > 0.95:
            return "neither is taken as watched, so a tie between them could go unrecorded"
        if one[UNSEEN] < 0.05:
            return "one of them is taken as watched, so a tie between them should have been recorded"
        chance = f"{1 - one[UNSEEN]:.0%}"
        return f"a chance of {chance} that one of them was watched, and a tie would have been recorded"

    def credit(self, found: Measured) -> np.ndarray:
        """It comes first where it bars the pair, whatever else speaks for it."""
        return np.where(self.layers.recording.admits(found.pairs), 0, np.inf)

    def clauses(self, found: Measured, rows: np.ndarray) -> list[str]:
        return ["one of them is taken as watched, so a tie between them should have been recorded"] * len(
            rows
        )
