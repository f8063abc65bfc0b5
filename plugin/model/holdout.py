"""How often leads were right, on hidden ties that the curves were not fitted to."""

from dataclasses import dataclass
from itertools import pairwise
from typing import Any

import numpy as np

from tiefinder.model.hiding import HIDDEN_SHARE
from tiefinder.model.ranking.candidates import FEW_PAIRS, shortlist
from tiefinder.model.training.cross_fitting import Fold

BAND_EDGES = (0.05, 0.2, 0.4, 0.6, 0.8, 1.0)
CANDIDATES_PER_HIDDEN = 4
MOST_PER_PERSON = 50


@dataclass(frozen=True)
class Exam:
    """The pairs that could be leads while some ties are hidden, in random order."""

    pairs: np.ndarray
    # How many pairs each stands for, and whether it is a hidden tie.
    weights: np.ndarray
    right: np.ndarray
    hidden: int

    @classmethod
    def of(cls, test: Fold, rng: np.random.Generator) -> "Exam":
        size = max(CANDIDATES_PER_HIDDEN * len(test.hidden), 20_000)
        pairs, weights = _thinned(shortlist(test.evidence, size, MOST_PER_PERSON), rng)
        order = rng.permutation(len(pairs))
        return cls(pairs[order], weights[order], test.was_hidden(pairs)[order], len(test.hidden))

    def quality(self, scores: np.ndarray) -> dict[str, Any]:
        order = np.argsort(-scores, kind="stable")
        scores, weights, right = scores[order], self.weights[order], self.right[order]
        leads, hits = np.cumsum(np.append(0, weights)), np.cumsum(np.append(0, weights * right))
        depths = {"10": 10, "50": 50, "100": 100, "N": self.hidden}
        return {
            "hidden_share": HIDDEN_SHARE,
            "hidden": self.hidden,
            "precision_at": {
                name: float(np.interp(depth, leads, hits) / max(min(depth, leads[-1]), 1))
                for name, depth in depths.items()
            },
            "bands": [_band(low, high, scores, weights, right) for low, high in pairwise(BAND_EDGES)],
        }


def _thinned(pairs: np.ndarray, rng: np.random.Generator) -> tuple[np.ndarray, np.ndarray]:
    """A long shortlist's head, and a sample of its tail in which each pair stands for several."""
    chances = np.minimum(1, FEW_PAIRS / np.arange(1, len(pairs) + 1))
    kept = rng.random(len(pairs)) < chances
    return pairs[kept], 1 / chances[kept]


def _band(
    low: float, high: float, scores: np.ndarray, weights: np.ndarray, right: np.ndarray
) -> dict[str, float]:
    inside = (scores > low) & (scores <= high)
    return {
        "low": low,
        "high": high,
        "leads": round(float(weights[inside].sum())),
        "right": round(float(weights[inside & right].sum())),
    }
