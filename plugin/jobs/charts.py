"""What the plots and files of `evaluate` and `reproduce` share."""

import re
from pathlib import Path

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.figure import Figure

from tiefinder.jobs.spreadsheets import write_csv
from tiefinder.owning.output_folder import OutputFolder

BLUE, RED, GREY, ORANGE = "#1f66ac", "#d6402b", "#a3a9b0", "#e39a22"


class ResultFolder(OutputFolder):
    """A table or figure is named for its title, and writing it gives the name that its file got."""

    def table(self, title: str, table: pd.DataFrame) -> str:
        with self.writing(name := _file_name(title, "csv")) as draft:
            write_csv(table, draft)
        return self.written[name].name

    def figure(self, title: str, figure: Figure) -> str:
        with self.writing(name := _file_name(title, "png")) as draft:
            figure.set_dpi(110)
            # `savefig` would draw it twice, the first time only to lay it out.
            FigureCanvasAgg(figure).print_png(draft)
        return self.written[name].name

    def finish(self, name: str, paragraphs: list[str]) -> list[Path]:
        """Write the text, remove an earlier run's files, and give this run's."""
        with self.writing(name) as draft:
            draft.write_text("\n\n".join(paragraphs) + "\n", encoding="utf-8")
        self.remove_earlier()
        return list(self.written.values())


def _file_name(title: str, suffix: str) -> str:
    return "-".join(re.findall(r"[a-z0-9]+", title.lower())) + f".{suffix}"


def canvas(title: str, how_to_read: str, width: float, height: float) -> tuple[Figure, Axes]:
    # A bare Figure draws with Agg, and leaves alone the pyplot state of whoever calls us.
    figure = Figure(figsize=(width, height), layout="constrained")
    figure.suptitle(title, fontweight="bold")
    axes = figure.subplots()
    axes.set_title(how_to_read, fontsize=9, color="#444444")
    return figure, axes


def bars(values: pd.DataFrame, title: str, how_to_read: str, spread: pd.DataFrame | None = None) -> Figure:
    """A group of bars from 0 to 1 for each row, one bar a column."""
    count = values.shape[1]
    figure, axes = canvas(title, how_to_read, 7.5, 1.5 + len(values) * (0.22 * count + 0.12))
    for place, (column, colour) in enumerate(zip(values, (BLUE, GREY, ORANGE), strict=False)):
        middles = np.arange(len(values)) + (place - (count - 1) / 2) * 0.8 / count
        whiskers = None if spread is None else spread[column]
        drawn = axes.barh(middles, values[column], 0.8 / count, xerr=whiskers, color=colour, label=column)
        axes.bar_label(drawn, fmt="%.3g", padding=3, fontsize=8)
    axes.set_yticks(range(len(values)), values.index)
    axes.set(xlim=(0, 1.1), ylim=(len(values) - 0.5, -0.5), xticks=np.linspace(0, 1, 6))
    figure.legend(loc="outside lower center", ncols=count, frameon=False)
    return figure
