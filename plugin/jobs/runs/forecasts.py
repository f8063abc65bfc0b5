"""How earlier forecasts turned out, by the times in the graph as it is now."""

from collections.abc import Callable, Sequence
from contextlib import suppress

import msgspec
import numpy as np
import pandas as pd

from tiefinder.errors import TooLittleDataError
from tiefinder.graph.results.runs import RunRecord
from tiefinder.jobs.context import Context
from tiefinder.jobs.network.build import KeyedNetwork, build_graph
from tiefinder.jobs.network.pull import pull_graph
from tiefinder.model.forecast.windows import Record
from tiefinder.model.network import Target
from tiefinder.model.sparse import matrices

BEST = 100


class Tally(msgspec.Struct, frozen=True):
    leads: int
    came_true: int
    # The sum of their scores.
    expected: float


class Outcome(msgspec.Struct, frozen=True):
    run: str
    # In words: what its window follows, and how long it is.
    after: str
    within: str
    # Whether the record still stops short of the window's end.
    open: bool
    best: Tally
    all: Tally

    @property
    def sentence(self) -> str:
        best, every = self.best, self.all
        rest = f"; of all {every.leads:,}, {every.came_true:,} against {every.expected:,.0f}"
        return (
            f"Forecast {self.run}, for {self.within} after {self.after}: of its best {best.leads} leads, "
            f"{best.came_true} came true in that time, against {best.expected:.0f} expected from their scores"
            f"{rest * (every.leads > best.leads)}.{' That window is still open.' * self.open}"
        )


def outcomes(
    context: Context, runs: Sequence[RunRecord], leads_of: Callable[[RunRecord], pd.DataFrame]
) -> list[Outcome]:
    """`leads_of` gives them best first, with today's keys. A run whose times are all gone is passed over."""
    found, graphs = [], dict[str, KeyedNetwork]()
    with suppress(TooLittleDataError):
        pulled = pull_graph(context, projected=False)
        for run in runs:
            clock = "snapshot" if run.quality["window"]["in_snapshots"] else "time"
            if clock not in graphs:
                # Verdicts have no time of contact.
                graphs[clock] = build_graph(pulled, context.layout, context.settings.model, {}, clock)
            found += _outcome(graphs[clock], run, leads_of(run))
    return found


def _outcome(graph: KeyedNetwork, run: RunRecord, leads: pd.DataFrame) -> list[Outcome]:
    network, window = graph.network, run.quality["window"]
    kinds = tuple(kind for kind in network.ties if kind in run.predicted)
    derived = tuple(key for key, groups in network.groups.items() if groups.kind in run.predicted)
    try:
        record = Record(network, Target(kinds, derived))
    except TooLittleDataError:
        return []
    if record.in_snapshots != window["in_snapshots"]:
        return []
    start, length, people = window["after"], window["length"], pd.Index(graph.people.keys)
    pairs = np.column_stack([people.get_indexer(leads[end]) for end in ("a_key", "b_key")])
    true = matrices.among(pairs, record.pairs[record.first_tied(start, record.end_of(start, length))])
    best, every = (
        Tally(len(true[:depth]), int(true[:depth].sum()), float(leads["score"].iloc[:depth].sum()))
        for depth in (BEST, None)
    )
    words = record.moment_in_words(start), record.in_words(length)
    return [Outcome(run.id, *words, record.is_open(start, length), best, every)]
