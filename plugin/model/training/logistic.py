"""Logistic regression for examples that were sampled unevenly, and whose "untied" may be wrong.

A pair that looks untied in training is a hidden tie, a tie that the data really lacks, or no tie. With f
the log-odds of being a tie at all, it is a hidden one with probability ceiling * expit(f), where the
ceiling is the hidden ties' share of all the absent ones.

scikit-learn's regression cannot state this model. It has no such ceiling, no offset for an example's chance
of being sampled, and no penalty that pulls a curve towards a sloping line instead of towards zero.
"""

from dataclasses import dataclass

import numpy as np

from tiefinder.model.features.evidence import Measures
from tiefinder.model.sparse.odds import softplus
from tiefinder.model.training.spline_basis import SplineBasis

MOST_STEPS, LEAST_GAIN = 30, 3e-4
# The curvature only steers the steps, so it is taken from this many examples a term, or at least this many.
EXAMPLES_A_TERM, LEAST_EXAMPLES = 25, 4000


@dataclass(frozen=True)
class Examples:
    """Every array has shape (m,), for m pairs."""

    measures: Measures
    tied: np.ndarray
    # The log of how much likelier a pair was to be sampled if tied than if not.
    offsets: np.ndarray
    weights: np.ndarray
    # Pairs that an analyst rejected, of which there is no doubt.
    certain: np.ndarray


@dataclass(frozen=True)
class Dense:
    """A design matrix held whole: (terms, examples), with a constant term first."""

    rows: np.ndarray

    def times(self, coefficients: np.ndarray) -> np.ndarray:
        return (coefficients.astype(self.rows.dtype) @ self.rows).astype(float, copy=False)

    def against(self, errors: np.ndarray) -> np.ndarray:
        return self.rows @ errors.astype(self.rows.dtype, copy=False)

    def columns(self, chosen: np.ndarray) -> np.ndarray:
        return self.rows[:, chosen]


def fit_logistic(
    design: Dense | SplineBasis,
    examples: Examples,
    penalty: np.ndarray,
    prior: np.ndarray,
    ceiling: float,
    start: np.ndarray,
) -> tuple[np.ndarray, float]:
    """The coefficients and their loss, by Fisher scoring. `penalty` is (k, k); `prior` and `start` (k,)."""
    tied, weights = examples.tied, examples.weights
    ceilings = np.where(examples.certain, 1, ceiling)
    offsets, bend = examples.offsets + np.log(ceilings), np.log(np.maximum(1 - ceilings, 1e-30))

    def assess(coefficients: np.ndarray) -> tuple[float, np.ndarray, np.ndarray]:
        odds = design.times(coefficients)
        levelled = softplus(odds + bend)
        in_sample = odds + offsets - levelled
        surprise, away = softplus(in_sample), coefficients - prior
        loss = weights @ (surprise - tied * in_sample) + away @ penalty @ away / 2
        return float(loss), np.exp(in_sample - surprise), np.exp(-levelled)

    coefficients, enough = start.copy(), max(EXAMPLES_A_TERM * len(start), LEAST_EXAMPLES)
    loss, chances, slopes = assess(coefficients)
    for _ in range(MOST_STEPS):
        gradient = design.against(weights * slopes * (chances - tied)) + penalty @ (coefficients - prior)
        curvature = _curvature(design, weights * (slopes**2 * chances * (1 - chances) + 1e-6), enough)
        step = np.linalg.solve(curvature + penalty, gradient)
        for length in 0.5 ** np.arange(20):
            new_loss, chances, slopes = assess(coefficients - length * step)
            if new_loss <= loss:
                break
        coefficients -= length * step
        gain, loss = loss - new_loss, new_loss
        if gain < LEAST_GAIN * loss:
            break
    return coefficients, loss


def _curvature(design: Dense | SplineBasis, weights: np.ndarray, enough: int) -> np.ndarray:
    chosen = np.arange(len(weights))
    if len(weights) > enough:
        # Evenly through the examples by weight: each one chosen stands for those passed over before it.
        share = weights.sum() / enough
        counts = np.diff(np.floor(np.cumsum(weights) / share + 0.5), prepend=0)
        chosen = np.flatnonzero(counts)
        weights = counts[chosen] * share
    scaled = design.columns(chosen) * np.sqrt(weights).astype(np.float32)
    return (scaled @ scaled.T).astype(float)
