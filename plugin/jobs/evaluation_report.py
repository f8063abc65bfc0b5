"""An evaluation as files: a CSV for each table, a PNG for each plot, and the notes."""

from pathlib import Path

from matplotlib import rc_context

from tiefinder.files import replacing
from tiefinder.jobs.evaluation_plots import plots
from tiefinder.jobs.exports.spreadsheets import write_csv
from tiefinder.model.evaluation import Evaluation
from tiefinder.model.evaluation.result import TITLES

NOTES = "notes.txt"


def write_evaluation(evaluation: Evaluation, folder: Path) -> list[Path]:
    """Files of an earlier evaluation are replaced or removed, so that the folder never mixes two."""
    written = [*_write_tables(evaluation, folder), *_write_plots(evaluation, folder), folder / NOTES]
    with replacing(folder / NOTES) as draft:
        draft.write_text("\n\n".join(evaluation.notes) + "\n", encoding="utf-8")
    for stale in {_path(folder, title, suffix) for title in TITLES for suffix in ("csv", "png")} - {*written}:
        stale.unlink(missing_ok=True)
    return written


def _write_tables(evaluation: Evaluation, folder: Path) -> list[Path]:
    paths = [_path(folder, title, "csv") for title in evaluation.tables]
    for path, table in zip(paths, evaluation.tables.values(), strict=True):
        with replacing(path) as draft:
            write_csv(table, draft)
    return paths


def _write_plots(evaluation: Evaluation, folder: Path) -> list[Path]:
    # A kind's name is the user's text, and must not be read as a formula.
    with rc_context({"text.parse_math": False}):
        figures = {_path(folder, title, "png"): figure for title, figure in plots(evaluation).items()}
        for path, figure in figures.items():
            with replacing(path) as draft:
                figure.savefig(draft, format="png", dpi=110)
    return list(figures)


def _path(folder: Path, title: str, suffix: str) -> Path:
    return folder / f"{title.lower().replace(' ', '-')}.{suffix}"
