"""The figures of one trial. Precision counts pairs, as an analyst checks pairs; recall counts facts."""

import numpy as np

from tiefinder.model.evaluation.result import CHANCE
from tiefinder.model.evaluation.trial import Trial, levels_of
from tiefinder.model.holdout import precision_at


def precision_and_recall(trial: Trial, method: str, depths: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Of the best `depths` leads among all unlinked pairs."""
    depths = np.minimum(depths, trial.open_pairs)
    if method == CHANCE:
        return np.full(len(depths), trial.ties / trial.open_pairs), depths / trial.open_pairs
    ranks = trial.ranks[method]
    best = np.argsort(ranks)[: np.isfinite(ranks).sum()]
    found = np.append(0, np.cumsum(trial.credit[best]))[np.minimum(depths, len(best))]
    return precision_at(depths, trial.right[best], trial.stands_for[best]), found / trial.credit.sum()


def auc(trial: Trial, method: str, chosen: np.ndarray | slice = slice(None)) -> float:
    if method == CHANCE:
        return 0.5
    weights = np.where(trial.right, trial.credit, trial.stands_for)
    return _area(trial.right[chosen], trial.levels[method][chosen], weights[chosen])


def area_under_roc(right: np.ndarray, scores: np.ndarray) -> float:
    return _area(right, levels_of(scores), np.ones(len(right)))


def _area(right: np.ndarray, levels: np.ndarray, weights: np.ndarray) -> float:
    """scikit-learn's would sort the same scores again for every row of every table."""
    if right.all() or not right.any():
        return np.nan
    hits, misses = np.bincount(levels, weights * right), np.bincount(levels, weights * ~right)
    return float(misses @ (np.cumsum(hits) - hits / 2) / hits.sum() / misses.sum())


def average_precision(trial: Trial, method: str) -> float:
    """The mean, over the facts, of the precision among all pairs that score at least as well."""
    if method == CHANCE:
        return trial.ties / trial.open_pairs
    levels = trial.levels[method]
    precision = np.cumsum(np.bincount(levels, trial.right)) / np.cumsum(np.bincount(levels, trial.stands_for))
    return float(np.average(precision[levels], weights=trial.credit))
