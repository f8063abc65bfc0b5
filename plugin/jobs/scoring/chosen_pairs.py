"""`score --pairs`: scores for pairs that the user chooses. Nothing is published."""

from pathlib import Path

import numpy as np
import pandas as pd

from tiefinder.errors import InputError
from tiefinder.jobs.context import Context
from tiefinder.jobs.leads import id_columns
from tiefinder.jobs.scoring.fitted import Fitted
from tiefinder.jobs.scoring.job import read_graph
from tiefinder.jobs.scoring.options import ScoreOptions
from tiefinder.jobs.scoring.reading import lock_if
from tiefinder.jobs.scoring.targets import named_target
from tiefinder.loaders.options import ReadOptions
from tiefinder.loaders.reading import read_source
from tiefinder.loaders.tabular.frames import read_frame
from tiefinder.model.hiding import target_adjacency
from tiefinder.progress import notice


def score_pairs(
    context: Context, given: Path | pd.DataFrame, options: ScoreOptions, write: bool
) -> pd.DataFrame:
    """One row for each of the file's, in its order. `recorded` says that the pair has the tie already."""
    if options.all_kinds:
        raise InputError("--pairs scores one job. Give --kind instead of --all-kinds.")
    as_ties = ReadOptions(shape="ties")
    where = "the pairs" if isinstance(given, pd.DataFrame) else str(given)
    tables = (
        read_frame(given, where, as_ties) if isinstance(given, pd.DataFrame) else read_source(given, as_ties)
    )
    with lock_if(context, write, "a scoring run") as lock:
        graph = read_graph(context, lock, {})
    job, target = named_target(graph, options.kind)
    columns = graph.columns[target.membership] if target.membership else None
    people = _numbers(context, graph.people.keys, graph.people.names)
    others = people
    if columns is not None:
        others = _numbers(
            context, *([part[at] for at in columns] for part in (graph.others.keys, graph.others.names))
        )
    texts, rows = tables.entities["id"].tolist(), tables.relationships
    heads = [texts[rows[end].iloc[0]] for end in ("from_entity", "to_entity")] if len(rows) > 1 else []
    if heads and not any(
        _found(numbers, text) for numbers, text in zip((people, others), heads, strict=True)
    ):
        notice(f"{where}: took {' and '.join(map(repr, heads))}, who are not in the graph, for a header.")
        rows = rows.iloc[1:]
    pairs = np.array(
        [
            (_one(people, texts[first], where, row), _one(others, texts[second], where, row))
            for first, second, row in zip(rows["from_entity"], rows["to_entity"], rows["row"], strict=True)
        ]
    ).reshape(-1, 2)
    if columns is None and (alone := pairs[:, 0] == pairs[:, 1]).any():
        raise InputError(f"{where}, row {rows['row'][alone].iloc[0]}: both ends are the same person.")
    fitted = Fitted.fit(graph, target, options.method, options.seed)
    scored = fitted.describe(pairs, fitted.ties.score(pairs), fitted.ties.why(pairs))
    recorded = np.asarray(target_adjacency(graph.network, target)[pairs[:, 0], pairs[:, 1]]).ravel() != 0
    ids = id_columns(context.layout, scored)
    rank = scored["score"].rank(method="first", ascending=False).astype(int)
    return scored.assign(job=job, rank=rank, recorded=recorded, **ids)


def _numbers(context: Context, keys: list[str], names: list[str]) -> tuple[dict[str, list[int]], ...]:
    """Who has each id, and who each name."""
    ids: dict[str, list[int]] = {}
    named: dict[str, list[int]] = {}
    for number, (key, name) in enumerate(zip(keys, names, strict=True)):
        ids.setdefault(context.layout.id_in(key), []).append(number)
        named.setdefault(name.casefold(), []).append(number)
    for alias, home in context.aliases().items():
        homes = ids.get(context.layout.id_in(home), [])
        ids.setdefault(context.layout.id_in(alias), [number for number in homes if keys[number] == home])
    return ids, named


def _found(numbers: tuple[dict[str, list[int]], ...], text: str) -> list[int]:
    return numbers[0].get(text) or numbers[1].get(text.casefold(), [])


def _one(numbers: tuple[dict[str, list[int]], ...], text: str, where: str, row: int) -> int:
    found = _found(numbers, text)
    if len(found) != 1:
        raise InputError(
            f"{where}, row {row}: {text!r} fits {'several people' if found else 'nobody in the graph'}."
        )
    return found[0]
