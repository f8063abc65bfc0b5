"""Reading and writing entity nodes."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import chain
from typing import Any, NamedTuple

from tiefinder.cypher import quoted, statement
from tiefinder.graph.client.batches import READERS, WRITE_BATCH, batches, read_columns
from tiefinder.graph.client.store import Run, RunAll, Write
from tiefinder.graph.stored.descriptions import (
    ENTITY_LABEL,
    Description,
    merged,
    parse_description,
    stored_labels,
)
from tiefinder.progress import track

# Long biographies make a batch heavy well before it is long.
BATCH_CHARACTERS = 2_000_000


class Stored(NamedTuple):
    node: int
    stated: list[str]

    @property
    def descriptions(self) -> list[Description]:
        return [parse_description(text) for text in self.stated]


def find_entities(run: Run, keys: Sequence[str], readers: int = READERS) -> dict[str, Stored]:
    """Within a transaction there can be only one reader."""
    if not keys or not run(statement("load/count_entities"))[0]["count"]:
        return {}
    return _read(run, statement("load/find_entities"), keys, readers)


def entities_of_source(run: Run, source: str) -> dict[str, Stored]:
    nodes = run(statement("load/entities_of_source"), source=source)[0]["nodes"]
    return _read(run, statement("load/entities_at"), nodes, READERS)


def with_additions(run: Run, stored: Mapping[str, Stored], readers: int = READERS) -> list[str]:
    """The keys of the nodes to which a user has added a label, property or relationship."""
    own = ((key, merged(key, entity.descriptions)) for key, entity in stored.items())
    rows = [{"key": key, "labels": list(node.labels), "names": list(node.properties)} for key, node in own]
    return read_columns(run, "Looking for additions", statement("load/with_additions"), rows, 1, readers)[0]


def write_entities(
    run_all: RunAll, wanted: Mapping[str, Sequence[Description]], stored: Mapping[str, Stored]
) -> dict[str, int]:
    """Give each key exactly these descriptions, and return the nodes that had to be created."""
    new: dict[tuple[str, ...], list[str]] = {}
    for key, descriptions in wanted.items():
        if descriptions and key not in stored:
            new.setdefault(stored_labels(descriptions), []).append(key)
    changed = [key for key in wanted if key in stored and _texts(wanted[key]) != set(stored[key].stated)]

    # Each batch is worked out while the server writes the ones before it.
    def creations() -> Iterator[Write]:
        for labels, keys in new.items():
            query = statement("load/create_entities", labels=":".join(map(quoted, labels)))
            for rows in _by_weight({"properties": merged(key, wanted[key]).properties} for key in keys):
                yield query, {"rows": [row["properties"] for row in rows]}
                advance(len(rows))

    def updates() -> Iterator[Write]:
        for rows in _by_weight(_update(key, stored[key].descriptions, wanted[key]) for key in changed):
            yield statement("load/update_entities"), {"rows": rows}
            advance(len(rows))

    with track("Writing entities", len(changed) + sum(map(len, new.values()))) as advance:
        nodes = [node for (record,) in run_all(creations()) for node in record["nodes"]]
        run_all(updates())
    return dict(zip(chain.from_iterable(new.values()), nodes, strict=True))


def delete_entities(run: Run, keys: Sequence[str]) -> set[str]:
    """Return the keys of the nodes that were spared, because a user's own relationships touch them."""
    spared: set[str] = set()
    # Small batches, as each may take hundreds of derived ties with it.
    for part in batches("Removing entities", len(keys), WRITE_BATCH // 10):
        spared.update(key for (key,) in run(statement("load/delete_entities"), keys=keys[part]))
    return spared


def _read(run: Run, query: str, wanted: Sequence[object], readers: int) -> dict[str, Stored]:
    keys, nodes, stated = read_columns(run, "Looking up entities", query, wanted, 3, readers)
    return dict(zip(keys, map(Stored, nodes, stated), strict=True))


def _texts(descriptions: Sequence[Description]) -> set[str]:
    return {each.text() for each in descriptions}


def _update(key: str, old: Sequence[Description], new: Sequence[Description]) -> dict[str, Any]:
    before, after = merged(key, old), merged(key, new)
    return {
        "properties": dict.fromkeys(before.properties) | after.properties,
        "labels": list(after.labels),
        "dropped": sorted(set(before.labels) - {ENTITY_LABEL, *after.labels}),
    }


def _by_weight(rows: Iterable[dict[str, Any]]) -> Iterator[list[dict[str, Any]]]:
    batch, weight = [], 0
    for row in rows:
        batch.append(row)
        weight += sum(map(len, row["properties"]["_stated"]))
        if len(batch) == WRITE_BATCH or weight > BATCH_CHARACTERS:
            yield batch
            batch, weight = [], 0
    if batch:
        yield batch
