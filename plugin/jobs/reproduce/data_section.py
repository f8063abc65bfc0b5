"""The data's counts, beside the papers'."""

import numpy as np
import pandas as pd

from tiefinder.jobs.reproduce import figures, published
from tiefinder.jobs.reproduce.report import ReportSection
from tiefinder.jobs.reproduce.study import Study
from tiefinder.model.papers.validation import Task

NO_WEST_BANK = "The real West Bank file could not be had, so tiefinder claims no result on it."
OTHER_FILE = (
    "The results here describe the file that was given. Doi's West Bank figures stand beside them for"
    " reference, and are comparable only if it is that data set: an invented file of its shape is not."
)
OTHER_COUNTS = (
    "The papers' positive counts add up to 917 and their percentages are shares of 917 (with those of contact"
    " and congregate swapped), so they do not describe the 851 rows. Doi's own confusion matrix has classes"
    " of 461 and 390, and his section 6 says 54% positive. We use the labels in the files."
)


def describe_data(study: Study) -> ReportSection:
    papers = published.PIT_COUNTS if study.is_pit else published.WEST_BANK_COUNTS
    ours, task = _counts(study), study.tasks[study.main]
    table = pd.DataFrame(
        [(name, ours[name], papers[name]) for name in papers], columns=["count", *study.compared]
    )
    notes = (
        [OTHER_COUNTS, *_repeats(task), NO_WEST_BANK] if study.is_pit else [f"{NO_WEST_BANK} {OTHER_FILE}"]
    )
    method = "The TerroristRel data." if study.is_pit else "Two agents are linked if they share a location."
    picture = {"Doi Figure 1 adjacency": figures.adjacency(task, study.main)}
    return ReportSection("Data", method, table, [*notes, *study.notes], picture)


def _counts(study: Study) -> dict[str, int]:
    return {
        "people": study.existence.size,
        "attributes": study.existence.attributes.shape[1],
        "rows": len(study.tasks[study.main].pairs),
        "linked pairs": int(study.existence.labels.sum()),
        "all pairs": len(study.existence.pairs),
        **{f"{name} rows": int(task.labels.sum()) for name, task in study.tasks.items()},
    }


def _repeats(task: Task) -> list[str]:
    _, pair = np.unique(np.sort(task.pairs, axis=1), axis=0, return_inverse=True)
    rows, positive = np.bincount(pair), np.bincount(pair, task.labels)
    if rows.max() == 1:
        return []
    return [
        f"{(rows > 1).sum()} pairs are listed in both directions, and {(positive % rows > 0).sum()} of them"
        " are colleagues one way only. Doi's experiments keep every row, and the matrix holds the mean of a"
        " pair's training rows. Asplund and Fedus's take each pair once, as colleagues if either row says so."
    ]
