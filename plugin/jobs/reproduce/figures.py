"""The papers' pictures, each with a line that says how to read it."""

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator

from tiefinder.model.papers.validation import Task

BLUE, RED, GREY, ORANGE = "#1f66ac", "#d6402b", "#a3a9b0", "#e39a22"


def _canvas(title: str, how_to_read: str, width: float, height: float) -> tuple[Figure, Axes]:
    # A bare Figure draws with Agg, and leaves alone the pyplot state of whoever calls us.
    figure = Figure(figsize=(width, height), layout="constrained")
    figure.suptitle(title, fontweight="bold")
    axes = figure.subplots()
    axes.set_title(how_to_read, fontsize=9, color="#444444")
    return figure, axes


def adjacency(task: Task, name: str) -> Figure:
    figure, axes = _canvas(
        f"The {name} matrix", "Blue is a link, red a known non-link, white unknown.", 6, 6.3
    )
    for label, colour in ((False, RED), (True, BLUE)):
        pairs = task.pairs[task.labels == label]
        rows, columns = np.vstack([pairs, pairs[:, ::-1]]).T
        axes.scatter(columns, rows, s=max(3, (250 / task.size) ** 2), c=colour, marker="s", linewidths=0)
    axes.set(xlim=(-1, task.size), ylim=(task.size, -1), xlabel="Person", ylabel="Person", aspect="equal")
    return figure


def errors(by_rank: np.ndarray, name: str) -> Figure:
    figure, axes = _canvas(
        f"Error by SVD rank: {name}", "Lower is better. The ring is the chosen rank.", 6, 4
    )
    axes.plot(np.arange(1, len(by_rank) + 1), by_rank, marker=".", color=BLUE)
    axes.scatter(by_rank.argmin() + 1, by_rank.min(), s=140, facecolors="none", edgecolors=RED)
    axes.set(xlabel="Rank k", ylabel="Mean absolute error on held-out pairs")
    axes.xaxis.set_major_locator(MaxNLocator(integer=True))
    return figure


def bars(values: pd.DataFrame, title: str, how_to_read: str, spread: pd.DataFrame | None = None) -> Figure:
    """A group of bars from 0 to 1 for each row, one bar a column."""
    count = values.shape[1]
    figure, axes = _canvas(title, how_to_read, 7.5, 1.5 + len(values) * (0.22 * count + 0.12))
    for place, (column, colour) in enumerate(zip(values, (BLUE, GREY, ORANGE), strict=False)):
        middles = np.arange(len(values)) + (place - (count - 1) / 2) * 0.8 / count
        whiskers = None if spread is None else spread[column]
        drawn = axes.barh(middles, values[column], 0.8 / count, xerr=whiskers, color=colour, label=column)
        axes.bar_label(drawn, fmt="%.3g", padding=3, fontsize=8)
    axes.set_yticks(range(len(values)), values.index)
    axes.set(xlim=(0, 1.1), ylim=(len(values) - 0.5, -0.5), xticks=np.linspace(0, 1, 6))
    figure.legend(loc="outside lower center", ncols=count, frameon=False)
    return figure


def confusion(counts: np.ndarray, name: str) -> Figure:
    figure, axes = _canvas(f"Confusion matrix: {name}", "Held-out pairs; shares are of the row.", 5, 4.2)
    shares = counts / counts.sum(axis=1, keepdims=True)
    axes.imshow(shares, cmap="Blues", vmin=0, vmax=1)
    for (row, column), share in np.ndenumerate(shares):
        text = f"{counts[row, column]:,}\n{share:.0%}"
        axes.text(column, row, text, ha="center", va="center", color="white" if share > 0.5 else "black")
    axes.set_xticks([0, 1], ["no", "yes"])
    axes.set_yticks([0, 1], ["no", "yes"])
    axes.set(xlabel="Predicted", ylabel="Actual")
    return figure
