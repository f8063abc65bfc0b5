"""`score --pairs`: scores for pairs that the user chooses. Nothing is published."""

from pathlib import Path

import numpy as np
import pandas as pd

from tiefinder.errors import InputError
from tiefinder.jobs.context import Context
from tiefinder.jobs.lists import list_grids
from tiefinder.jobs.network.pull import lock_if
from tiefinder.jobs.network.targets import named_target
from tiefinder.jobs.score.fitted import Fitted, id_columns
from tiefinder.jobs.score.job import read_graph
from tiefinder.jobs.score.options import ScoreOptions
from tiefinder.jobs.spreadsheets import unescaped
from tiefinder.loaders.accents import composed
from tiefinder.loaders.tabular.files.dataframe import frame_grid
from tiefinder.loaders.tabular.pair_list import listed_pairs
from tiefinder.model.hiding import target_adjacency


def score_pairs(
    context: Context, given: Path | pd.DataFrame, options: ScoreOptions, write: bool
) -> pd.DataFrame:
    """One row for each of the file's, in its order. `recorded` says that the pair has the tie already."""
    if options.all_kinds:
        raise InputError("--pairs scores one job. Give --kind instead of --all-kinds.")
    where = "the pairs" if isinstance(given, pd.DataFrame) else str(given)
    grids = [frame_grid(given, where, where)] if isinstance(given, pd.DataFrame) else list_grids(given)
    with lock_if(context, write, "a scoring run") as lock:
        graph = read_graph(context, lock, {})
    graph.choice.report()
    job, target = named_target(graph, options.kind)
    columns = graph.columns[target.membership] if target.membership else None
    people = _numbers(context, graph.people.keys, graph.people.names)
    others = people
    if columns is not None:
        others = _numbers(
            context, *([part[at] for at in columns] for part in (graph.others.keys, graph.others.names))
        )
    known = (lambda text: bool(_found(people, text)), lambda text: bool(_found(others, text)))
    rows = list(listed_pairs(grids, known))
    if not rows:
        raise InputError(f"{where}: lists no pair of the graph; give two ids or names a row.")
    pairs = np.array(
        [(_one(people, row.first, row.place), _one(others, row.second, row.place)) for row in rows]
    )
    if columns is None and (alone := pairs[:, 0] == pairs[:, 1]).any():
        raise InputError(f"{rows[alone.argmax()].place}: both ends are the same person.")
    fitted = Fitted.fit(graph, target, options.method, options.seed)
    scored = fitted.describe(pairs, fitted.ties.score(pairs), fitted.ties.why(pairs))
    recorded = np.asarray(target_adjacency(graph.network, target)[pairs[:, 0], pairs[:, 1]]).ravel() != 0
    ids = id_columns(context.layout, scored)
    rank = scored["score"].rank(method="first", ascending=False).astype(int)
    return scored.assign(job=job, rank=rank, recorded=recorded, **ids)


def _numbers(context: Context, keys: list[str], names: list[str]) -> tuple[dict[str, list[int]], ...]:
    """Who has each id or key, and who each name."""
    ids: dict[str, list[int]] = {}
    named: dict[str, list[int]] = {}
    for number, (key, name) in enumerate(zip(keys, names, strict=True)):
        for text in {key, composed(context.layout.id_in(key))}:
            ids.setdefault(text, []).append(number)
        named.setdefault(composed(name).casefold(), []).append(number)
    for alias, home in context.aliases().items():
        homes = ids.get(home, [])
        ids.setdefault(context.layout.id_in(alias), homes)
    return ids, named


def _found(numbers: tuple[dict[str, list[int]], ...], text: str) -> list[int]:
    spellings = (text, unescaped(text))
    return next(
        filter(None, (numbers[0].get(s) or numbers[1].get(composed(s).casefold()) for s in spellings)), []
    )


def _one(numbers: tuple[dict[str, list[int]], ...], text: str, place: str) -> int:
    found = _found(numbers, text)
    if len(found) != 1:
        raise InputError(f"{place}: {text!r} fits {'several people' if found else 'nobody in the graph'}.")
    return found[0]
