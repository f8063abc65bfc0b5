"""What a hand-over needs beside the leads: the recorded ties around some people."""

from collections import defaultdict
from collections.abc import Collection
from typing import NamedTuple

from tiefinder.cypher import statement
from tiefinder.graph.browse.directory import Entity
from tiefinder.graph.browse.lookup import identity
from tiefinder.graph.client.store import Store
from tiefinder.graph.results.muted import muted_nodes
from tiefinder.graph.schema.layout import Layout

NodePair = tuple[int, int]


class Like(NamedTuple):
    """What some ties have in common."""

    kind: str
    basis: str
    sources: frozenset[str]


class Surroundings(NamedTuple):
    ends: list[Entity]
    # Each pair once for each kind and basis, however many sources state it.
    ties: dict[Like, list[NodePair]]
    is_whole: bool


def ties_around(store: Store, layout: Layout, keys: Collection[str], most: int) -> Surroundings:
    query = statement("browse/lookup/around", **identity(layout))
    muted = list(muted_nodes(store.read, layout).values())
    rows = store.read(query, keys=list(keys), muted=muted, most=most)
    nodes = sorted({node for row in rows for side in ("starts", "ends") for node in row[side]})
    (columns,) = store.read(statement("browse/lookup/ends", **identity(layout)), nodes=nodes)
    known = set(columns[0])
    stated: dict[tuple[str, str], dict[NodePair, frozenset[str]]] = defaultdict(dict)
    for kind, basis, source, starts, ends in rows:
        own, earlier = frozenset([source] if source is not None else []), stated[kind, basis]
        for pair in filter(known.issuperset, zip(starts, ends, strict=True)):
            earlier[pair] = earlier[pair] | own if pair in earlier else own
    ties: dict[Like, list[NodePair]] = {}
    for (kind, basis), pairs in stated.items():
        by_sources = defaultdict(list)
        for pair, sources in pairs.items():
            by_sources[sources].append(pair)
        ties |= {Like(kind, basis, sources): each for sources, each in by_sources.items()}
    return Surroundings(list(map(Entity, *columns)), ties, sum(len(row["starts"]) for row in rows) < most)
