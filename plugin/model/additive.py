"""Piecewise-linear terms: one curve for each measure, and the log-odds is their sum."""

from dataclasses import dataclass, replace
from itertools import pairwise

import numpy as np

from tiefinder.model.evidence import Measures, stem
from tiefinder.model.logistic import Examples, fit_logistic
from tiefinder.model.threads import in_threads, spans

KNOT_QUANTILES = (0.05, 0.25, 0.5, 0.75, 0.92)
# Penalties on a curve's overall slope and on each of its bends. They are fixed, so they decide much where
# there are few ties to learn from, and little where there are many.
SLOPE_PENALTY, BEND_PENALTY = 20.0, 4.0
# These say more of who the two people are than of the pair. With few people, their curves would learn
# individuals, so they are penalised this many times as much.
PERSONAL_MEASURES, PERSONAL_PENALTY = ("clustering", "circle degree", "rivals"), 10


@dataclass(frozen=True)
class Curve:
    source: str
    measure: str
    # The curve is over asinh(value / scale): linear near zero, logarithmic beyond.
    scale: float
    knots: list[float]
    heights: list[float]

    def position(self, measures: Measures) -> np.ndarray:
        return np.arcsinh(measures[self.source, self.measure] * np.float32(1 / self.scale))

    def at(self, measures: Measures) -> np.ndarray:
        return np.interp(self.position(measures), self.knots, self.heights)


@dataclass(frozen=True)
class Additive:
    baseline: float
    curves: list[Curve]
    # Scores level off towards this, however large the sum.
    highest: float = 1.0

    def log_odds(self, measures: Measures) -> np.ndarray:
        def add_up(span: slice) -> np.ndarray:
            part = {key: values[span] for key, values in measures.items()}
            total = np.full(span.stop - span.start, self.baseline)
            for curve in self.curves_for(part):
                total += curve.at(part)
            return total + self.levelling(total)

        count = len(next(iter(measures.values())))
        return np.concatenate(in_threads(add_up, spans(count, 16_000)))

    def curves_for(self, measures: Measures) -> list[Curve]:
        """Hiding can empty a source or make one, so a network may lack some that were learnt from."""
        return [curve for curve in self.curves if (curve.source, curve.measure) in measures]

    def levelling(self, total: np.ndarray | float) -> np.ndarray | float:
        """What to add to a sum of curves, so that its probability is multiplied by `highest`."""
        if self.highest == 1:
            return 0.0
        return np.log(self.highest) - np.logaddexp(0, total + np.log1p(-self.highest))

    def centred_on(self, measures: Measures) -> "Additive":
        """The same sums, with each curve at zero for the median of these pairs."""
        typical = {key: np.median(values, keepdims=True) for key, values in measures.items()}
        shifts = [float(curve.at(typical)[0]) for curve in self.curves]
        curves = [
            replace(curve, heights=[height - shift for height in curve.heights])
            for curve, shift in zip(self.curves, shifts, strict=True)
        ]
        return replace(self, baseline=self.baseline + sum(shifts), curves=curves)


class Regression:
    """The curves' design, kept so that it can be fitted again under another ceiling.

    Each stretch between two knots is a ramp from 0 to 1, whose coefficient is the curve's rise there.
    Curves are shrunk towards a straight line of their prior slope, which for most is level.
    """

    def __init__(self, examples: Examples, prior_slopes: dict[tuple[str, str], float]) -> None:
        self._examples = examples
        self._curves = [
            curve for key, values in examples.measures.items() if (curve := _flat_curve(key, values))
        ]
        edges = np.cumsum([1, *(len(curve.knots) - 1 for curve in self._curves)])
        self._blocks = [slice(*edge) for edge in pairwise(edges)]
        self._design = np.ones((edges[-1], len(examples.tied)), np.float32)
        self._penalty, self._prior = np.eye(edges[-1]) * 1e-4, np.zeros(edges[-1])
        for curve, block in zip(self._curves, self._blocks, strict=True):
            self._add(curve, block, prior_slopes.get((curve.source, curve.measure), 0))
        # Centred terms keep single precision accurate enough.
        self._means = np.append(np.float32(0), self._design[1:].mean(axis=1))
        self._design -= self._means[:, None]
        self._rises = self._prior.copy()
        self._rises[0] = -1 - examples.offsets.mean()

    def _add(self, curve: Curve, block: slice, prior_slope: float) -> None:
        widths, position = np.diff(curve.knots), curve.position(self._examples.measures)
        for row, knot, width in zip(self._design[block], curve.knots, widths, strict=False):
            np.clip((position - np.float32(knot)) * np.float32(1 / width), 0, 1, out=row)
        straight = widths / max(float(position.std()), 0.5)
        covariance = np.outer(straight, straight) / SLOPE_PENALTY + np.eye(len(widths)) / BEND_PENALTY
        stiffness = PERSONAL_PENALTY if stem(curve.measure) in PERSONAL_MEASURES else 1
        self._penalty[block, block] = stiffness * np.linalg.inv(covariance)
        self._prior[block] = widths * prior_slope

    def fit(self, ceiling: float) -> np.ndarray:
        """Fit, starting from the last fit, and return the examples' log-odds."""
        self._rises, _ = fit_logistic(
            self._design, self._examples, self._penalty, self._prior, ceiling, self._rises
        )
        return self._rises.astype(np.float32) @ self._design

    def model(self, slope: float, shift: float) -> Additive:
        rises = self._rises * slope
        curves = [
            replace(curve, heights=[0.0, *np.cumsum(rises[block]).tolist()])
            for curve, block in zip(self._curves, self._blocks, strict=True)
        ]
        return Additive(float(rises[0] - rises @ self._means + shift), curves)


def _flat_curve(key: tuple[str, str], values: np.ndarray) -> Curve | None:
    """Knots where the values lie, or None for a measure that never varies."""
    present = values[values != 0]
    present = present[:: 1 + len(present) // 4000]
    if not len(present):
        return None
    scale = max(float(np.quantile(np.abs(present), 0.1)), 1e-12)
    inner = np.quantile(present, KNOT_QUANTILES, method="nearest")
    knots = np.unique(np.arcsinh(np.array([values.min(), *inner, values.max()], float) / scale).round(3))
    return Curve(*key, scale, knots.tolist(), [0.0] * len(knots)) if len(knots) > 1 else None
