"""Doi 2010: the rank, the 11 combinations of features, and the confusion matrix."""

from itertools import product

import numpy as np
import pandas as pd

from tiefinder.jobs.charts import bars
from tiefinder.jobs.reproduce import figures, published
from tiefinder.jobs.reproduce.doi_claims import FINAL_MODEL, Results, claims
from tiefinder.jobs.reproduce.report import ReportSection
from tiefinder.jobs.reproduce.study import Study
from tiefinder.model.papers.features import SVD_DOT, SVD_PT, TCON, TPT
from tiefinder.model.papers.validation import Outcome, cross_validate, doi_folds, errors_by_rank
from tiefinder.progress import track

# Every combination without both SVD sets, since SVD-pt holds all that SVD-dot does.
COMBINATIONS = [
    [name for name in choice if name]
    for choice in product(("", TCON), ("", TPT), ("", SVD_DOT, SVD_PT))
    if any(choice)
]
# The ranks that Doi's Figures 2 and 3 cover.
PIT_RANKS, WEST_BANK_RANKS = 20, 40


def run_doi(study: Study, seed: int) -> list[ReportSection]:
    task = study.tasks[study.main]
    errors = errors_by_rank(task, doi_folds(task, PIT_RANKS if study.is_pit else WEST_BANK_RANKS, seed))
    results = _all_models(study, int(errors.argmin()) + 1, seed)
    return [
        claims(study, errors, results),
        _rank_section(study, errors),
        _models_section(study, results),
        _confusion_section(study, results[study.main][FINAL_MODEL]),
    ]


def _all_models(study: Study, rank: int, seed: int) -> Results:
    results: Results = {name: {} for name in study.tasks}
    with track("Doi's models", len(study.tasks) * len(COMBINATIONS)) as advance:
        for name, task in study.tasks.items():
            folds = list(doi_folds(task, rank, seed))
            for sets in COMBINATIONS:
                outcomes = cross_validate(task, folds, sets, balanced=False)
                highest = max(one.accuracy for one in outcomes)
                best = [one for one in outcomes if one.accuracy == highest]
                results[name][" + ".join(sets)] = max(best, key=lambda one: one.auc)
                advance(1)
    return results


def _rank_section(study: Study, errors: np.ndarray) -> ReportSection:
    method = (
        "Links are +1 and known non-links -1. For each of 10 folds, every other entry is filled with its"
        " column's average, rows are centred, and the rank-k SVD predicts the held-out entries."
        f" The rank with the least mean absolute error (MAE) on the {study.main} task is used throughout."
    )
    note = (
        "Neither paper gives its folds. Where the error curve is flat near its least value, another seed"
        " moves the chosen rank as well as the error."
    )
    table = pd.DataFrame({"rank": np.arange(1, len(errors) + 1), "MAE": errors.round(4)})
    picture = {f"Doi Figure {2 if study.is_pit else 3} error by rank": figures.errors(errors, study.main)}
    return ReportSection("Doi: error by rank", method, table, [note], picture)


def _models_section(study: Study, results: Results) -> ReportSection:
    method = (
        "Tcon is the two people's attributes side by side and Tpt their products. SVD-dot is the low-rank"
        " prediction, and SVD-pt its terms. Each model is logistic regression on z-normalised features,"
        " at the C with the best accuracy over 10 stratified folds. The values of Doi's Figures 4 to 7 are"
        " not in his text, so none stands here."
    )
    note = (
        "As in the papers, k and C are chosen on the folds that are reported, which flatters every figure a"
        " little. `tiefinder evaluate` tunes inside the training data."
    )
    table = pd.DataFrame(
        (
            (task, model, outcome.cost, round(outcome.accuracy, 3), round(outcome.auc, 3))
            for task, models in results.items()
            for model, outcome in models.items()
        ),
        columns=["task", "features", "C", "accuracy", "AUC"],
    )
    return ReportSection(
        "Doi: accuracy and AUC of each model", method, table, [note], _model_figures(study, table)
    )


def _model_figures(study: Study, table: pd.DataFrame) -> dict[str, figures.Figure]:
    how_to_read = "Means over 10 folds. Longer is better."
    pictures = {}
    if study.is_pit:
        for number, measure in ((4, "accuracy"), (5, "AUC")):
            three = table.pivot(index="task", columns="features", values=measure)[
                [TCON, SVD_DOT, FINAL_MODEL]
            ]
            title = f"Three models on the four tasks: {measure}"
            pictures[f"Doi Figure {number} {measure} by task"] = bars(three, title, how_to_read)
    main = table[table["task"] == study.main].set_index("features")[["AUC", "accuracy"]]
    pictures[f"Doi Figure {6 if study.is_pit else 7} feature sets"] = bars(
        main.sort_values("AUC", ascending=False), f"The 11 feature sets: {study.main}", how_to_read
    )
    return pictures


def _confusion_section(study: Study, outcome: Outcome) -> ReportSection:
    table = pd.DataFrame({"actual": ["no", "no", "yes", "yes"], "predicted": ["no", "yes", "no", "yes"]})
    table["ours"] = outcome.confusion.ravel()
    notes = []
    if study.is_pit:
        table["paper, as printed"] = np.ravel(published.DOI_CONFUSION)
        table["paper, classes swapped"] = np.ravel(published.DOI_CONFUSION)[::-1]
        notes = [
            f"Doi's matrix has 390 positive rows and 461 negative, where the files have"
            f" {outcome.confusion[1].sum()} colleague rows and {outcome.confusion[0].sum()} others."
            " His two classes seem to be swapped, so it is shown both ways.",
            "The second matrix in Doi's section 8 needs the Profiles in Terror data of 2010, which could not"
            " be had. `tiefinder evaluate --against` does that analysis on any two snapshots.",
        ]
    picture = {"Doi confusion matrix": figures.confusion(outcome.confusion, study.main)}
    method = f"{FINAL_MODEL} on the {study.main} task, summed over the folds."
    return ReportSection("Doi: confusion matrix", method, table, notes, picture)
