"""Logistic regression on z-normalised sparse features, at each of several costs."""

from collections.abc import Sequence

import numpy as np
from scipy.sparse import csr_array, diags_array
from sklearn.linear_model import LogisticRegression
from sklearn.utils.sparsefuncs import mean_variance_axis

# The papers' C: the cost of a training error, against the squared length of the weights.
COSTS = (0.001, 0.01, 0.1, 1.0, 10.0, 100.0)
# A column that varies less is constant but for rounding, which scaling would blow up into a feature.
LEAST_SPREAD = 1e-9


def fit_costs(
    features: csr_array, labels: np.ndarray, costs: Sequence[float], *, balanced: bool
) -> tuple[np.ndarray, np.ndarray]:
    """Weights (columns by costs) and intercepts, both for the features as given.

    Columns are scaled but not centred. The intercept has no penalty, so it takes up the means, and the
    fit is that of z-normalised features while the matrix stays sparse. `balanced` weighs each positive
    by N_neg / N_pos.
    """
    spread = np.sqrt(mean_variance_axis(features, axis=0)[1])
    varying = np.flatnonzero(spread > LEAST_SPREAD)
    positive = (~labels).sum() / labels.sum() if balanced else 1.0
    weights = np.zeros((features.shape[1], len(costs)))
    intercepts = np.full(len(costs), np.log(positive * labels.sum() / (~labels).sum()))
    if len(varying) == 0:
        return weights, intercepts
    scaled = features[:, varying] @ diags_array(1 / spread[varying])
    model = LogisticRegression(class_weight={False: 1.0, True: positive}, warm_start=True, max_iter=2000)
    for place, cost in enumerate(costs):
        model.set_params(C=cost).fit(scaled, labels)
        weights[varying, place] = model.coef_[0] / spread[varying]
        intercepts[place] = model.intercept_[0]
    return weights, intercepts
