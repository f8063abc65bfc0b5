"""Making the stored relationships of one source match its file, by writing only what differs."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np
import pandas as pd

from tiefinder.cypher import quoted, statement
from tiefinder.graph.client.batches import WRITE_BATCH, batches, read_columns, read_pages
from tiefinder.graph.client.lock import Lock
from tiefinder.graph.client.store import Run, Write
from tiefinder.graph.load.fact_rows import FactRows, cells


def stored_facts(run: Run, source: str, nodes: Sequence[int]) -> pd.DataFrame:
    """The id, hash and row of each of the source's facts that starts at one of these nodes."""

    def page(part: slice) -> np.ndarray:
        (columns,) = run(statement("load/stored_facts"), source=source, nodes=nodes[part])
        return np.array(list(columns), dtype=np.int64)

    pages = [np.empty((3, 0), dtype=np.int64), *read_pages("Comparing facts", len(nodes), page)]
    return pd.DataFrame(np.hstack(pages).T, columns=["id", "hash", "row"])


class FactChanges(NamedTuple):
    # Positions among the file's facts.
    missing: np.ndarray
    # Ids of stored facts: those to delete, and those that now stand in other `rows`.
    gone: np.ndarray
    moved: np.ndarray
    rows: np.ndarray


def compare_facts(facts: FactRows, stored: pd.DataFrame) -> FactChanges:
    rows = facts.properties["row"].to_numpy()
    matches = _matches(facts.properties["_tiefinder"].to_numpy(), rows, stored)
    kept, ids = matches >= 0, stored["id"].to_numpy()
    moved = np.flatnonzero(kept)[stored["row"].to_numpy()[matches[kept]] != rows[kept]]
    return FactChanges(np.flatnonzero(~kept), np.delete(ids, matches[kept]), ids[matches[moved]], rows[moved])


def parted_pairs(run: Run, gone: np.ndarray, facts: FactRows, homes: Sequence[str]) -> set[tuple[str, str]]:
    """The ends of the `gone` facts that none of `facts` replaces. A changed weight or date parts nobody."""
    query = statement("load/fact_ends")
    lost = set(zip(*read_columns(run, "Reading removed facts", query, gone.tolist(), 3), strict=True))
    starts = {start for start, _, _ in lost}
    holding = np.array([key in starts for key in homes], dtype=bool)[facts.starts]
    if "weight" in facts.properties:
        holding &= ~(facts.properties["weight"] <= 0).to_numpy(bool, na_value=False)
    rows = zip(facts.starts[holding], facts.types[holding], facts.ends[holding], strict=True)
    lost -= {(homes[start], type_, homes[end]) for start, type_, end in rows}
    return {(start, end) for start, _, end in lost}


def sync_facts(lock: Lock, source: str, facts: FactRows, nodes: np.ndarray, changes: FactChanges) -> None:
    """`nodes` has the node of each entity."""
    lock.write_all(_creations(source, facts, nodes, changes.missing))
    _renumber(lock, changes.moved, changes.rows)
    delete_facts(lock, changes.gone)


def delete_facts(lock: Lock, ids: np.ndarray) -> None:
    for part in batches("Removing facts", len(ids)):
        lock.write(statement("load/delete_facts"), ids=ids[part].tolist())


def _renumber(lock: Lock, ids: np.ndarray, rows: np.ndarray) -> None:
    order = np.argsort(ids)
    # One at a time: a commit also locks the neighbours of what it changed, so two would deadlock.
    for part in batches("Renumbering facts", len(ids), 4 * WRITE_BATCH):
        lock.write(
            statement("load/renumber_facts"), ids=ids[order[part]].tolist(), rows=rows[order[part]].tolist()
        )


def _matches(hashes: np.ndarray, rows: np.ndarray, stored: pd.DataFrame) -> np.ndarray:
    """For each fact, its position in `stored` or -1. The nth repeat of a fact matches its nth stored copy."""
    if stored.empty:
        return np.full(len(hashes), -1)
    have = _occurrences(stored["hash"].to_numpy(), stored["row"].to_numpy())
    return np.asarray(have.get_indexer(_occurrences(hashes, rows)))


def _occurrences(hashes: np.ndarray, rows: np.ndarray) -> pd.Index:
    """Each fact's hash, plus the number of its copies in earlier rows."""
    repeated = np.flatnonzero(pd.Index(hashes).duplicated(keep=False))
    repeated = repeated[np.lexsort((rows[repeated], hashes[repeated]))]
    numbered = hashes.copy()
    numbered[repeated] += np.arange(len(repeated)) - np.searchsorted(hashes[repeated], hashes[repeated])
    return pd.Index(numbered)


def _creations(source: str, facts: FactRows, nodes: np.ndarray, chosen: np.ndarray) -> Iterator[Write]:
    # Facts that start at one node are written together, which touches far fewer records.
    chosen = chosen[np.argsort(nodes[facts.starts[chosen]], kind="stable")]
    for part in batches("Writing facts", len(chosen)):
        batch = chosen[part]
        columns = facts.properties.iloc[batch].dropna(axis=1, how="all")
        entries = [_entry(str(name), columns[name], place) for place, name in enumerate(columns)]
        parameters = {
            "source": source,
            "types": facts.types[batch].tolist(),
            "from": nodes[facts.starts[batch]].tolist(),
            "to": nodes[facts.ends[batch]].tolist(),
            **{f"column{place}": cells(columns[name]) for place, name in enumerate(columns)},
        }
        yield statement("load/create_facts", properties=", ".join(entries)), parameters


def _entry(name: str, column: pd.Series, place: int) -> str:
    cell = f"$column{place}[i]"
    if column.dtype.kind == "M":
        # The driver packs an integer many times faster than a datetime.
        # As microseconds alone, Neo4j would silently overflow 292 years from 1970.
        span = f"duration({{seconds: {cell} / 1000000, microseconds: {cell} % 1000000}})"
        moment = f"datetime({{epochMillis: 0}}) + {span}"
        cell = f"CASE WHEN {cell} IS NOT NULL THEN {moment} END"
    return f"{quoted(name)}: {cell}"
