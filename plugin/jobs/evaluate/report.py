"""An evaluation as files: a CSV for each table, a PNG for each plot, and the notes."""

from collections.abc import Collection
from pathlib import Path

from matplotlib import rc_context

from tiefinder.jobs.charts import ResultFolder
from tiefinder.jobs.evaluate.plots import plots
from tiefinder.model.evaluation import Evaluation
from tiefinder.owning.unmarked import EVALUATION


def write_evaluation(evaluation: Evaluation, folder: Path, loaded: Collection[Path] = ()) -> list[Path]:
    """They take the place of an earlier evaluation's files, but of none that is `loaded`."""
    output = ResultFolder(folder, EVALUATION, loaded)
    for title, table in evaluation.tables.items():
        output.table(title, table)
    # A kind's name is the user's text, and must not be read as a formula.
    with rc_context({"text.parse_math": False}):
        for title, figure in plots(evaluation).items():
            output.figure(title, figure)
    return output.finish("notes.txt", evaluation.notes)
