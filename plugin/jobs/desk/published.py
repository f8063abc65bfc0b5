"""The published leads, kept between requests. Reading them all takes seconds on a large graph."""

import secrets
import threading
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import pandas as pd

from tiefinder.graph.browse.lookup import other_names_of
from tiefinder.graph.publish.leads import contested_leads, standing_ranks
from tiefinder.graph.publish.matches import matched_state
from tiefinder.graph.results.muted import last_muting
from tiefinder.graph.results.run_leads import count_leads
from tiefinder.graph.results.runs import current_runs, stored_runs
from tiefinder.graph.stored.aliases import last_regrouping
from tiefinder.jobs.context import Context
from tiefinder.jobs.desk.queue import as_table, with_guess_rows
from tiefinder.jobs.leads.leads import find_leads
from tiefinder.jobs.score.freshness import GraphState, out_of_date


@dataclass(frozen=True)
class _Basis:
    runs: list[str]
    # The sources, the settings and the last `match`.
    given: tuple[Any, ...]
    counts: list[int]
    merged: str
    # The last mute, and how many matches are settled and leads left.
    decided: tuple[Any, ...]


@dataclass(frozen=True)
class Published:
    basis: _Basis
    edition: str
    leads: pd.DataFrame
    aliases: Mapping[str, Sequence[str]]
    contested: set[tuple[str, int]]
    table: pd.DataFrame
    out_of_date: list[str]


class PublishedLeads:
    """Safe to share between threads."""

    def __init__(self) -> None:
        self._kept: Published | None = None
        self._reading = threading.Lock()

    def current(self, context: Context) -> Published:
        with self._reading:
            basis, kept = _basis_of(context), self._kept
            if kept and kept.basis == basis:
                return kept
            new = (kept and _thinned(context, kept, basis)) or _read(context, basis)
            # On a graph that others keep adding to, the queue is announced as new only if it is.
            is_same = kept and kept.basis.runs == basis.runs and new.table.equals(kept.table)
            self._kept = replace(new, edition=kept.edition if kept and is_same else secrets.token_hex(8))
            return self._kept


def _basis_of(context: Context) -> _Basis:
    read, (matched, settled) = context.store.read, matched_state(context.store)
    return _Basis(
        [run.id for run in current_runs(stored_runs(read)).values()],
        (context.sources(), context.settings, matched),
        GraphState(context).counts,
        last_regrouping(read),
        (last_muting(read), settled, count_leads(context.store, context.layout)),
    )


def _read(context: Context, basis: _Basis) -> Published:
    contested = contested_leads(context.store, context.layout)
    leads = find_leads(context, rejected=True)
    stale, leads.attrs = leads.attrs["out_of_date"], {}
    rows = with_guess_rows(context.layout, leads)
    aliases = other_names_of(
        context.store, context.layout, {*rows["a_key"].tolist(), *rows["b_key"].tolist()}
    )
    return Published(basis, "", leads, aliases, contested, as_table(rows, aliases), stale)


def _thinned(context: Context, kept: Published, basis: _Basis) -> Published | None:
    """Without the leads that verdicts on who is who have withdrawn. None if more than that has changed."""
    old = kept.basis
    is_merged = old.merged != basis.merged
    if (old.runs, old.given) != (basis.runs, basis.given) or (old.counts != basis.counts and not is_merged):
        return None
    ranks, contested = (
        standing_ranks(context.store, context.layout),
        contested_leads(context.store, context.layout),
    )
    if contested != {(job, rank) for job, rank in kept.contested if rank in ranks.get(job, ())}:
        return None
    stands = _among(kept.leads, ranks)
    leads = kept.leads[stands].reset_index(drop=True)
    if kept.leads["guess"][~stands].notna().any():
        table = as_table(with_guess_rows(context.layout, leads), kept.aliases)
    else:
        table = kept.table[_among(kept.table, ranks)].reset_index(drop=True)
    return Published(basis, "", leads, kept.aliases, contested, table, list(out_of_date(context).values()))


def _among(leads: pd.DataFrame, ranks: dict[str, list[int]]) -> np.ndarray:
    found = np.zeros(len(leads), bool)
    for job, its in ranks.items():
        found |= ((leads["job"] == job) & leads["rank"].isin(its)).to_numpy(bool)
    return found
