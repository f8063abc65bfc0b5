"""What a hand-over needs beside the leads: the people on a list, and the recorded ties around some people."""

from collections.abc import Collection
from typing import Any

from tiefinder.cypher import statement
from tiefinder.graph.browse.lookup import identity
from tiefinder.graph.client.store import Store
from tiefinder.graph.publish.leads import ends
from tiefinder.graph.schema.layout import Layout


def keys_named(store: Store, layout: Layout, texts: Collection[str]) -> dict[str, set[str]]:
    """For each text, in lower case, the keys of those who have it as an id, name or alias."""
    found: dict[str, set[str]] = {}
    wanted = dict.fromkeys(map(str.lower, texts), True)
    for text, key in store.read(statement("browse/lookup/named", **identity(layout)), texts=wanted):
        found.setdefault(text, set()).add(key)
    return found


def ties_around(store: Store, layout: Layout, keys: Collection[str], most: int) -> list[dict[str, Any]]:
    query = statement("browse/lookup/around", **identity(layout), **ends(layout))
    (columns,) = store.read(query, keys=list(keys), most=most)
    names = columns.keys()
    return [dict(zip(names, row, strict=True)) for row in zip(*columns, strict=True)]
