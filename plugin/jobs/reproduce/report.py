"""The report: Markdown, with each table also as CSV and each figure as PNG."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path

import pandas as pd
from matplotlib.figure import Figure

from tiefinder.owning.output_folder import OutputFolder
from tiefinder.owning.unmarked import REPRODUCTION

REPORT = "report.md"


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
    output = OutputFolder(folder, REPRODUCTION)
    texts = [_write_section(section, output) for section in sections]
    files = list(output.written.values())
    with output.writing(REPORT) as draft:
        draft.write_text("\n\n".join([introduction, *texts]) + "\n", encoding="utf-8")
    output.remove_earlier()
    return [output.written[REPORT], *files]


def _write_section(section: ReportSection, output: OutputFolder) -> str:
    """Write its table and figures, and return its Markdown."""
    with output.writing(name := _file_name(section.title, "csv")) as draft:
        section.table.to_csv(draft, index=False)
    table_file = output.written[name].name
    parts = [f"## {section.title}", section.method, _table(section.table), f"[{table_file}]({table_file})"]
    parts += section.notes
    for title, figure in section.figures.items():
        with output.writing(name := _file_name(title, "png")) as draft:
            figure.savefig(draft, format="png", dpi=110)
        parts.append(f"![{title}]({output.written[name].name})")
    return "\n\n".join(parts)


def _file_name(title: str, suffix: str) -> str:
    return "-".join(re.findall(r"[a-z0-9]+", title.lower())) + f".{suffix}"


def _table(table: pd.DataFrame) -> str:
    rows = [table.columns, ["---"] * table.shape[1], *table.itertuples(index=False)]
    return "\n".join(f"| {' | '.join(map(str, row))} |" for row in rows)
