"""The tables that sum up the trials. A spread is the standard deviation over them."""

from collections.abc import Sequence

import numpy as np
import pandas as pd

from tiefinder.model.evaluation import result
from tiefinder.model.evaluation.metrics import auc, average_precision, precision_and_recall
from tiefinder.model.evaluation.result import ALLOCATION, CHANCE, TIEFINDER
from tiefinder.model.evaluation.trial import Trial
from tiefinder.model.holdout import DEPTHS, score_bands

SCORE_EDGES = (0, 0.01, 0.05, 0.1, 0.2, 0.4, 0.6, 0.8, 1)
TIE_BANDS = {
    "0": (0, 0),
    "1": (1, 1),
    "2 to 4": (2, 4),
    "5 to 9": (5, 9),
    "10 to 29": (10, 29),
    "30 or more": (30, np.inf),
}


def summary_tables(trials: Sequence[Trial]) -> tuple[dict[str, pd.DataFrame], pd.DataFrame]:
    """The tables, and the curves. A trial with no tie within reach is counted, but has no figures."""
    tested = [trial for trial in trials if trial.ties]
    if not tested:
        return {result.REACH: _reach(trials)}, pd.DataFrame()
    depths = [np.array([*DEPTHS.values(), trial.ties]) for trial in tested]
    deepest = min(max(200, 1.5 * tested[0].ties), tested[0].open_pairs)
    steps = np.unique(np.geomspace(min(5, deepest), deepest, 40).round().astype(int))
    tables = {
        result.HEADLINE: _at_depths(tested, [*DEPTHS, "N"], depths),
        result.REACH: _reach(trials),
        result.RANKING: _ranking(tested),
        result.CALIBRATION: _calibration(tested),
        result.BY_KIND: _by_kind(tested),
        result.BY_TIES: _by_ties(tested),
    }
    return tables, _at_depths(tested, steps.tolist(), [steps] * len(tested))


def _methods(trials: Sequence[Trial]) -> list[str]:
    return [*(name for name in trials[0].scores if all(name in trial.scores for trial in trials)), CHANCE]


def _at_depths(trials: Sequence[Trial], labels: Sequence[object], depths: list[np.ndarray]) -> pd.DataFrame:
    rows = [
        {"leads": label, "method": method, "precision": precision, "recall": recall}
        for trial, each in zip(trials, depths, strict=True)
        for method in _methods(trials)
        for label, precision, recall in zip(labels, *precision_and_recall(trial, method, each), strict=True)
    ]
    rows.sort(key=lambda row: labels.index(row["leads"]))
    return _with_spread(rows, ["leads", "method"], len(trials))


def _ranking(trials: Sequence[Trial]) -> pd.DataFrame:
    rows = [
        {"method": method, "AUC": auc(trial, method), "average precision": average_precision(trial, method)}
        for trial in trials
        for method in _methods(trials)
    ]
    return _with_spread(rows, ["method"], len(trials))


def _with_spread(rows: list[dict], keys: list[str], trials: int) -> pd.DataFrame:
    table = pd.DataFrame(rows).groupby(keys, sort=False).agg(["mean", "std"] if trials > 1 else ["mean"])
    table.columns = [name if figure == "mean" else f"{name} spread" for name, figure in table.columns]
    return table.reset_index()


def _reach(trials: Sequence[Trial]) -> pd.DataFrame:
    rows = [
        (fold, len(trial.reached), len(trial.reached) - trial.ties, trial.ties, trial.open_pairs)
        for fold, trial in enumerate(trials, 1)
    ]
    return pd.DataFrame(rows, columns=["fold", "ties to find", "out of reach", "N", "unlinked pairs"])


def _calibration(trials: Sequence[Trial]) -> pd.DataFrame:
    judged = np.hstack([(trial.scores[TIEFINDER], trial.right, trial.stands_for) for trial in trials])
    rows = [
        (f"{low} to {high}", round(pairs), round(right), promised / pairs, right / pairs)
        for low, high, pairs, right, promised in score_bands(SCORE_EDGES, *judged)
        if pairs
    ]
    return pd.DataFrame(rows[::-1], columns=["score", "pairs", "right", "mean score", "share right"])


def _by_kind(trials: Sequence[Trial]) -> pd.DataFrame:
    rows = []
    for kind in trials[0].kinds:
        # The ties of this kind, against all pairs that are no tie.
        chosen = [np.append(trial.kinds[kind], ~trial.right[trial.ties :]) for trial in trials]
        named = np.concatenate([trial.named_right[trial.kinds[kind]] for trial in trials])
        naming = {"kind named right": pd.Series(named).mean()} if len(trials[0].kinds) > 1 else {}
        rows.append({"kind": kind} | _part(trials, chosen) | naming)
    return pd.DataFrame(rows)


def _by_ties(trials: Sequence[Trial]) -> pd.DataFrame:
    rows = []
    for band, (low, high) in TIE_BANDS.items():
        chosen = [(low <= trial.fewest_ties) & (trial.fewest_ties <= high) for trial in trials]
        leads = np.concatenate(
            [
                trial.right[each & (trial.ranks[TIEFINDER] <= trial.ties)]
                for trial, each in zip(trials, chosen, strict=True)
            ]
        )
        precision = {"leads": len(leads), "precision": pd.Series(leads).mean()}
        rows.append({"ties of the less connected": band} | _part(trials, chosen) | precision)
    table = pd.DataFrame(rows)
    return table[(table["ties"] > 0) | (table["leads"] > 0)].reset_index(drop=True)


def _part(trials: Sequence[Trial], chosen: list[np.ndarray]) -> dict[str, object]:
    """For some of the pairs, over all trials: their ties, and how many of those the best N leads found."""
    parts = list(zip(trials, chosen, strict=True))
    to_find = sum(trial.credit[each].sum() for trial, each in parts)

    def recall(method: str) -> float:
        found = sum(trial.credit[each & (trial.ranks[method] <= trial.ties)].sum() for trial, each in parts)
        return found / to_find if to_find else np.nan

    return {
        "ties": sum(int(trial.right[each].sum()) for trial, each in parts),
        "recall": recall(TIEFINDER),
        f"recall of {ALLOCATION}": recall(ALLOCATION),
        "AUC": pd.Series([auc(trial, TIEFINDER, each) for trial, each in parts]).mean(),
    }
