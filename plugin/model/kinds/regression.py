"""One logistic regression for each kind, since a tie can be of several kinds at once."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from scipy.special import expit, logit
from threadpoolctl import threadpool_limits

from tiefinder.model.kinds.features import KindEvidence, KindMeasures
from tiefinder.model.sparse.threads import spans
from tiefinder.model.training.logistic import Dense, Examples, fit_logistic

FOLDS = 10
# Folds are hidden in turn until about this many ties have been described.
WANTED_TIES = 20_000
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
            fits = [
                _fit_kind(_terms(measures, kind, rivals), truth, worth) for kind, truth in enumerate(truths)
            ]
        return cls(rivals, np.array(fits))

    def chances(self, evidence: KindEvidence, pairs: np.ndarray) -> np.ndarray:
        """Pairs by kinds: the chance of each kind, given that the two are tied."""
        odds = np.empty((len(pairs), len(self.coefficients)))
        for span in spans(len(pairs), PAIRS_AT_ONCE, len(pairs) + 1):
            measures = evidence.measure(pairs[span])
            for kind, row in enumerate(self.coefficients):
                odds[span, kind] = row[0] + np.einsum("t,tp->p", row[1:], _terms(measures, kind, self.rivals))
        return expit(odds)


def folds_to_hide(count: int, rng: np.random.Generator) -> list[np.ndarray]:
    """Random folds of range(count): all of them if it is small, and one if it is large."""
    folds = np.array_split(rng.permutation(count), min(FOLDS, count))
    return folds[: -(-WANTED_TIES // len(folds[0]))]


def _terms(measures: KindMeasures, kind: int, rivals: np.ndarray) -> np.ndarray:
    others = [rival for rival in rivals if rival != kind][: len(rivals) - 1]
    return np.concatenate([*measures.by_kind[[kind, *others]], measures.general])


def _fit_kind(terms: np.ndarray, truth: np.ndarray, weights: np.ndarray) -> np.ndarray:
    known = ~np.isnan(truth)
    terms, truth, weights = terms[:, known], truth[known], weights[known]
    by_share = np.append(logit((truth.sum() + 0.5) / (len(truth) + 1)), np.zeros(len(terms)))
    if len(np.unique(truth)) < 2:
        return by_share
    # The floor keeps a measure that hardly varies from being blown up into a strong one.
    means, spreads = terms.mean(axis=1), np.maximum(terms.std(axis=1), 0.03)
    design = np.vstack([np.ones(len(truth), np.float32), (terms - means[:, None]) / spreads[:, None]])
    penalty = np.diag([1e-4] + [PENALTY] * len(terms))
    examples = Examples({}, truth > 0, np.zeros(len(truth)), weights, certain=truth == 0)
    fitted, _ = fit_logistic(
        Dense(design), examples, penalty, np.zeros(len(design)), ceiling=1, start=by_share
    )
    slopes = fitted[1:] / spreads
    return np.append(fitted[0] - slopes @ means, slopes)
