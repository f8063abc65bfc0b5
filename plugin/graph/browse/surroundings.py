"""What a hand-over needs beside the leads: the recorded ties around some people."""

from collections.abc import Collection
from typing import Any

from tiefinder.cypher import statement
from tiefinder.graph.browse.lookup import identity
from tiefinder.graph.client.store import Store
from tiefinder.graph.publish.leads import ends
from tiefinder.graph.results.muted import muted_nodes
from tiefinder.graph.schema.layout import Layout


def ties_around(store: Store, layout: Layout, keys: Collection[str], most: int) -> list[dict[str, Any]]:
    query = statement("browse/lookup/around", **identity(layout), **ends(layout))
    muted = list(muted_nodes(store.read, layout).values())
    (columns,) = store.read(query, keys=list(keys), muted=muted, most=most)
    names = columns.keys()
    return [dict(zip(names, row, strict=True)) for row in zip(*columns, strict=True)]
