"""Logistic regression on z-normalised features, at each of several costs."""

from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np
from scipy.sparse import csr_array, diags_array
from sklearn.linear_model import LogisticRegression
from sklearn.utils.sparsefuncs import mean_variance_axis

# The papers' C: the cost of a training error, against the squared length of the weights.
COSTS = (0.001, 0.01, 0.1, 1.0, 10.0, 100.0)
# A column that varies less is constant but for rounding, which scaling would blow up into a feature.
LEAST_SPREAD = 1e-9
# Centring fills a sparse column, so only those whose mean is this many spreads are centred. They are a fifth
# full already, and left alone they would cost the solver several times the steps.
FAR_FROM_ZERO = 0.5


def fit_costs(
    features: csr_array, labels: np.ndarray, costs: Sequence[float], *, balanced: bool
) -> tuple[np.ndarray, np.ndarray]:
    """Weights (columns by costs) and intercepts."""
    weights, intercepts = zip(*along_costs(features, labels, costs, balanced=balanced), strict=True)
    return np.column_stack(weights), np.array(intercepts)


def along_costs(
    features: csr_array | np.ndarray, labels: np.ndarray, costs: Sequence[float], *, balanced: bool
) -> Iterator[tuple[np.ndarray, float]]:
    """The weights and intercept at each cost, for the features as given. Each fit starts from the last.

    The intercept has no penalty, so it takes up the means, and the fit is that of z-normalised features
    whichever columns are centred. `balanced` weighs each positive by N_neg / N_pos.
    """
    scaled, varying, centres, spread = _normalised(features)
    positive = (~labels).sum() / labels.sum() if balanced else 1.0
    model = LogisticRegression(warm_start=True, max_iter=2000)
    for cost in costs:
        weights, intercept = np.zeros(len(spread)), np.log(positive * labels.sum() / (~labels).sum())
        if len(varying):
            model.set_params(C=cost).fit(scaled, labels, np.where(labels, positive, 1.0))
            weights[varying], intercept = model.coef_[0] / spread[varying], model.intercept_[0]
        yield weights, float(intercept - weights @ centres)


def _normalised(features: csr_array | np.ndarray) -> tuple[Any, np.ndarray, np.ndarray, np.ndarray]:
    """The columns that vary, and their numbers. Then what was taken from every column, and its spread."""
    if isinstance(features, np.ndarray):
        centres, spread = features.mean(axis=0), features.std(axis=0)
        varying = np.flatnonzero(spread > LEAST_SPREAD)
        return (features - centres)[:, varying] / spread[varying], varying, centres, spread
    means, variances = mean_variance_axis(features, axis=0)
    spread = np.sqrt(variances)
    varying, centres = np.flatnonzero(spread > LEAST_SPREAD), means * (np.abs(means) > FAR_FROM_ZERO * spread)
    centred = features - csr_array(np.ones((features.shape[0], 1))) @ csr_array(centres[None])
    return centred[:, varying] @ diags_array(1 / spread[varying]), varying, centres, spread
