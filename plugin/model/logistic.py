"""Logistic regression for examples that were sampled unevenly, and whose "untied" may be wrong.

A pair that looks untied in training is a hidden tie, a tie that the data really lacks, or no tie. With f
the log-odds of being a tie at all, it is a hidden one with probability ceiling * expit(f), where the
ceiling is the hidden ties' share of all the absent ones.
"""

from dataclasses import dataclass

import numpy as np
from scipy.special import expit

from tiefinder.model.evidence import Measures
from tiefinder.model.threads import in_threads, spans

MOST_STEPS, LEAST_GAIN = 30, 3e-4


@dataclass(frozen=True)
class Examples:
    measures: Measures
    tied: np.ndarray
    # The log of how much likelier a pair was to be sampled if tied than if not.
    offsets: np.ndarray
    weights: np.ndarray
    # Pairs that an analyst rejected, of which there is no doubt.
    certain: np.ndarray


def fit_logistic(
    design: np.ndarray,
    examples: Examples,
    penalty: np.ndarray,
    prior: np.ndarray,
    ceiling: float,
    start: np.ndarray,
) -> tuple[np.ndarray, float]:
    """The coefficients and their loss, by Fisher scoring. `design` is terms by examples, ones first."""
    tied, weights = examples.tied, examples.weights
    ceilings = np.where(examples.certain, 1, ceiling)
    offsets, bend = examples.offsets + np.log(ceilings), np.log(np.maximum(1 - ceilings, 1e-30))

    def assess(coefficients: np.ndarray) -> tuple[float, np.ndarray, np.ndarray]:
        odds = (coefficients.astype(np.float32) @ design).astype(float)
        in_sample = odds + offsets - _softplus(odds + bend)
        away = coefficients - prior
        loss = weights @ (_softplus(in_sample) - tied * in_sample) + away @ penalty @ away / 2
        return float(loss), expit(in_sample), expit(-odds - bend)

    coefficients = start.copy()
    loss, chances, slopes = assess(coefficients)
    for _ in range(MOST_STEPS):
        errors = (weights * slopes * (chances - tied)).astype(np.float32)
        curvature = _curvature(design, weights * (slopes**2 * chances * (1 - chances) + 1e-6))
        step = np.linalg.solve(curvature + penalty, design @ errors + penalty @ (coefficients - prior))
        for length in 0.5 ** np.arange(20):
            new_loss, chances, slopes = assess(coefficients - length * step)
            if new_loss <= loss:
                break
        coefficients -= length * step
        gain, loss = loss - new_loss, new_loss
        if gain < LEAST_GAIN * loss:
            break
    return coefficients, loss


def _softplus(values: np.ndarray) -> np.ndarray:
    return np.maximum(values, 0) + np.log1p(np.exp(-np.abs(values)))


def _curvature(design: np.ndarray, weights: np.ndarray) -> np.ndarray:
    roots = np.sqrt(weights).astype(np.float32)

    def part(span: slice) -> np.ndarray:
        scaled = design[:, span] * roots[span]
        return scaled @ scaled.T

    return np.sum(in_threads(part, spans(len(roots), 4000, 64)), axis=0, dtype=float)
