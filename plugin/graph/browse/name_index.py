"""The index of names, which a large loaded graph has. A small one is scanned as quickly."""

import time
from contextlib import suppress

from tiefinder.cypher import statement
from tiefinder.graph.client.batches import batches, read_columns
from tiefinder.graph.client.lock import Lock
from tiefinder.graph.client.store import RefusedError, Store
from tiefinder.graph.schema.catalogue import read_catalogue
from tiefinder.graph.schema.layout import Layout
from tiefinder.graph.schema.name_terms import terms_of
from tiefinder.graph.schema.other_names import other_names

FEWEST_INDEXED = 20_000
POLL_SECONDS = 0.1


def is_large(store: Store, layout: Layout) -> bool:
    query = statement("browse/survey/count", pattern=f"(:{layout.entity if layout.own else layout.person})")
    return bool(store.read(query)[0]["count"] >= FEWEST_INDEXED)


def has_name_index(store: Store, layout: Layout) -> bool:
    return layout.own and is_large(store, layout) and _state(store) == "ONLINE"


def index_names(lock: Lock, layout: Layout) -> None:
    """Build it in one go once the graph is large. From then on Neo4j keeps it up to date."""
    store = lock.store
    if not layout.own or not is_large(store, layout) or _state(store):
        return
    # The terms come first, so that an index is never there without them.
    _add_terms(lock, layout)
    begin_name_index(store)
    await_name_index(store)


def begin_name_index(store: Store) -> None:
    with suppress(RefusedError):  # a user who may only write does without it
        store.write(statement("browse/name_index/create"))


def await_name_index(store: Store) -> None:
    while _state(store) == "POPULATING":
        time.sleep(POLL_SECONDS)


def _add_terms(lock: Lock, layout: Layout) -> None:
    """For entities that an earlier release stored. A load writes them with the entity."""
    store = lock.store
    lacking = store.read(statement("browse/name_index/lacking"))[0]["nodes"]
    aliases = other_names(read_catalogue(store), "n")
    query = statement("browse/name_index/names", name=layout.name("n"), aliases=aliases)
    nodes, ids, names = read_columns(store.read, "Reading names", query, lacking, 3)
    terms = [terms_of(id_, filter(None, each)) for id_, each in zip(ids, names, strict=True)]
    for part in batches("Indexing names", len(nodes)):
        lock.write(statement("browse/name_index/fill"), nodes=nodes[part], terms=terms[part])


def _state(store: Store) -> str | None:
    try:
        return next((state for (state,) in store.read(statement("browse/name_index/state"))), None)
    except RefusedError:  # listing indexes is a privilege of its own
        return "UNKNOWN"
