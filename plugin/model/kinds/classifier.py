"""The model of a tie's kind that `score` uses, as a scikit-learn estimator."""

from typing import Any

import numpy as np
from scipy.sparse import csr_array
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.utils.validation import check_is_fitted, check_random_state

from tiefinder.model.kinds.features import labels_at
from tiefinder.model.kinds.inputs import labelled_ties
from tiefinder.model.kinds.model import KindModel
from tiefinder.model.network import Network, Target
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
        self.people_, self.kinds_, numbers, table, held = labelled_ties(pairs, labels, attributes)
        self.classes_ = np.arange(len(self.kinds_))

        def among(rows: np.ndarray) -> csr_array:
            return matrices.symmetric(numbers[rows], self.people_.size)

        # The model learns from ties that have a kind, so having none of them counts as a last kind.
        known = ~np.isnan(table).all(axis=1)
        columns = [*table.T, np.where(known, np.nansum(table, axis=1) == 0, np.nan)]
        yes, no = ([among(column == answer) for column in columns] for answer in (1, 0))
        ties = {str(number): each for number, each in enumerate(yes)}
        unknown = matrices.without(among(~known), among(known))
        network = Network([""] * self.people_.size, ties | {"unknown": unknown}, attributes=held)

        def label(pairs: np.ndarray) -> np.ndarray:
            return np.select([labels_at(yes, pairs) > 0, labels_at(no, pairs) > 0], [1, 0], np.nan)

        seed = check_random_state(self.random_state).randint(2**31 - 1)
        self.model_ = KindModel.fit(network, Target(tuple(ties)), seed, label)
        return self

    def predict_proba(self, pairs: Any) -> np.ndarray:
        """(m, kinds): the probability of each kind, given that the pair is tied."""
        check_is_fitted(self)
        return self.model_.chances(self.people_.numbered(pairs))[:, :-1]

    def predict(self, pairs: Any) -> np.ndarray:
        """(m, kinds): 1 for each kind that is likelier than not."""
        return (self.predict_proba(pairs) > 0.5).astype(int)
