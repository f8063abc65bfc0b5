"""Each result that Doi's text states, beside ours."""

import numpy as np
import pandas as pd

from tiefinder.jobs.reproduce import published
from tiefinder.jobs.reproduce.report import ReportSection
from tiefinder.jobs.reproduce.study import COLLEAGUE, SHARED_LOCATION, Study
from tiefinder.model.papers.features import SVD_DOT, SVD_PT, TCON, TPT
from tiefinder.model.papers.validation import Outcome

FINAL_MODEL = f"{TCON} + {SVD_PT}"

# By task, then by features.
Results = dict[str, dict[str, Outcome]]
# What is measured, our result, and the paper's.
Claim = tuple[str, str, str]


def claims(study: Study, errors: np.ndarray, results: Results) -> ReportSection:
    rank = published.PIT_RANK if study.is_pit else published.WEST_BANK_RANK
    axis = published.PIT_ERROR_AXIS if study.is_pit else published.WEST_BANK_ERROR_AXIS
    rows = [
        ("rank with the least MAE", str(errors.argmin() + 1), str(rank)),
        ("MAE, least to greatest", f"{errors.min():.3f} to {errors.max():.3f}", f"on an axis from {axis}"),
        *(_on_pit(results) if study.is_pit else _on_shared_locations(study, results[SHARED_LOCATION])),
    ]
    method = "What the text says" + ("." if study.is_pit else " of the West Bank data, beside this file's.")
    spread = results[study.main][FINAL_MODEL].aucs.std()
    notes = [
        f"The AUC of {FINAL_MODEL} has a standard deviation of {spread:.3f} over our folds, and Doi's folds"
        " are not known. Models that are closer than that may change places.",
        "The relational Markov network that Doi compares with is from an earlier paper, and is not run here.",
    ]
    table = pd.DataFrame(rows, columns=["figure", *study.compared])
    return ReportSection("Doi: stated results", method, table, notes if study.is_pit else notes[:1])


def _on_pit(results: Results) -> list[Claim]:
    colleague, final = results[COLLEAGUE], results[COLLEAGUE][FINAL_MODEL]
    family = {model: results["family"][model] for model in (TCON, SVD_DOT, FINAL_MODEL)}
    dot_wins = [
        task for task, models in results.items() if models[SVD_DOT].accuracy > models[FINAL_MODEL].accuracy
    ]
    return [
        (f"colleague accuracy, {FINAL_MODEL}", f"{final.accuracy:.3f}", "0.919, from the confusion matrix"),
        (
            f"colleague accuracy, {SVD_DOT}",
            f"{colleague[SVD_DOT].accuracy:.3f}",
            "above the RMN, itself under 0.88",
        ),
        ("recall of colleagues", f"{final.recall(True):.2f}", "0.89 (0.95 with classes swapped)"),
        ("recall of the others", f"{final.recall(False):.2f}", "0.95 (0.89 with classes swapped)"),
        (
            f"tasks where {SVD_DOT} is more accurate than {FINAL_MODEL}",
            ", ".join(dot_wins) or "none",
            "congregate",
        ),
        ("family accuracy, three models", _span([one.accuracy for one in family.values()]), "nearly 0.99"),
        ("best family AUC of those three", _best(family), TCON),
        ("best colleague AUC", _best(colleague), f"{TPT} + {SVD_PT}"),
        ("colleague AUC, with SVD-pt", _aucs(colleague, SVD_PT), "the highest, in general"),
        ("colleague AUC, with SVD-dot", _aucs(colleague, SVD_DOT), "next"),
        ("colleague AUC, attributes only", _aucs(colleague, (TCON, TPT)), "the lowest"),
        (f"colleague AUC, {TPT} alone", f"{colleague[TPT].auc:.3f}", "little information"),
    ]


def _on_shared_locations(study: Study, models: dict[str, Outcome]) -> list[Claim]:
    return [
        ("share of pairs not linked", f"{1 - study.existence.labels.mean():.3f}", "0.977"),
        (
            "accuracy, all models",
            _span([one.accuracy for one in models.values()]),
            "slightly above that share",
        ),
        ("AUC, with SVD features", _aucs(models, (SVD_DOT, SVD_PT)), "much the higher"),
        ("AUC, attributes only", _aucs(models, (TCON, TPT)), "much the lower"),
    ]


def _best(models: dict[str, Outcome]) -> str:
    name = max(models, key=lambda name: models[name].auc)
    return f"{name} ({models[name].auc:.3f})"


def _aucs(models: dict[str, Outcome], last_set: str | tuple[str, ...]) -> str:
    return _span([outcome.auc for name, outcome in models.items() if name.endswith(last_set)])


def _span(values: list[float]) -> str:
    return f"{min(values):.3f} to {max(values):.3f}"
