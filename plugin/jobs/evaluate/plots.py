"""The plots of an evaluation, each with a line that says how to read it."""

import pandas as pd
from matplotlib.figure import Figure
from matplotlib.ticker import ScalarFormatter

from tiefinder.jobs.charts import BLUE, GREY, ORANGE, RED, bars, canvas
from tiefinder.model.evaluation import Evaluation, result
from tiefinder.model.evaluation.result import ABLATED, ALLOCATION, CHANCE, PAPERS, TIEFINDER

COLOURS = {TIEFINDER: BLUE, ABLATED: RED, ALLOCATION: GREY, PAPERS: ORANGE, CHANCE: "black"}
MOST_BARS = 25


def plots(evaluation: Evaluation) -> dict[str, Figure]:
    """By the title of the table that each one shows."""
    if evaluation.curves.empty:
        return {}
    tables = evaluation.tables
    figures = {
        result.HEADLINE: _curves(evaluation.curves),
        result.CALIBRATION: _calibration(tables[result.CALIBRATION]),
        result.BY_TIES: _recall(tables[result.BY_TIES], "Recall by how many ties the less connected has"),
    }
    if len(tables[result.BY_KIND]) > 1:
        figures[result.BY_KIND] = _recall(
            tables[result.BY_KIND].nlargest(MOST_BARS, "ties"), "Recall by kind"
        )
    return figures


def _curves(curves: pd.DataFrame) -> Figure:
    figure = Figure(figsize=(10, 4.6), layout="constrained")
    figure.suptitle("The best leads among all unlinked pairs", fontweight="bold")
    readings = {
        "precision": "Share of the leads that were right",
        "recall": "Share of the ties that were found",
    }
    for axes, (figure_name, reading) in zip(figure.subplots(1, 2), readings.items(), strict=True):
        for method, rows in curves.groupby("method", sort=False):
            values, spread = rows[figure_name], rows.get(f"{figure_name} spread", 0)
            axes.plot(
                rows["leads"], values, ":" if method == CHANCE else "-", color=COLOURS[method], label=method
            )
            axes.fill_between(
                rows["leads"], values - spread, values + spread, color=COLOURS[method], alpha=0.15, lw=0
            )
        axes.set(xscale="log", xlabel="Leads checked", ylabel=figure_name.capitalize())
        axes.set_ylim(0, min(1.02, axes.get_ylim()[1]))
        axes.set_title(f"{reading}. A band is the spread.", fontsize=9)
        axes.xaxis.set_major_formatter(ScalarFormatter())
        axes.minorticks_off()  # they take as long to lay out as all the rest
    figure.legend(*axes.get_legend_handles_labels(), loc="outside lower center", ncols=5, frameon=False)
    return figure


def _calibration(table: pd.DataFrame) -> Figure:
    how_to_read = "Below the dotted line, scores are too high. Numbers count the pairs."
    figure, axes = canvas("Do the scores mean what they say?", how_to_read, 5.6, 5.6)
    axes.plot([0, 1], [0, 1], ":", color="black")
    axes.plot(table["mean score"], table["share right"], "o-", color=BLUE)
    for score, share, pairs in table[["mean score", "share right", "pairs"]].itertuples(index=False):
        if score >= 0.1:
            axes.annotate(f"{pairs:,}", (score, share), (5, -11), textcoords="offset points", fontsize=8)
    axes.set(xlabel="Mean score", ylabel="Share that were right")
    return figure


def _recall(table: pd.DataFrame, title: str) -> Figure:
    table = table[table["ties"] > 0]
    values = table[["recall", f"recall of {ALLOCATION}"]].round(2).set_axis([TIEFINDER, ALLOCATION], axis=1)
    labels = [f"{name:.40} ({ties:,})" for name, ties in zip(table.iloc[:, 0], table["ties"], strict=True)]
    return bars(
        values.set_axis(labels), title, "The share found by the best N leads. In brackets, the ties to find."
    )
