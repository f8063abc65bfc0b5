"""The additive model's linear spline basis: a ramp from 0 to 1 between each two knots of each curve.

It is never held whole. Working a ramp out again from its curve's position is quicker than reading it.
"""

from collections.abc import Sequence
from itertools import pairwise

import numpy as np

from tiefinder.model.sparse.threads import kernel, summing_kernel


class SplineBasis:
    """A constant term, then each curve's ramps. They are centred, which keeps single precision enough."""

    def __init__(self, positions: Sequence[np.ndarray], knots: Sequence[np.ndarray], examples: int) -> None:
        edges = np.cumsum([1, *(len(each) - 1 for each in knots)])
        self.blocks = [slice(*edge) for edge in pairwise(edges)]
        self._curves, self._examples = list(zip(positions, knots, self.blocks, strict=True)), examples
        self.means = np.zeros(edges[-1])
        self.means[1:] = self.against(np.full(examples, 1 / examples))[1:]

    def times(self, coefficients: np.ndarray) -> np.ndarray:
        total = np.full(self._examples, coefficients[0] - coefficients @ self.means)
        for position, knots, block in self._curves:
            add_ramps(position, knots, coefficients[block], total)
        return total

    def against(self, errors: np.ndarray) -> np.ndarray:
        sums = np.full(len(self.means), errors.sum())
        for position, knots, block in self._curves:
            _weigh_ramps(position, knots, errors, sums[block])
        return sums - self.means * sums[0]

    def columns(self, chosen: np.ndarray) -> np.ndarray:
        rows = np.ones((len(self.means), len(chosen)), np.float32)
        for position, knots, block in self._curves:
            starts, widths = (part[:, None].astype(np.float32) for part in (knots[:-1], np.diff(knots)))
            np.clip((position[chosen] - starts) / widths, 0, 1, out=rows[block])
        rows -= self.means[:, None].astype(np.float32)
        return rows


@kernel
def add_ramps(position: np.ndarray, knots: np.ndarray, rises: np.ndarray, total: np.ndarray) -> None:
    for k in range(len(rises)):
        low, high = knots[k], knots[k + 1]
        slope = rises[k] / (high - low)
        for i in range(len(total)):
            total[i] += slope * (min(max(position[i], low), high) - low)


@summing_kernel
def _weigh_ramps(position: np.ndarray, knots: np.ndarray, weights: np.ndarray, sums: np.ndarray) -> None:
    for k in range(len(sums)):
        low, high, total = knots[k], knots[k + 1], 0.0
        for i in range(len(weights)):
            total += weights[i] * (min(max(position[i], low), high) - low)
        sums[k] = total / (high - low)
