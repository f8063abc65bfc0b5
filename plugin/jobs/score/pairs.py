"""`score --pairs`: scores for pairs that the user chooses. Nothing is published."""

from collections.abc import Callable, Iterable
from pathlib import Path

import numpy as np
import pandas as pd

from tiefinder.errors import InputError
from tiefinder.graph.browse.directory import Directory, Entity, the_one
from tiefinder.graph.browse.lookup import directory_of, other_names_of
from tiefinder.graph.pull.pull import Nodes
from tiefinder.graph.results.muted import muted_keys
from tiefinder.jobs.context import Context
from tiefinder.jobs.lists import list_grids
from tiefinder.jobs.network.muted import muted_error
from tiefinder.jobs.network.pull import lock_if
from tiefinder.jobs.score.fitted import id_columns
from tiefinder.jobs.score.job import fit, named_job, read_graph
from tiefinder.jobs.score.options import ScoreOptions
from tiefinder.jobs.score.same_person import Sameness
from tiefinder.jobs.spreadsheets import unescaped
from tiefinder.loaders.tabular.files.dataframe import frame_grid
from tiefinder.loaders.tabular.pair_list import listed_pairs
from tiefinder.memory import SPLIT_IT, room_for, within_memory
from tiefinder.model.hiding import target_adjacency


def score_pairs(
    context: Context, given: Path | pd.DataFrame, options: ScoreOptions, write: bool
) -> pd.DataFrame:
    """One row for each of the file's, in its order. `recorded` says that the pair has the tie already."""
    if options.all_kinds:
        raise InputError("--pairs scores one job. Give --kind instead of --all-kinds.")
    where = "the pairs" if isinstance(given, pd.DataFrame) else str(given)
    with room_for(where):
        grids = [frame_grid(given, where, where)] if isinstance(given, pd.DataFrame) else list_grids(given)
    with lock_if(context, write, "a scoring run") as lock:
        graph = read_graph(context, lock, options, {})
    graph.choice.report()
    job, target = named_job(graph, options)
    columns = graph.columns[target.membership] if target.membership else None
    aliases = other_names_of(context.store, context.layout)
    people = others = Directory(_numbered(context, graph.people, range(len(graph.people.keys))), aliases)
    if columns is not None:
        others = Directory(_numbered(context, graph.others, columns), aliases)
    muted = directory_of(context.store, context.layout, muted_keys(context.store.read, context.layout))

    def is_among(among: Directory) -> Callable[[str], bool]:
        return lambda text: bool(_found(among, text) or _found(muted, text))

    def one(among: Directory, text: str, place: str) -> int:
        found, silenced = _found(among, text), _found(muted, text)
        # A name that fits the muted as written must not go on to someone whom it fits loosely.
        if silenced and (not found or (muted.as_written(text) and not among.as_written(text))):
            raise muted_error(context, silenced[0].key, silenced[0].name, f"{place}: ")
        if not found:
            raise InputError(f"{place}: {text!r} fits nobody in the graph.")
        return the_one(text, found, f"{place}: ").node

    with room_for(where):
        rows = list(listed_pairs(grids, (is_among(people), is_among(others))))
        if not rows:
            raise InputError(f"{where}: lists no pair of the graph; give two ids or names a row.")
        pairs = np.array(
            [(one(people, row.first, row.place), one(others, row.second, row.place)) for row in rows]
        )
    if columns is None and (alone := pairs[:, 0] == pairs[:, 1]).any():
        raise InputError(f"{rows[alone.argmax()].place}: both ends are the same person.")
    fitted = fit(graph, target, options)
    with within_memory(f"{where}: scoring its {len(pairs):,} pairs", SPLIT_IT):
        scored = fitted.describe(
            pairs, fitted.ties.score(pairs), fitted.ties.why(pairs), Sameness.read(context)
        )
    recorded = np.asarray(target_adjacency(graph.network, target)[pairs[:, 0], pairs[:, 1]]).ravel() != 0
    ids = id_columns(context.layout, scored)
    rank = scored["score"].rank(method="first", ascending=False).astype(int)
    return scored.assign(job=job, rank=rank, recorded=recorded, **ids)


def _numbered(context: Context, nodes: Nodes, places: Iterable[int]) -> list[Entity]:
    """With the model's number for each in place of its node."""
    named = ((nodes.keys[at], nodes.names[at]) for at in places)
    return [Entity(at, key, context.layout.id_in(key), name, True) for at, (key, name) in enumerate(named)]


def _found(among: Directory, text: str) -> list[Entity]:
    return among.as_written(text) or among.fitting(unescaped(text))
