"""The report: Markdown, with each table also as CSV and each figure as PNG."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path

import pandas as pd
from matplotlib.figure import Figure

from tiefinder.jobs.charts import ResultFolder
from tiefinder.owning.unmarked import REPRODUCTION


@dataclass(frozen=True)
class ReportSection:
    title: str
    # What was done, and how to read the table.
    method: str
    table: pd.DataFrame
    # Where the data or the result differs from the paper, and why.
    notes: list[str] = field(default_factory=list)
    # By what they show, which also names their files.
    figures: dict[str, Figure] = field(default_factory=dict)


def write_report(introduction: str, sections: Sequence[ReportSection], folder: Path) -> list[Path]:
    """Return the files, the report first. It is written last, so all that it links to is there."""
    output, parts = ResultFolder(folder, REPRODUCTION), [introduction]
    for section in sections:
        name = output.table(section.title, section.table)
        parts += [f"## {section.title}", section.method, _table(section.table), f"[{name}]({name})"]
        parts += section.notes
        parts += [f"![{title}]({output.figure(title, figure)})" for title, figure in section.figures.items()]
    *files, report = output.finish("report.md", parts)
    return [report, *files]


def _table(table: pd.DataFrame) -> str:
    rows = [table.columns, ["---"] * table.shape[1], *table.itertuples(index=False)]
    return "\n".join(f"| {' | '.join(map(str, row))} |" for row in rows)
