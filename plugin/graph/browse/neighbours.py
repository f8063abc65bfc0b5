"""What is recorded around one person, and between two."""

import re
from collections.abc import Collection
from typing import Any, NamedTuple

from tiefinder.cypher import quoted, statement
from tiefinder.graph.browse.lookup import Entity, identity
from tiefinder.graph.client.store import Store
from tiefinder.graph.pull.attributes import native
from tiefinder.graph.results.muted import muted_nodes
from tiefinder.graph.schema.layout import Layout

# How a reason begins a chain in which one thing is linked to another.
LINKED_CHAIN = re.compile(r"joins them: |join them in \d steps: ")


class Ties(NamedTuple):
    type: str
    total: int
    others: list[Entity]


class Chains(NamedTuple):
    # How many people and groups both ends are joined to.
    shared: int
    # The entities between the two ends, for each of a few chains.
    between: list[list[Entity]]


def labels_and_properties(store: Store, entity: Entity) -> tuple[list[str], dict[str, list[Any]]]:
    for labels, properties in store.read(statement("browse/neighbours/entity"), node=entity.node):
        return labels, {name: native(value) for name, value in properties}
    return [], {}


def ties_of(store: Store, layout: Layout, entity: Entity, types: Collection[str], most: int) -> list[Ties]:
    rows = store.read(_query("ties", layout, types), node=entity.node, most=most)
    return [Ties(type_, total, [Entity(*each) for each in others]) for type_, total, others in rows]


def chains_between(
    store: Store, layout: Layout, ends: tuple[Entity, Entity], types: Collection[str], why: str, most: int
) -> Chains:
    """Through the links that `why` names, and what they share, the named first; else the shortest."""
    nodes = {"a": ends[0].node, "b": ends[1].node, "muted": list(muted_nodes(store.read, layout).values())}
    found = store.read(_query("shared", layout, types), why=why, most=most, **nodes)
    shared, chains = found[0] if found else (0, [])
    if LINKED_CHAIN.search(why):
        chains[:0] = [chain for (chain,) in store.read(_query("named", layout, types), why=why, **nodes)]
    chains = chains or [chain for (chain,) in store.read(_query("chains", layout, types), **nodes)]
    return Chains(shared, [[Entity(*each) for each in chain] for chain in chains])


def _query(name: str, layout: Layout, types: Collection[str]) -> str:
    expression = "|".join(map(quoted, types)) or "TiefinderNone"
    return statement(f"browse/neighbours/{name}", types=expression, **identity(layout))
