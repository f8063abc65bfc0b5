"""Logistic regression on z-normalised features, at each of several costs.

It is scikit-learn's objective, solver and tolerance. But scikit-learn cannot centre sparse columns, and its
solver stops short on a column whose mean is many times its spread, as that of the row means is.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np
from scipy.optimize import minimize
from scipy.sparse import csr_array

from tiefinder.model.sparse.odds import softplus

# The papers' C: the cost of a training error, against the squared length of the weights.
COSTS = (0.001, 0.01, 0.1, 1.0, 10.0, 100.0)
# A column that varies less is constant but for rounding, which scaling would blow up into a feature.
LEAST_SPREAD = 1e-9
SOLVER = {"maxiter": 2000, "maxls": 50, "gtol": 1e-4, "ftol": 1e-14}


@dataclass(frozen=True)
class Normalised:
    """Features that are centred and scaled as they are multiplied, so that sparse ones stay sparse."""

    matrix: csr_array | np.ndarray
    means: np.ndarray
    # One over each column's spread, or 0 for a constant one.
    scales: np.ndarray

    @classmethod
    def of(cls, features: csr_array | np.ndarray) -> "Normalised":
        matrix, (count, width) = features.astype(float, copy=False), features.shape
        means = matrix.sum(axis=0) / count
        if isinstance(matrix, np.ndarray):
            spreads = matrix.std(axis=0)
        else:
            stored = np.bincount(matrix.indices, (matrix.data - means[matrix.indices]) ** 2, width)
            zeros = count - np.bincount(matrix.indices, minlength=width)
            spreads = np.sqrt((stored + zeros * means**2) / count)
        return cls(matrix, means, 1 / np.where(spreads > LEAST_SPREAD, spreads, np.inf))

    def times(self, coefficients: np.ndarray) -> np.ndarray:
        weights = coefficients * self.scales
        return self.matrix @ weights - self.means @ weights

    def against(self, errors: np.ndarray) -> np.ndarray:
        return (errors @ self.matrix - errors.sum() * self.means) * self.scales


def fit_costs(
    features: csr_array, labels: np.ndarray, costs: Sequence[float], *, balanced: bool
) -> tuple[np.ndarray, np.ndarray]:
    """Weights (columns by costs) and intercepts."""
    weights, intercepts = zip(
        *along_costs([Normalised.of(features)], labels, costs, balanced=balanced), strict=True
    )
    return np.column_stack(weights), np.array(intercepts)


def along_costs(
    blocks: Sequence[Normalised], labels: np.ndarray, costs: Sequence[float], *, balanced: bool
) -> Iterator[tuple[np.ndarray, float]]:
    """The weights and intercept at each cost, for the blocks' columns as they were before normalising.

    Each fit starts from the last. `balanced` weighs each positive by N_neg / N_pos.
    """
    worth = np.where(labels, (~labels).sum() / labels.sum() if balanced else 1.0, 1.0)
    shares, signs = worth / worth.sum(), np.where(labels, -1.0, 1.0)
    means, scales = np.hstack([each.means for each in blocks]), np.hstack([each.scales for each in blocks])
    # Only the columns that vary are solved for. The intercept comes last.
    varied, cuts = np.flatnonzero(scales), np.cumsum([len(each.means) for each in blocks])[:-1]

    def widened(fitted: np.ndarray) -> np.ndarray:
        coefficients = np.zeros(len(scales))
        coefficients[varied] = fitted[:-1]
        return coefficients

    def loss(fitted: np.ndarray, penalty: float) -> tuple[float, np.ndarray]:
        parts = map(Normalised.times, blocks, np.split(widened(fitted), cuts))
        wrong_odds = signs * sum(parts, fitted[-1])
        surprise = softplus(wrong_odds)
        errors, slopes = shares * signs * np.exp(wrong_odds - surprise), fitted[:-1]
        gradient = np.hstack([each.against(errors) for each in blocks])[varied] + penalty * slopes
        return shares @ surprise + penalty * (slopes @ slopes) / 2, np.append(gradient, errors.sum())

    fitted = np.append(np.zeros(len(varied)), np.log(worth[labels].sum() / worth[~labels].sum()))
    for cost in costs:
        fitted = minimize(loss, fitted, (1 / cost / worth.sum(),), "L-BFGS-B", jac=True, options=SOLVER).x
        weights = widened(fitted) * scales
        yield weights, float(fitted[-1] - weights @ means)
