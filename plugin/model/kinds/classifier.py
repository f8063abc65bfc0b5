"""The model of a tie's kind as a scikit-learn estimator."""

from collections.abc import Iterator
from typing import Any

import numpy as np
from scipy.sparse import csr_array
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.utils.validation import check_is_fitted, check_random_state

from tiefinder.model.kinds.features import KindEvidence
from tiefinder.model.kinds.inputs import LabelledTies, labelled_ties
from tiefinder.model.kinds.regression import WANTED_TIES, KindRegression, Lesson, folds_to_hide
from tiefinder.model.sparse import matrices


class KindClassifier(ClassifierMixin, BaseEstimator):
    """Tells the kinds of ties from the kinds of the ties around them. A tie can be of several, or none.

    After `fit`: `kinds_` names the columns of every result, `classes_` numbers them, and `people_` holds
    the people.
    """

    def __init__(self, random_state: int | np.random.RandomState | None = 0) -> None:
        self.random_state = random_state

    def fit(self, pairs: Any, labels: Any = None, attributes: Any = None) -> "KindClassifier":
        """Learn from the ties whose kinds are known; the others are evidence.

        pairs: (m, 2) people, by number or name. Or a networkx graph without `labels`, whose edges have
            a `kind`: a name, a list of names, or none where it is unknown.
        labels: (m, kinds) of 1, 0, or NaN for unknown. A DataFrame's columns name the kinds.
        attributes: people by attributes, as counts or 0 and 1. Every column given is used.
        """
        ties = labelled_ties(pairs, labels, attributes)
        rng = np.random.default_rng(check_random_state(self.random_state).randint(2**31 - 1))
        self.regression_ = KindRegression.fit(_lessons(ties, rng))
        self.evidence_ = _evidence(ties, ties.known)
        self.people_, self.kinds_, self.classes_ = ties.people, ties.kinds, np.arange(len(ties.kinds))
        return self

    def predict_proba(self, pairs: Any) -> np.ndarray:
        """(m, kinds): the probability of each kind, given that the pair is tied."""
        check_is_fitted(self)
        return self.regression_.chances(self.evidence_, self.people_.numbered(pairs))

    def predict(self, pairs: Any) -> np.ndarray:
        """(m, kinds): 1 for each kind that is likelier than not."""
        return (self.predict_proba(pairs) > 0.5).astype(int)


def _lessons(ties: LabelledTies, rng: np.random.Generator) -> Iterator[Lesson]:
    """A pair that is listed twice is hidden as one, or each listing would give the other away."""
    keys = matrices.pair_keys(ties.pairs)
    distinct = np.unique(keys[ties.known])
    for fold in folds_to_hide(len(distinct), rng):
        hidden = np.isin(keys, distinct[fold[:WANTED_TIES]])
        measures = _evidence(ties, ties.known & ~hidden).measure(ties.pairs[hidden])
        yield Lesson(measures, ties.labels[hidden], np.ones(hidden.sum()))


def _evidence(ties: LabelledTies, shown: np.ndarray) -> KindEvidence:
    def among(rows: np.ndarray | slice) -> csr_array:
        return matrices.symmetric(ties.pairs[rows], ties.people.size)

    by_kind = [among(shown & (column == 1)) for column in ties.labels.T]
    return KindEvidence.of(by_kind, among(shown), among(slice(None)), ties.attributes)
