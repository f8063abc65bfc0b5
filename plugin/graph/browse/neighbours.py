"""What is recorded around one person, and between two."""

from collections.abc import Collection
from typing import Any, NamedTuple

from tiefinder.cypher import quoted, statement
from tiefinder.graph.browse.lookup import Entity, identity
from tiefinder.graph.client.store import Store
from tiefinder.graph.pull.attributes import native
from tiefinder.graph.results.muted import muted_nodes
from tiefinder.graph.schema.layout import Layout

# A group with more relationships than this ties nobody.
LARGEST_GROUP = 5_000


class Reach(NamedTuple):
    people: int
    things: int


def labels_and_properties(store: Store, entity: Entity) -> tuple[list[str], dict[str, list[Any]]]:
    for labels, properties in store.read(statement("browse/neighbours/entity"), node=entity.node):
        return labels, {name: native(value) for name, value in properties}
    return [], {}


class Joins:
    """What relationships of these types join, leaving out whatever is muted."""

    def __init__(self, store: Store, layout: Layout, types: Collection[str]) -> None:
        self._store, self._layout, self._types = store, layout, types
        self._muted = list(muted_nodes(store.read, layout).values())

    def shared(self, a: Entity, b: Entity) -> list[Entity]:
        """Those that say most come first."""
        return [Entity(*row) for row in self._read("shared", a=a.node, b=b.node)]

    def chains(self, a: Entity, b: Entity) -> list[list[Entity]]:
        """Those between the two, on a few of the shortest chains."""
        return [[Entity(*each) for each in chain] for (chain,) in self._read("chains", a=a.node, b=b.node)]

    def mentioned(self, starts: Collection[Entity], why: str) -> list[tuple[int, Entity, bool]]:
        """A start's node, a neighbour whose name is in `why`, and whether no group lies between them."""
        rows = self._read("mentioned", nodes=[each.node for each in starts], why=why, largest=LARGEST_GROUP)
        return [(start, Entity(*other), is_direct) for start, other, is_direct in rows]

    def reach(self, entities: Collection[Entity]) -> dict[int, Reach]:
        rows = self._read("reach", nodes=[each.node for each in entities])
        return {node: Reach(people, things) for node, people, things in rows}

    def _read(self, name: str, **values: Any) -> list[Any]:
        types = "|".join(map(quoted, self._types)) or "TiefinderNone"
        query = statement(f"browse/neighbours/{name}", types=types, **identity(self._layout))
        return self._store.read(query, muted=self._muted, **values)
