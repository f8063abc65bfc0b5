"""The papers' pictures, each with a line that says how to read it."""

import numpy as np
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator

from tiefinder.jobs.charts import BLUE, RED, canvas
from tiefinder.model.papers.validation import Task


def adjacency(task: Task, name: str) -> Figure:
    figure, axes = canvas(
        f"The {name} matrix", "Blue is a link, red a known non-link, white unknown.", 6, 6.3
    )
    for label, colour in ((False, RED), (True, BLUE)):
        pairs = task.pairs[task.labels == label]
        rows, columns = np.vstack([pairs, pairs[:, ::-1]]).T
        axes.scatter(columns, rows, s=max(3, (250 / task.size) ** 2), c=colour, marker="s", linewidths=0)
    axes.set(xlim=(-1, task.size), ylim=(task.size, -1), xlabel="Person", ylabel="Person", aspect="equal")
    return figure


def errors(by_rank: np.ndarray, name: str) -> Figure:
    figure, axes = canvas(f"Error by SVD rank: {name}", "Lower is better. The ring is the chosen rank.", 6, 4)
    axes.plot(np.arange(1, len(by_rank) + 1), by_rank, marker=".", color=BLUE)
    axes.scatter(by_rank.argmin() + 1, by_rank.min(), s=140, facecolors="none", edgecolors=RED)
    axes.set(xlabel="Rank k", ylabel="Mean absolute error on held-out pairs")
    axes.xaxis.set_major_locator(MaxNLocator(integer=True))
    return figure


def confusion(counts: np.ndarray, name: str) -> Figure:
    figure, axes = canvas(f"Confusion matrix: {name}", "Held-out pairs; shares are of the row.", 5, 4.2)
    shares = counts / counts.sum(axis=1, keepdims=True)
    axes.imshow(shares, cmap="Blues", vmin=0, vmax=1)
    for (row, column), share in np.ndenumerate(shares):
        text = f"{counts[row, column]:,}\n{share:.0%}"
        axes.text(column, row, text, ha="center", va="center", color="white" if share > 0.5 else "black")
    axes.set_xticks([0, 1], ["no", "yes"])
    axes.set_yticks([0, 1], ["no", "yes"])
    axes.set(xlabel="Predicted", ylabel="Actual")
    return figure
