"""The report: Markdown, with each table also as CSV and each figure as PNG."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path

import pandas as pd
from matplotlib.figure import Figure

from tiefinder.files import replacing

REPORT = "report.md"


@dataclass(frozen=True)
class Section:
    title: str
    # What was done, and how to read the table.
    method: str
    table: pd.DataFrame
    # Where the data or the result differs from the paper, and why.
    notes: list[str] = field(default_factory=list)
    # By what they show, which also names their files.
    figures: dict[str, Figure] = field(default_factory=dict)


def write_report(introduction: str, sections: Sequence[Section], folder: Path) -> list[Path]:
    """Return the files, the report first. It is written last, so all that it links to is there."""
    files = [path for section in sections for path in _write_section(section, folder)]
    with replacing(folder / REPORT) as draft:
        draft.write_text("\n\n".join([introduction, *map(_markdown, sections)]) + "\n", encoding="utf-8")
    return [folder / REPORT, *files]


def _write_section(section: Section, folder: Path) -> list[Path]:
    files = [folder / _file_name(section.title, "csv")]
    with replacing(files[0]) as draft:
        section.table.to_csv(draft, index=False)
    for name, figure in section.figures.items():
        files.append(folder / _file_name(name, "png"))
        with replacing(files[-1]) as draft:
            figure.savefig(draft, format="png", dpi=110)
    return files


def _file_name(title: str, suffix: str) -> str:
    return "-".join(re.findall(r"[a-z0-9]+", title.lower())) + f".{suffix}"


def _markdown(section: Section) -> str:
    table_file = _file_name(section.title, "csv")
    parts = [f"## {section.title}", section.method, _table(section.table), f"[{table_file}]({table_file})"]
    pictures = [f"![{name}]({_file_name(name, 'png')})" for name in section.figures]
    return "\n\n".join([*parts, *section.notes, *pictures])


def _table(table: pd.DataFrame) -> str:
    rows = [table.columns, ["---"] * table.shape[1], *table.itertuples(index=False)]
    return "\n".join(f"| {' | '.join(map(str, row))} |" for row in rows)
