"""One logistic regression for each kind, since a tie can be of several kinds at once."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from threadpoolctl import threadpool_limits

from tiefinder.model.kinds.features import KindEvidence, KindMeasures
from tiefinder.model.sparse.odds import expit
from tiefinder.model.sparse.threads import spans

# On standardised measures. It is fixed, so it decides much for few ties and little for many.
PENALTY = 15.0
# A kind is judged by its own measures and by those of this many of the commonest, however many there are.
RIVALS = 4
PAIRS_AT_ONCE = 25_000


class Lesson(NamedTuple):
    """Ties measured while their kinds were hidden. Labels are pairs by kinds: 1, 0 or NaN."""

    measures: KindMeasures
    labels: np.ndarray
    weights: np.ndarray


@dataclass(frozen=True)
class KindRegression:
    rivals: np.ndarray
    # Kinds by terms, the intercept first.
    coefficients: np.ndarray

    @classmethod
    def fit(cls, lessons: Iterable[Lesson]) -> "KindRegression":
        parts, labels, weights = zip(*lessons, strict=True)
        measures = KindMeasures(*(np.concatenate(part, axis=-1) for part in zip(*parts, strict=True)))
        truths, worth = np.concatenate(labels).T, np.concatenate(weights)
        rivals = np.argsort(-np.nansum(truths, axis=1), kind="stable")[:RIVALS]
        # The last digits of a BLAS result depend on how many threads shared the work.
        with threadpool_limits(1, "blas"):
            fits = [_fit_kind(_terms(measures, at, rivals), truth, worth) for at, truth in enumerate(truths)]
        return cls(rivals, np.array(fits))

    def chances(self, evidence: KindEvidence, pairs: np.ndarray) -> np.ndarray:
        odds = np.empty((len(pairs), len(self.coefficients)))
        for span in spans(len(pairs), PAIRS_AT_ONCE, len(pairs) + 1):
            measures = evidence.measure(pairs[span])
            for kind, row in enumerate(self.coefficients):
                odds[span, kind] = row[0] + np.einsum("t,tp->p", row[1:], _terms(measures, kind, self.rivals))
        return expit(odds)


def _terms(measures: KindMeasures, kind: int, rivals: np.ndarray) -> np.ndarray:
    others = [rival for rival in rivals if rival != kind][: len(rivals) - 1]
    return np.concatenate([*measures.by_kind[[kind, *others]], measures.general])


def _fit_kind(terms: np.ndarray, truth: np.ndarray, weights: np.ndarray) -> np.ndarray:
    # Slow to import, and needed neither to use a saved model nor where there is one kind.
    from sklearn.linear_model import LogisticRegression

    known = ~np.isnan(truth)
    rows, truth = terms.T[known].astype(float), truth[known]
    if len(np.unique(truth)) < 2:
        return np.append(np.log((truth.sum() + 0.5) / (len(truth) - truth.sum() + 0.5)), np.zeros(len(terms)))
    # The floor keeps a measure that hardly varies from being blown up into a strong one.
    means, spreads = rows.mean(axis=0), np.maximum(rows.std(axis=0), 0.03)
    fitted = LogisticRegression(C=1 / PENALTY, solver="newton-cholesky")
    fitted.fit((rows - means) / spreads, truth, weights[known])
    slopes = fitted.coef_[0] / spreads
    return np.append(fitted.intercept_ - slopes @ means, slopes)
