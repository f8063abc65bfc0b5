"""How often leads were right, on ties that were hidden: for a run's quality, and for `evaluate`.

Only a hidden tie counts as right, so a lead to one that the data really lacks counts as wrong. The figure is
therefore a floor: with a tenth lacking, about half of the scores.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise
from typing import Any, NamedTuple

import numpy as np

from tiefinder.errors import TooLittleDataError
from tiefinder.model.hiding import TargetFacts
from tiefinder.model.network import Network, Target
from tiefinder.model.ranking.candidates import FEW_PAIRS, shortlist
from tiefinder.model.training.cross_fitting import Fold

# Precision is given for this many of the best leads, and for N: as many as there are ties to find.
DEPTHS = {"10": 10, "50": 50, "100": 100}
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
        pairs = shortlist(test.evidence, size, MOST_PER_PERSON)
        # A long shortlist's head, and a sample of its tail in which each pair stands for several.
        chances = np.minimum(1, FEW_PAIRS / np.arange(1, len(pairs) + 1))
        kept = rng.permutation(np.flatnonzero(rng.random(len(pairs)) < chances))
        return cls(pairs[kept], 1 / chances[kept], test.was_hidden(pairs[kept]), len(test.hidden))

    def quality(self, scores: np.ndarray) -> dict[str, Any]:
        order = np.argsort(-scores, kind="stable")
        depths = DEPTHS | {"N": self.hidden}
        precision = precision_at(np.array([*depths.values()]), self.right[order], self.weights[order])
        return {
            "hidden": self.hidden,
            "precision_at": dict(zip(depths, precision.tolist(), strict=True)),
            "bands": [
                {"low": low, "high": high, "leads": round(leads), "right": round(right)}
                for low, high, leads, right, _ in score_bands(BAND_EDGES, scores, self.right, self.weights)
            ],
        }


def precision_at(depths: np.ndarray, right: np.ndarray, weights: np.ndarray) -> np.ndarray:
    """The share right among the first `depths` leads, or all if fewer. Each stands for `weights` leads."""
    leads, hits = np.cumsum(np.append(0, weights)), np.cumsum(np.append(0, weights * right))
    return np.interp(depths, leads, hits) / np.maximum(np.minimum(depths, leads[-1]), 1)


class Band(NamedTuple):
    low: float
    high: float
    leads: float
    right: float
    # The sum of the scores: how many would be right if the scores were true.
    promised: float


def score_bands(
    edges: Sequence[float], scores: np.ndarray, right: np.ndarray, weights: np.ndarray
) -> list[Band]:
    """A score on an edge is in the band above it, if there is one."""
    sums = [np.histogram(scores, edges, weights=weights * each)[0].tolist() for each in (1.0, right, scores)]
    return [Band(*ends, *figures) for ends, *figures in zip(pairwise(edges), *sums, strict=True)]


def enough_facts(network: Network, target: Target, least: int, purpose: str = "learn from") -> TargetFacts:
    facts = TargetFacts(network, target)
    if len(facts) < least:
        what = "memberships" if target.membership else "ties or memberships" if target.derived else "ties"
        raise TooLittleDataError(
            f"there are too few {what} to {purpose}: {len(facts)}, where at least {least} are needed;"
            " load more data, or choose another kind of tie"
        )
    return facts
