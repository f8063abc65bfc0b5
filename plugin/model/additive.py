"""Logistic regression on piecewise-linear terms: one curve for each measure, and the log-odds is their sum."""

from dataclasses import dataclass, replace

import numpy as np
from scipy.special import expit

from tiefinder.model.evidence import Measures
from tiefinder.model.threads import in_threads, spans

KNOT_QUANTILES = (0.05, 0.25, 0.5, 0.75, 0.92)
# Penalties on a curve's overall slope and on each of its bends. They are fixed, so they decide much where
# there are few ties to learn from, and little where there are many.
SLOPE_PENALTY, BEND_PENALTY = 10.0, 4.0
NEWTON_STEPS = 25


@dataclass(frozen=True)
class Examples:
    measures: Measures
    tied: np.ndarray
    # The log of how much likelier a pair was to be sampled if tied than if not.
    offsets: np.ndarray
    weights: np.ndarray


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

    def log_odds(self, measures: Measures) -> np.ndarray:
        def add_up(span: slice) -> np.ndarray:
            part = {key: values[span] for key, values in measures.items()}
            total = np.full(span.stop - span.start, self.baseline)
            for curve in self.curves:
                if (curve.source, curve.measure) in part:
                    total += curve.at(part)
            return total

        count = len(next(iter(measures.values())))
        return np.concatenate(in_threads(add_up, spans(count, 16_000, count + 1)))

    def centred_on(self, measures: Measures) -> "Additive":
        """The same sums, with each curve at zero for the median of these pairs."""
        typical = {key: np.median(values, keepdims=True) for key, values in measures.items()}
        shifts = [float(curve.at(typical)[0]) for curve in self.curves]
        curves = [
            replace(curve, heights=[height - shift for height in curve.heights])
            for curve, shift in zip(self.curves, shifts, strict=True)
        ]
        return Additive(self.baseline + sum(shifts), curves)

    def rescaled(self, slope: float, shift: float) -> "Additive":
        curves = [
            replace(curve, heights=[height * slope for height in curve.heights]) for curve in self.curves
        ]
        return Additive(self.baseline * slope + shift, curves)


def fit_additive(examples: Examples, prior_slopes: dict[tuple[str, str], float]) -> Additive:
    """Fit the curves, shrinking each towards a straight line of its prior slope (or to nothing)."""
    curves = [curve for key, values in examples.measures.items() if (curve := _flat_curve(key, values))]
    design = np.empty((1 + sum(len(curve.knots) - 1 for curve in curves), len(examples.tied)), np.float32)
    design[0] = 1
    penalty, prior = np.zeros((len(design),) * 2), np.zeros(len(design))
    penalty[0, 0] = 1e-4
    blocks, start = [], 1
    for curve in curves:
        block = slice(start, start := start + len(curve.knots) - 1)
        rises, position = np.diff(curve.knots), curve.position(examples.measures)
        for row, knot, rise in zip(design[block], curve.knots, rises, strict=False):
            np.clip((position - np.float32(knot)) * np.float32(1 / rise), 0, 1, out=row)
        straight = rises / max(float(position.std()), 0.5)
        covariance = np.outer(straight, straight) / SLOPE_PENALTY + np.eye(len(rises)) / BEND_PENALTY
        penalty[block, block] = np.linalg.inv(covariance)
        prior[block] = rises * prior_slopes.get((curve.source, curve.measure), 0)
        blocks.append(block)
    means = design.mean(axis=1)
    means[0] = 0
    design -= means[:, None]
    steps = fit_logistic(design, examples, penalty, prior)
    fitted = [
        replace(curve, heights=[0.0, *np.cumsum(steps[block]).tolist()])
        for curve, block in zip(curves, blocks, strict=True)
    ]
    return Additive(float(steps[0] - steps @ means), fitted)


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


def fit_logistic(
    design: np.ndarray, examples: Examples, penalty: np.ndarray, prior: np.ndarray
) -> np.ndarray:
    """Newton's method, with step halving. `design` is terms by examples; its first row is all ones."""
    tied, weights = examples.tied, examples.weights

    def assess(coefficients: np.ndarray) -> tuple[float, np.ndarray]:
        odds = coefficients.astype(np.float32) @ design + examples.offsets
        away = coefficients - prior
        return weights @ (np.logaddexp(0, odds) - tied * odds) + away @ penalty @ away / 2, expit(odds)

    coefficients = prior.copy()
    coefficients[0] -= np.mean(prior.astype(np.float32) @ design + examples.offsets) + 1
    loss, chances = assess(coefficients)
    for _ in range(NEWTON_STEPS):
        gradient = design @ (weights * (chances - tied)).astype(np.float32) + penalty @ (coefficients - prior)
        step = np.linalg.solve(
            _curvature(design, weights * (chances * (1 - chances) + 1e-6)) + penalty, gradient
        )
        for length in 0.5 ** np.arange(20):
            new_loss, chances = assess(coefficients - length * step)
            if new_loss <= loss:
                break
        coefficients -= length * step
        gain, loss = loss - new_loss, new_loss
        if gain < 1e-3 * loss:
            break
    return coefficients


def _curvature(design: np.ndarray, weights: np.ndarray) -> np.ndarray:
    roots = np.sqrt(weights).astype(np.float32)

    def part(span: slice) -> np.ndarray:
        scaled = design[:, span] * roots[span]
        return scaled @ scaled.T

    return np.sum(in_threads(part, spans(len(roots), 4000, 64)), axis=0, dtype=float)
