"""Logistic regression on z-normalised features, at each of several costs."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

import numpy as np
from scipy.sparse import csr_array, diags_array
from sklearn.linear_model import LogisticRegression
from sklearn.utils.sparsefuncs import mean_variance_axis

# The papers' C: the cost of a training error, against the squared length of the weights.
COSTS = (0.001, 0.01, 0.1, 1.0, 10.0, 100.0)
# A column that varies less is constant but for rounding, which scaling would blow up into a feature.
LEAST_SPREAD = 1e-9
# A word's column is centred after all if its mean is this many spreads. It is a fifth full already, and a
# few hundred like it would cost the solver several times the steps.
FAR_FROM_ZERO = 0.5


@dataclass(frozen=True)
class Normalised:
    # The columns that vary, and their numbers among the features.
    matrix: csr_array | np.ndarray
    columns: np.ndarray
    # For every feature: what was taken from it, and what it was divided by.
    centres: np.ndarray
    spreads: np.ndarray

    @classmethod
    def of(cls, features: csr_array | np.ndarray, words: np.ndarray | bool = False) -> "Normalised":
        """Columns are scaled. The intercept has no penalty, so it takes up the means, and the fit is that of
        z-normalised features while a sparse matrix stays sparse. `words` marks the columns of shared words.
        """
        if isinstance(features, np.ndarray):
            spreads = features.std(axis=0)
            columns = np.flatnonzero(spreads > LEAST_SPREAD)
            return cls(features[:, columns] / spreads[columns], columns, np.zeros(len(spreads)), spreads)
        means, variances = mean_variance_axis(features, axis=0)
        spreads = np.sqrt(variances)
        columns = np.flatnonzero(spreads > LEAST_SPREAD)
        centres = means * (words & (means > FAR_FROM_ZERO * spreads))
        centred = features - csr_array(np.ones((features.shape[0], 1))) @ csr_array(centres[None])
        return cls(centred[:, columns] @ diags_array(1 / spreads[columns]), columns, centres, spreads)

    def without(self, features: np.ndarray) -> "Normalised":
        kept = np.flatnonzero(~np.isin(self.columns, features))
        return replace(self, matrix=self.matrix[:, kept], columns=self.columns[kept])


def fit_costs(
    features: csr_array, labels: np.ndarray, costs: Sequence[float], *, balanced: bool
) -> tuple[np.ndarray, np.ndarray]:
    """Weights (columns by costs) and intercepts."""
    weights, intercepts = zip(
        *along_costs(Normalised.of(features), labels, costs, balanced=balanced), strict=True
    )
    return np.column_stack(weights), np.array(intercepts)


def along_costs(
    features: Normalised, labels: np.ndarray, costs: Sequence[float], *, balanced: bool
) -> Iterator[tuple[np.ndarray, float]]:
    """The weights and intercept at each cost, for the features as they were before they were normalised.

    Each fit starts from the last. `balanced` weighs each positive by N_neg / N_pos.
    """
    positive, columns = (~labels).sum() / labels.sum() if balanced else 1.0, features.columns
    model = LogisticRegression(warm_start=True, max_iter=2000)
    for cost in costs:
        weights = np.zeros(len(features.spreads))
        intercept = np.log(positive * labels.sum() / (~labels).sum())
        if len(columns):
            model.set_params(C=cost).fit(features.matrix, labels, np.where(labels, positive, 1.0))
            weights[columns], intercept = model.coef_[0] / features.spreads[columns], model.intercept_[0]
        yield weights, float(intercept - weights @ features.centres)
