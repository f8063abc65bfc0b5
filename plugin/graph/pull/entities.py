"""Pulling every entity with all that is stated of it, as columns."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd
import pyarrow as pa

from tiefinder.cypher import quoted, statement
from tiefinder.graph.client.batches import read_pages
from tiefinder.graph.client.store import Store
from tiefinder.graph.pull.facts import detail_number, fact_pages
from tiefinder.graph.pull.links import count_relationships
from tiefinder.graph.pull.pull import Nodes, sorted_nodes
from tiefinder.graph.schema.catalogue import Catalogue
from tiefinder.graph.schema.layout import Layout

_VALUES = pa.schema({"entity": pa.int32(), "field": pa.large_string(), "value": pa.large_string()})


@dataclass(frozen=True)
class Entities:
    """Numbered from 0."""

    nodes: Nodes
    # Each distinct pair of labels and sources, and (entities,): which of those each has.
    origins: list[tuple[Sequence[str], Sequence[str]]]
    origin: np.ndarray


def pull_entities(store: Store, layout: Layout) -> Entities:
    every = np.sort(store.read(statement("pull/things", things=layout.entity))[0]["nodes"]).tolist()
    query = statement("pull/entities", key=layout.key("n"), name=layout.name("n"))
    origins: dict[tuple[Sequence[str], Sequence[str]], int] = {}
    nodes, keys, names, origin = list[int](), list[str](), list[str](), list[int]()
    for page in read_pages("Reading records", len(every), lambda part: store.read(query, page=every[part])):
        for row in page:
            shared = origins.setdefault((tuple(row["labels"]), tuple(row["sources"])), len(origins))
            origin += [shared] * len(row["nodes"])
            nodes += row["nodes"]
            keys += row["keys"]
            names += row["names"]
    found, order = sorted_nodes(nodes, keys, names)
    return Entities(found, list(origins), np.array(origin, np.int32)[order])


def pull_texts(store: Store, nodes: Nodes, wanted: np.ndarray, names: list[str]) -> pd.DataFrame:
    """`entity`, `field` and `value`, for the `wanted` of the nodes, in the order of the entities."""
    query, asked = statement("pull/texts"), np.sort(nodes.nodes[wanted]).tolist() if names else []

    def page(part: slice) -> list[pa.Table]:
        # Packed at once, since millions of Python's own strings would take several times the memory.
        return [
            pa.table([nodes.positions(np.array(owners)), pa.repeat(name, len(texts)), texts], schema=_VALUES)
            for name, owners, texts in store.read(query, page=asked[part], names=names)
        ]

    nodes.positions(np.empty(0, int))  # builds the index before two threads use it
    parts = [each for tables in read_pages("Reading attributes", len(asked), page) for each in tables]
    table = pa.concat_tables([_VALUES.empty_table(), *parts])
    values: pd.DataFrame = table.sort_by([("entity", "ascending"), ("field", "ascending")]).to_pandas()
    return values


def pull_stated_facts(
    store: Store, layout: Layout, catalogue: Catalogue, nodes: Nodes, is_wanted: Callable[[str], bool]
) -> pd.DataFrame:
    """`a`, `b` and `seconds` for the relationships of the wanted types that tiefinder did not make up."""
    types = list(filter(is_wanted, catalogue.types))
    moment = detail_number(layout, catalogue.properties, "time", "r", None)
    query = statement(
        "pull/facts",
        pattern=f"(a)-[r:{'|'.join(map(quoted, types))}]->(b)",
        condition=" AND NOT r._tiefinder IS :: STRING NOT NULL",
        type="null",
        made="null",
        details=f", collect(coalesce({moment}, NaN)) AS time" if moment else "",
    )
    count = count_relationships(store, types)
    pages = [page for _, page in fact_pages(store, query, np.sort(nodes.nodes), count, {})] if count else []
    a, b = (nodes.positions(_joined((page[end] for page in pages), int)) for end in ("starts", "ends"))
    seconds = _joined((page["time"] for page in pages), float) if moment else np.full(len(a), np.nan)
    order = np.lexsort((seconds, b, a))
    order = order[(a[order] >= 0) & (b[order] >= 0)]
    return pd.DataFrame({"a": a[order], "b": b[order], "seconds": seconds[order]})


def _joined(parts: Iterable[np.ndarray], type_: type) -> np.ndarray:
    return np.concatenate([np.empty(0, type_), *parts])
