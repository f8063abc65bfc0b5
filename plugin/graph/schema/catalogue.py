"""The relationship types and property names that the database has."""

from typing import NamedTuple

from tiefinder.cypher import statement
from tiefinder.graph.client.store import Store


class Catalogue(NamedTuple):
    """What the database holds, as far as Neo4j can tell without reading the graph."""

    types: list[str]
    properties: list[str]


def read_catalogue(store: Store) -> Catalogue:
    return Catalogue(*map(sorted, store.read(statement("schema/tokens"))[0]))
