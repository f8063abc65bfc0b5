"""What is recorded around two records that may be one."""

from collections.abc import Collection
from typing import NamedTuple

from tiefinder.cypher import quoted, statement
from tiefinder.graph.browse.lookup import Entity, identity
from tiefinder.graph.client.store import Store
from tiefinder.graph.results.muted import muted_nodes
from tiefinder.graph.schema.layout import Layout


class Around(NamedTuple):
    # "both", "a", "b", or "each other".
    whose: str
    are_people: bool
    total: int
    some: list[Entity]


def around_two(
    store: Store, layout: Layout, ends: tuple[Entity, Entity], types: Collection[str], most: int
) -> list[Around]:
    expression = "|".join(map(quoted, types)) or "TiefinderNone"
    query = statement("browse/neighbours/compared", types=expression, **identity(layout))
    muted = list(muted_nodes(store.read, layout).values())
    rows = store.read(query, a=ends[0].node, b=ends[1].node, muted=muted, most=most)
    return [
        Around(whose, people, total, [Entity(*each) for each in some]) for whose, people, total, some in rows
    ]
