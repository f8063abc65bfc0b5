"""The read-only questions that `audit` asks."""

from collections.abc import Collection
from dataclasses import dataclass
from typing import Any

import neo4j
import numpy as np

from tiefinder.cypher import statement
from tiefinder.graph.browse.lookup import identity
from tiefinder.graph.client.store import Store
from tiefinder.graph.project.group_sizes import large_groups
from tiefinder.graph.project.pairs import read_pairs
from tiefinder.graph.pull.pull import Nodes, Stated, pull_stated, read_people
from tiefinder.graph.schema.catalogue import Catalogue
from tiefinder.graph.schema.kinds import GroupKind
from tiefinder.graph.schema.layout import Layout
from tiefinder.settings import TieSettings


@dataclass(frozen=True)
class Outline:
    """What a run would pull, but for attributes and the pairs within groups."""

    people: Nodes
    stated: Stated
    # Node ids: (people, groups) for each kind of group, and the two ends of each pair that a query gives.
    memberships: dict[GroupKind, tuple[np.ndarray, np.ndarray]]
    queried: list[tuple[np.ndarray, np.ndarray]]
    # The size of each group that is not expanded.
    large: dict[int, int]


def read_outline(store: Store, layout: Layout, catalogue: Catalogue, settings: TieSettings) -> Outline:
    people = read_people(store, layout)
    stated = pull_stated(store, layout, catalogue, people, {})
    memberships = stated.memberships(layout)
    large = large_groups(list(memberships.values()), settings)
    kinds = [kind for kind in layout.query_kinds if not kind.basis or set(kind.basis) & set(catalogue.types)]
    found = [read_pairs(store, layout, kind, large) for kind in kinds]
    queried = [(np.array(each["starts"], int), np.array(each["ends"], int)) for each in found]
    return Outline(people, stated, memberships, queried, large)


def ask(store: Store, layout: Layout, question: str, **parameters: Any) -> list[neo4j.Record]:
    """Run one of the statements in cypher/audit."""
    return store.read(statement(f"browse/audit/{question}", **identity(layout)), **parameters)


def describe_nodes(store: Store, layout: Layout, nodes: Collection[int]) -> dict[int, tuple[str, list[str]]]:
    """A name and the labels of any node, even one that the layout does not map."""
    rows = ask(store, layout, "described", nodes=list(nodes))
    return {node: (name, sorted(labels)) for node, name, labels in rows}
