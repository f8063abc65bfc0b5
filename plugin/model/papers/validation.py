"""The papers' 10-fold stratified cross-validation, with a new SVD for each fold."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np
from scipy.sparse import csr_array
from scipy.stats import rankdata
from sklearn.model_selection import StratifiedKFold

from tiefinder.model.papers.features import LowRank, decompose, pair_features
from tiefinder.model.papers.imputation import both_ways, impute_hidden, impute_unlisted, laplacian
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
    # One a fold.
    aucs: np.ndarray
    # Summed over the folds: [actual, predicted], with False first.
    confusion: np.ndarray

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


def doi_folds(task: Task, rank: int, seed: int) -> list[Fold]:
    def factorise(train: np.ndarray, _test: np.ndarray) -> LowRank:
        matrix = impute_unlisted(task.size, task.pairs[train], task.labels[train])
        return decompose(matrix, rank, seed, centred=True)

    return _folds(task, seed, factorise)


def asplund_folds(task: Task, rank: int, seed: int, *, laplace: bool) -> list[Fold]:
    def factorise(train: np.ndarray, test: np.ndarray) -> LowRank:
        ties = both_ways(task.size, task.pairs[train], task.labels[train])
        unknown = both_ways(task.size, task.pairs[test], np.ones(len(test)))
        matrix = impute_hidden(laplacian(ties) if laplace else ties, unknown)
        return decompose(matrix, rank, seed, centred=False)

    return _folds(task, seed, factorise)


def _folds(task: Task, seed: int, factorise: Callable[[np.ndarray, np.ndarray], LowRank]) -> list[Fold]:
    splits = StratifiedKFold(FOLDS, shuffle=True, random_state=seed).split(task.pairs, task.labels)
    return [Fold(train, test, factorise(train, test)) for train, test in splits]


def errors_by_rank(task: Task, folds: Sequence[Fold]) -> np.ndarray:
    """The mean absolute error of P against the test pairs' +1 and -1, for ranks 1, 2 and so on."""
    signs = np.where(task.labels, 1, -1)[:, None]
    predictions = [fold.low_rank.terms(task.pairs[fold.test]).cumsum(axis=1)[:, 1:] for fold in folds]
    errors = [np.abs(p - signs[fold.test]).mean(axis=0) for p, fold in zip(predictions, folds, strict=True)]
    return np.mean(errors, axis=0)


def cross_validate(
    task: Task, folds: Sequence[Fold], sets: Sequence[str], *, balanced: bool, costs: Sequence[float] = COSTS
) -> list[Outcome]:
    """One outcome a cost."""
    aucs, confusions = [], []
    for fold in folds:
        features = pair_features(sets, task.pairs, fold.low_rank, task.attributes)
        weights, intercepts = fit_costs(
            features[fold.train], task.labels[fold.train], costs, balanced=balanced
        )
        log_odds, actual = features[fold.test] @ weights + intercepts, task.labels[fold.test]
        aucs.append(areas_under_curve(actual, log_odds))
        confusions.append([np.bincount(2 * actual + (column > 0), minlength=4) for column in log_odds.T])
    by_cost = zip(costs, np.transpose(aucs), np.sum(confusions, axis=0).reshape(-1, 2, 2), strict=True)
    return [Outcome(*outcome) for outcome in by_cost]


def areas_under_curve(labels: np.ndarray, scores: np.ndarray) -> np.ndarray:
    """The AUC of each column of scores, from the Mann-Whitney statistic."""
    positives = labels.sum()
    return (rankdata(scores, axis=0)[labels].mean(axis=0) - (positives + 1) / 2) / (len(labels) - positives)
