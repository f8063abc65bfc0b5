"""Asplund and Fedus 2015: whether a link exists, and whether a link is between colleagues."""

from collections.abc import Collection, Mapping

import pandas as pd

from tiefinder.jobs.charts import bars
from tiefinder.jobs.reproduce import published
from tiefinder.jobs.reproduce.report import ReportSection
from tiefinder.jobs.reproduce.study import Study
from tiefinder.model.papers.features import TPT
from tiefinder.model.papers.validation import Outcome, Task, asplund_folds, cross_validate
from tiefinder.progress import track

# They do not give their rank. This is Doi's, whose work and data they build on.
RANK = published.PIT_RANK
LAPLACE = "Laplace "
# The models that they name as final.
EXISTENCE_MODEL, TYPE_MODEL = "SVD-dot + D-pt", "SVD-pt"

METHOD = (
    "In each of 10 stratified folds the held-out pairs are filled with their column's average and the SVD"
    " is made again. Positives weigh N_neg / N_pos, and C is the one with the best AUC."
    " D-pt is the product of the two people's attributes; sd is the standard deviation over the folds."
)
UNSTATED = (
    f"Asplund and Fedus give neither their rank nor their scaling. We take Doi's rank of {RANK} and his"
    " z-normalisation, so a gap between their AUC and ours cannot be traced further."
)
LAPLACIAN = (
    "The Laplace rows use L = D - A as the paper defines it, and need not match its figures: the strongest"
    " directions of L are those in which linked people differ most, so a training link and a held-out link"
    " look unlike, and the AUC can fall below chance. Without its diagonal L is -A, which would give the"
    " plain rows again. The paper does not say enough to tell what it did."
)
SWAPPED = (
    "Asplund and Fedus's text gives an AUC of 0.93 for existence and 0.87 for link type, while their"
    " Tables 1 and 2 give the same models 0.87 and 0.93. Table 3 here quotes the text."
)
THRESHOLD = (
    "C moves the balance of recall and precision more than it moves the AUC. So the final models are shown"
    " both at the C that we chose and at the paper's."
)


def run_asplund(study: Study, seed: int) -> list[ReportSection]:
    existence = _run("Existence of links", study.existence, published.EXISTENCE_AUCS, seed)
    method = f"Every pair is an example, in a matrix of 1 for a link and 0 for none. {METHOD}"
    if study.classification is None:
        method += " The paper did not use the West Bank data, so none of its figures stands here."
        final = pd.DataFrame({"ours": _measures(existence[EXISTENCE_MODEL])})
        return [
            _auc_section("Table 1, existence", method, existence, None, [UNSTATED, LAPLACIAN]),
            _final_section({"existence": final}, []),
        ]
    types = _run("Type of links", study.classification, published.CLASSIFICATION_AUCS, seed)
    types_method = "As above, but only linked pairs are examples, and the matrix has 1 for colleagues alone."
    finals = {
        "existence": _final(study.existence, EXISTENCE_MODEL, existence, published.EXISTENCE_FINAL, seed),
        "link type": _final(study.classification, TYPE_MODEL, types, published.CLASSIFICATION_FINAL, seed),
    }
    return [
        _auc_section("Table 1, existence", method, existence, published.EXISTENCE_AUCS, [UNSTATED]),
        _auc_section("Table 2, link type", types_method, types, published.CLASSIFICATION_AUCS, [LAPLACIAN]),
        _final_section(finals, [SWAPPED, THRESHOLD]),
    ]


def _run(doing: str, task: Task, models: Collection[str], seed: int) -> dict[str, Outcome]:
    folds = {laplace: list(asplund_folds(task, RANK, seed, laplace=laplace)) for laplace in (False, True)}
    results = {}
    with track(doing, len(models)) as advance:
        for model in models:
            outcomes = cross_validate(task, folds[model.startswith(LAPLACE)], _sets(model), balanced=True)
            results[model] = max(outcomes, key=lambda outcome: outcome.auc)
            advance(1)
    return results


def _sets(model: str) -> list[str]:
    return [TPT if name == "D-pt" else name for name in model.removeprefix(LAPLACE).split(" + ")]


def _auc_section(
    name: str,
    method: str,
    results: Mapping[str, Outcome],
    paper: Mapping[str, tuple[float, float]] | None,
    notes: list[str],
) -> ReportSection:
    rows = {model: (one.cost, round(one.auc, 3), round(one.aucs.std(), 3)) for model, one in results.items()}
    table = pd.DataFrame.from_dict(rows, orient="index", columns=["C", "our AUC", "our sd"])
    if paper:
        table = table.join(pd.DataFrame.from_dict(paper, orient="index", columns=["paper AUC", "paper sd"]))
    aucs = table.filter(like="AUC")
    spread = table.filter(like="sd").set_axis(aucs.columns, axis=1)
    title = f"Asplund and Fedus: {name}"
    picture = bars(aucs, title, "Chance is 0.5. Whiskers are one standard deviation.", spread)
    return ReportSection(title, method, table.reset_index(names="features"), notes, {title: picture})


def _final(
    task: Task, model: str, results: Mapping[str, Outcome], paper: Mapping[str, float], seed: int
) -> pd.DataFrame:
    folds = asplund_folds(task, RANK, seed, laplace=False)
    (at_their_cost,) = cross_validate(task, folds, _sets(model), balanced=True, costs=[paper["C"]])
    columns = {"ours": _measures(results[model]), "ours at their C": _measures(at_their_cost), "paper": paper}
    return pd.DataFrame(columns).dropna(subset="paper")


def _measures(outcome: Outcome) -> dict[str, float]:
    cells = ["true negatives", "false positives", "false negatives", "true positives"]
    measures = dict(zip(cells, outcome.confusion.ravel() / outcome.confusion.sum(), strict=True))
    measures |= {"recall": outcome.recall(True), "precision": outcome.precision, "accuracy": outcome.accuracy}
    measures |= {"AUC": outcome.auc, "C": outcome.cost}
    return {name: round(value, 3) for name, value in measures.items()}


def _final_section(finals: Mapping[str, pd.DataFrame], notes: list[str]) -> ReportSection:
    method = (
        f"The paper's final models are {EXISTENCE_MODEL} for existence and {TYPE_MODEL} for link type."
        " The cells of a confusion matrix are shares of all the task's pairs."
    )
    table = pd.concat(finals).reset_index(names=["task", "figure"])
    return ReportSection("Asplund and Fedus: Table 3, final models", method, table, notes)
