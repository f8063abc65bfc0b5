"""The figures of one trial. Precision counts pairs, as an analyst checks pairs; recall counts facts."""

import numpy as np
from sklearn.metrics import roc_auc_score

from tiefinder.model.evaluation.result import CHANCE
from tiefinder.model.evaluation.trial import Trial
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
    return area_under_roc(trial.right[chosen], trial.scores[method][chosen], weights[chosen])


def area_under_roc(right: np.ndarray, scores: np.ndarray, weights: np.ndarray | None = None) -> float:
    if right.all() or not right.any():
        return np.nan
    return float(roc_auc_score(right, scores, sample_weight=weights))


def average_precision(trial: Trial, method: str) -> float:
    """The mean, over the facts, of the precision among all pairs that score at least as well."""
    if method == CHANCE:
        return trial.ties / trial.open_pairs
    levels = np.unique(-trial.scores[method], return_inverse=True)[1]
    precision = np.cumsum(np.bincount(levels, trial.right)) / np.cumsum(np.bincount(levels, trial.stands_for))
    return float(np.average(precision[levels], weights=trial.credit))
