"""An evaluation as files: a CSV for each table, a PNG for each plot, and the notes."""

from collections.abc import Collection
from pathlib import Path

from matplotlib import rc_context

from tiefinder.jobs.evaluate.plots import plots
from tiefinder.jobs.spreadsheets import write_csv
from tiefinder.model.evaluation import Evaluation
from tiefinder.owning.output_folder import OutputFolder
from tiefinder.owning.unmarked import EVALUATION

NOTES = "notes.txt"


def write_evaluation(evaluation: Evaluation, folder: Path, loaded: Collection[Path] = ()) -> list[Path]:
    """They take the place of an earlier evaluation's files, but of none that is `loaded`."""
    output = OutputFolder(folder, EVALUATION, loaded)
    for title, table in evaluation.tables.items():
        with output.writing(_name(title, "csv")) as draft:
            write_csv(table, draft)
    # A kind's name is the user's text, and must not be read as a formula.
    with rc_context({"text.parse_math": False}):
        for title, figure in plots(evaluation).items():
            with output.writing(_name(title, "png")) as draft:
                figure.savefig(draft, format="png", dpi=110)
    with output.writing(NOTES) as draft:
        draft.write_text("\n\n".join(evaluation.notes) + "\n", encoding="utf-8")
    output.remove_earlier()
    return list(output.written.values())


def _name(title: str, suffix: str) -> str:
    return f"{title.lower().replace(' ', '-')}.{suffix}"
