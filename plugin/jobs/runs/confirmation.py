"""Which of a run's leads the data now records, and which an analyst has judged."""

from collections.abc import Mapping

import numpy as np
import pandas as pd

from tiefinder.graph.browse.lookup import Entity
from tiefinder.graph.results.run_leads import Recorded, recorded_between
from tiefinder.graph.results.runs import RunRecord
from tiefinder.graph.schema.layout import Layout
from tiefinder.jobs.context import Context
from tiefinder.jobs.score.options import FORECAST_JOB
from tiefinder.model.attributes.lexicon import is_hostile


def now_recorded(
    context: Context, run: RunRecord, leads: pd.DataFrame, entities: Mapping[str, Entity]
) -> np.ndarray:
    """For each lead, whether the graph has a tie of the sort that `run` predicted."""
    store, layout = context.store, context.layout
    starts, ends = ([entities[key].node for key in leads[end].tolist()] for end in ("a_key", "b_key"))
    recorded = np.zeros(len(leads), dtype=bool)
    for found in recorded_between(store, layout, starts, ends):
        recorded[found.pairs] |= _confirms(layout, run, found)
    return recorded if layout.own else recorded | _derivable(context, run, starts, ends)


def now_judged(context: Context, run: RunRecord, leads: pd.DataFrame) -> np.ndarray:
    """For each lead, its verdict, or "". Confirming one kind of tie says nothing of a lead of another."""
    verdicts = context.verdicts()

    def word(a: str, b: str, kind: str) -> str:
        if not (found := verdicts.get(frozenset((a, b)))):
            return ""
        fits = found.verdict != "confirmed" or found.kind in (kind, *run.predicted) or _predicts_any(run)
        return found.verdict if fits else ""

    judged = {key for pair in verdicts for key in pair}
    asked = (leads["a_key"].isin(judged) & leads["b_key"].isin(judged)).to_numpy()
    words = np.full(len(leads), "", dtype=object)
    words[asked] = list(map(word, *(leads[name][asked].tolist() for name in ("a_key", "b_key", "kind"))))
    return words


def _confirms(layout: Layout, run: RunRecord, found: Recorded) -> bool:
    if found.derived:
        return found.type in _derived_kinds(layout, run)
    kind = layout.kind_of(found.type)
    direct = found.between_people and kind is not None and kind not in layout.evidence_only
    return kind in run.predicted or (direct and not is_hostile(str(kind)) and _predicts_any(run))


def _derived_kinds(layout: Layout, run: RunRecord) -> set[str]:
    return {
        kind.name
        for kind in layout.kinds
        if kind.name in run.predicted or (kind.direct and _predicts_any(run))
    }


def _predicts_any(run: RunRecord) -> bool:
    """But for a forecast, every other job is named after the one kind that it predicts."""
    return not run.options.get("kind") if run.job == FORECAST_JOB else run.predicted != [run.job]


def _derivable(context: Context, run: RunRecord, starts: list[int], ends: list[int]) -> np.ndarray:
    """A user's own graph stores no derived ties, so they are worked out as for a run."""
    found = np.zeros(len(starts), dtype=bool)
    if kinds := _derived_kinds(context.layout, run):
        from tiefinder.jobs.network.pull import pull_graph

        asked = _unordered(starts, ends)
        for kind, ties in pull_graph(context, projected=False).derived.items():
            if kind.name in kinds:
                found |= asked.isin(_unordered(ties["starts"], ties["ends"]))
    return found


def _unordered(starts: list[int] | np.ndarray, ends: list[int] | np.ndarray) -> pd.MultiIndex:
    return pd.MultiIndex.from_arrays([np.minimum(starts, ends), np.maximum(starts, ends)])
