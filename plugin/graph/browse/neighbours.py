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


class Ties(NamedTuple):
    type: str
    is_derived: bool
    total: int
    others: list[Entity]
    # For each of them, a group that a derived tie came through, or nothing.
    through: list[str]


class Reach(NamedTuple):
    people: int
    things: int


def labels_and_properties(store: Store, entity: Entity) -> tuple[list[str], dict[str, list[Any]]]:
    for labels, properties in store.read(statement("browse/neighbours/entity"), node=entity.node):
        return labels, {name: native(value) for name, value in properties}
    return [], {}


def ties_of(store: Store, layout: Layout, entity: Entity, types: Collection[str], most: int) -> list[Ties]:
    rows = store.read(_query("ties", layout, types), node=entity.node, most=most)
    return [Ties(*row)._replace(others=[Entity(*each) for each in row["others"]]) for row in rows]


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
        return self._store.read(_query(name, self._layout, self._types), muted=self._muted, **values)


def _query(name: str, layout: Layout, types: Collection[str]) -> str:
    expression = "|".join(map(quoted, types)) or "TiefinderNone"
    return statement(f"browse/neighbours/{name}", types=expression, **identity(layout))
