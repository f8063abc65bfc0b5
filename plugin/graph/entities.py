"""Reading and writing entity nodes."""

from collections.abc import Iterator, Mapping, Sequence
from typing import Any, NamedTuple

from tiefinder.cypher import quoted, statement
from tiefinder.graph.batches import READERS, WRITE_BATCH, batches, read_pages
from tiefinder.graph.descriptions import ENTITY_LABEL, Description, merged, parse_description
from tiefinder.graph.store import Run
from tiefinder.progress import track

# Long biographies make a batch heavy well before it is long.
BATCH_CHARACTERS = 8_000_000


class Stored(NamedTuple):
    node: int
    descriptions: list[Description]


def find_entities(run: Run, keys: Sequence[str], readers: int = READERS) -> dict[str, Stored]:
    """Within a transaction there can be only one reader."""
    found: dict[str, Stored] = {}
    if not run(statement("load/count_entities"))[0]["count"]:
        return found
    query = statement("load/find_entities")
    for (columns,) in read_pages(
        "Looking up entities", len(keys), lambda part: run(query, keys=keys[part]), readers
    ):
        for key, node, stated in zip(*columns, strict=True):
            found[key] = Stored(node, [parse_description(text) for text in stated])
    return found


def keys_of_source(run: Run, source: str) -> list[str]:
    return list(run(statement("load/entities_of_source"), source=source)[0]["keys"])


def write_entities(
    run: Run, wanted: Mapping[str, Sequence[Description]], stored: Mapping[str, Stored]
) -> dict[str, int]:
    """Give each key exactly these descriptions, and return the nodes that had to be created."""
    new: dict[tuple[str, ...], list[dict[str, Any]]] = {}
    updates = []
    for key, descriptions in wanted.items():
        if key in stored:
            if _texts(descriptions) != _texts(stored[key].descriptions):
                updates.append(_update(key, stored[key].descriptions, descriptions))
        elif descriptions:
            labels, properties = merged(key, descriptions)
            new.setdefault(labels, []).append(properties)
    created: dict[str, int] = {}
    with track("Writing entities", len(updates) + sum(map(len, new.values()))) as advance:
        for labels, rows in new.items():
            query = statement("load/create_entities", labels=":".join(map(quoted, labels)))
            for part in _by_weight(rows):
                nodes = run(query, rows=rows[part])[0]["nodes"]
                created.update(zip((row["_key"] for row in rows[part]), nodes, strict=True))
                advance(len(nodes))
        for part in _by_weight([update["properties"] for update in updates]):
            run(statement("load/update_entities"), rows=updates[part])
            advance(len(updates[part]))
    return created


def delete_entities(run: Run, keys: Sequence[str]) -> set[str]:
    """Return the keys of the nodes that were spared, because a user's own relationships touch them."""
    spared: set[str] = set()
    # Small batches, as each may take hundreds of derived ties with it.
    for part in batches("Removing entities", len(keys), WRITE_BATCH // 40):
        spared.update(key for (key,) in run(statement("load/delete_entities"), keys=keys[part]))
    return spared


def _texts(descriptions: Sequence[Description]) -> set[str]:
    return {each.text() for each in descriptions}


def _update(key: str, old: Sequence[Description], new: Sequence[Description]) -> dict[str, Any]:
    before, after = merged(key, old), merged(key, new)
    return {
        "properties": dict.fromkeys(before.properties) | after.properties,
        "labels": list(after.labels),
        "dropped": sorted(set(before.labels) - {ENTITY_LABEL, *after.labels}),
    }


def _by_weight(rows: Sequence[dict[str, Any]]) -> Iterator[slice]:
    start = weight = 0
    for stop, row in enumerate(rows, 1):
        weight += sum(map(len, row["_stated"]))
        if stop - start == WRITE_BATCH or weight > BATCH_CHARACTERS or stop == len(rows):
            yield slice(start, stop)
            start, weight = stop, 0
