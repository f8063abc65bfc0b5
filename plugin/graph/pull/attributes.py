"""Pulling people's attributes."""

from typing import Any

import numpy as np

from tiefinder.cypher import statement
from tiefinder.graph.client.batches import read_columns
from tiefinder.graph.client.store import Store
from tiefinder.graph.schema.catalogue import Catalogue
from tiefinder.graph.schema.layout import Layout

PEOPLE_SAMPLED, OUTLIERS = 300, 3

# For each property of each node: the node, the name and the value.
Entries = tuple[list[int], list[str], list[Any]]


def pull_attributes(store: Store, layout: Layout, catalogue: Catalogue, people: np.ndarray) -> Entries:
    return read_attributes(store, np.sort(people).tolist(), _names(layout, catalogue))


def read_attributes(store: Store, nodes: list[int], wanted: list[str]) -> Entries:
    query, nodes = statement("pull/attributes"), nodes if wanted else []
    nodes, names, values = read_columns(store.read, "Reading attributes", query, nodes, 3, names=wanted)
    return nodes, names, [value if type(value) is str else native(value) for value in values]


def estimate_attributes(store: Store, layout: Layout, catalogue: Catalogue, people: int) -> tuple[int, int]:
    """About how many values that pull would give, and how many characters of text."""
    # Odd, in case people alternate with other nodes.
    step = people // PEOPLE_SAMPLED | 1
    query = statement("pull/attribute_sizes", person=layout.person)
    sample = store.read(query, step=step, names=_names(layout, catalogue))[0]
    # The very largest may be alone of their kind, and must not stand for thousands.
    values, characters = (sum(sizes) + (step - 1) * sum(sorted(sizes)[:-OUTLIERS]) for sizes in sample)
    return values, characters


def native(value: Any) -> Any:
    """The driver's times as Python's own."""
    if isinstance(value, list):
        return [native(each) for each in value]
    return value.to_native() if hasattr(value, "to_native") else value


def _names(layout: Layout, catalogue: Catalogue) -> list[str]:
    return [name for name in catalogue.properties if layout.is_attribute(name)]
