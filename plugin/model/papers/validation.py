"""The papers' 10-fold stratified cross-validation, with a new SVD for each fold."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from scipy.sparse import csr_array
from scipy.sparse.csgraph import laplacian
from sklearn.metrics import roc_auc_score
from sklearn.model_selection import StratifiedKFold

from tiefinder.model.papers.features import LowRank, decompose, pair_features
from tiefinder.model.papers.imputation import both_ways, impute_hidden, impute_unlisted
from tiefinder.model.papers.regression import COSTS, fit_costs

FOLDS = 10


@dataclass(frozen=True)
class Task:
    """Pairs of people, each labelled True or False."""

    pairs: np.ndarray
    labels: np.ndarray
    # People by attributes, of 0 and 1.
    attributes: csr_array

    @property
    def size(self) -> int:
        return self.attributes.shape[0]

    def splits(self, seed: int) -> Iterator[tuple[np.ndarray, np.ndarray]]:
        return StratifiedKFold(FOLDS, shuffle=True, random_state=seed).split(self.pairs, self.labels)


@dataclass(frozen=True)
class Fold:
    train: np.ndarray
    test: np.ndarray
    # Made from the labels of `train` alone.
    low_rank: LowRank


@dataclass(frozen=True)
class Outcome:
    """One model at one cost, on the test pairs."""

    cost: float
    # For each fold, the labels and their log-odds.
    folds: list[tuple[np.ndarray, np.ndarray]]

    @cached_property
    def aucs(self) -> np.ndarray:
        return np.array([roc_auc_score(labels, log_odds) for labels, log_odds in self.folds])

    @cached_property
    def confusion(self) -> np.ndarray:
        """Summed over the folds: [actual, predicted], with False first."""
        labels, log_odds = map(np.concatenate, zip(*self.folds, strict=True))
        return np.bincount(2 * labels + (log_odds > 0), minlength=4).reshape(2, 2)

    @property
    def auc(self) -> float:
        return float(self.aucs.mean())

    @property
    def accuracy(self) -> float:
        return float(self.confusion.trace() / self.confusion.sum())

    def recall(self, label: bool) -> float:
        return float(self.confusion[int(label), int(label)] / self.confusion[int(label)].sum())

    @property
    def precision(self) -> float:
        claimed = self.confusion[:, 1].sum()
        return float(self.confusion[1, 1] / claimed) if claimed else float("nan")


def doi_folds(task: Task, rank: int, seed: int) -> Iterator[Fold]:
    for train, test in task.splits(seed):
        matrix = impute_unlisted(task.size, task.pairs[train], task.labels[train])
        yield Fold(train, test, decompose(matrix, rank, seed, centred=True))


def asplund_folds(task: Task, rank: int, seed: int, *, laplace: bool) -> Iterator[Fold]:
    for train, test in task.splits(seed):
        ties = both_ways(task.size, task.pairs[train], task.labels[train])
        unknown = both_ways(task.size, task.pairs[test], np.ones(len(test)))
        matrix = impute_hidden(csr_array(laplacian(ties)) if laplace else ties, unknown)
        yield Fold(train, test, decompose(matrix, rank, seed, centred=False))


def errors_by_rank(task: Task, folds: Iterable[Fold]) -> np.ndarray:
    """The mean absolute error of P against the test pairs' +1 and -1, for ranks 1, 2 and so on."""
    signs = np.where(task.labels, 1, -1)[:, None]
    errors = [
        np.abs(fold.low_rank.terms(task.pairs[fold.test]).cumsum(axis=1)[:, 1:] - signs[fold.test]).mean(
            axis=0
        )
        for fold in folds
    ]
    return np.mean(errors, axis=0)


def cross_validate(
    task: Task, folds: Iterable[Fold], sets: Sequence[str], *, balanced: bool, costs: Sequence[float] = COSTS
) -> list[Outcome]:
    """One outcome a cost."""
    outcomes = [Outcome(cost, []) for cost in costs]
    for fold in folds:
        features = pair_features(sets, task.pairs, fold.low_rank, task.attributes)
        weights, intercepts = fit_costs(
            features[fold.train], task.labels[fold.train], costs, balanced=balanced
        )
        for outcome, log_odds in zip(outcomes, (features[fold.test] @ weights + intercepts).T, strict=True):
            outcome.folds.append((task.labels[fold.test], log_odds))
    return outcomes
