"""Pulling the relationships that touch people, as columns of numbers."""

from collections.abc import Collection, Sequence
from concurrent.futures import ThreadPoolExecutor
from typing import Any, NamedTuple, TypeVar

import numpy as np

from tiefinder.cypher import quoted, statement
from tiefinder.graph.client.batches import READERS
from tiefinder.graph.client.store import Store
from tiefinder.graph.schema.catalogue import Catalogue
from tiefinder.graph.schema.layout import Layout
from tiefinder.progress import track

FACTS_A_PAGE = 400_000

# `starts` (always a person) and `ends` as node ids, and any of `weight`, `time` and `snapshot` (or NaN).
Name = TypeVar("Name")
FactColumns = dict[str, np.ndarray]


class Counts(NamedTuple):
    people: int
    outgoing: int
    incoming: int


def count_facts(store: Store, layout: Layout, catalogue: Catalogue) -> Counts:
    types = _type_expression(layout, catalogue) or "TiefinderNone"
    return Counts(*store.read(statement("pull/counts", label=quoted(layout.person_label), types=types))[0])


def pull_facts(
    store: Store,
    layout: Layout,
    catalogue: Catalogue,
    people: np.ndarray,
    marked: bool,
    snapshots: dict[str, int],
) -> dict[tuple[str, str | None], FactColumns]:
    """By type and by what made them: "derived", "predicted", or None for facts that are stated.

    Reading that mark costs time, so it is done only if `marked` says that such relationships may be there.
    `snapshots` has the place of each source that is one of a series.
    """
    counts, types = count_facts(store, layout, catalogue), _type_expression(layout, catalogue)
    if not types or not len(people):
        return {}
    parts = {
        "type": "type(r)",
        "made": "CASE WHEN r._tiefinder IS :: STRING THEN r._tiefinder END" if marked else "null",
        "details": detail_columns(layout, catalogue.properties, bool(snapshots)),
    }
    nodes = np.sort(people)
    outgoing = statement("pull/facts", pattern=f"(a)-[r:{types}]->(b)", condition="", **parts)
    pages = fact_pages(store, outgoing, nodes, counts.outgoing, snapshots)
    between_people = sum(int(np.isin(page["ends"], nodes).sum()) for _, page in pages)
    if counts.incoming > between_people:
        condition = f" AND NOT b:{layout.person}"
        incoming = statement("pull/facts", pattern=f"(a)<-[r:{types}]-(b)", condition=condition, **parts)
        pages += fact_pages(store, incoming, nodes, counts.incoming - between_people, snapshots)
    return {key: joined([page for each, page in pages if each == key]) for key in dict(pages)}


def joined(parts: Sequence[FactColumns]) -> FactColumns:
    columns = dict.fromkeys(column for part in parts for column in part)
    return {
        column: np.concatenate([part.get(column, np.full(len(part["starts"]), np.nan)) for part in parts])
        for column in columns
    }


def _type_expression(layout: Layout, catalogue: Catalogue) -> str:
    return "|".join(quoted(type_) for type_ in catalogue.types if layout.kind_of(type_))


def detail_columns(layout: Layout, present: Collection[str], series: bool) -> str:
    """A column for each detail whose property is in use. NaN keeps it in step, as collect skips null."""
    return "".join(
        f", collect(coalesce({number}, NaN)) AS {detail}"
        for detail in layout.details
        if (number := detail_number(layout, present, detail, "r", "$snapshots" if series else None))
    )


def detail_number(
    layout: Layout, present: Collection[str], detail: str, fact: str, series: str | None
) -> str | None:
    """The Cypher for a detail of the relationship `fact`. `series` is that for a map of sources to places."""
    cells = [f"{series}[{fact}.source]"] if series and detail == "snapshot" else []
    cells += [f"{fact}.{quoted(name)}" for name in layout.details.get(detail, ()) if name in present]
    if not cells:
        return None
    value = cells[0] if len(cells) == 1 else f"coalesce({', '.join(cells)})"
    return statement("pull/seconds", time=value) if detail == "time" else f"toFloatOrNull({value})"


def fact_pages(
    store: Store, query: str, nodes: np.ndarray, facts: int, snapshots: dict[str, int]
) -> list[tuple[Any, FactColumns]]:
    def page(chosen: np.ndarray) -> list[tuple[Any, FactColumns]]:
        return [
            ((row["type"], row["made"]), {name: np.array(column) for name, column in row.items()[2:]})
            for row in store.read(query, nodes=chosen.tolist(), snapshots=snapshots)
        ]

    count = max(READERS, facts // FACTS_A_PAGE + 1, len(nodes) // FACTS_A_PAGE + 1)
    pages = []
    with track("Reading ties", count) as advance, ThreadPoolExecutor(READERS) as pool:
        # Every nth block of people, so that hubs, which tend to be loaded first, spread over the pages.
        block = np.arange(len(nodes)) // 64 % count
        for found in pool.map(page, (nodes[block == each] for each in range(count))):
            pages += found
            advance(1)
    return pages


def apart_from(facts: FactColumns, nodes: Sequence[int]) -> FactColumns:
    """Those that touch none of the nodes."""
    if not nodes:
        return facts
    kept = ~np.isin(facts["starts"], nodes) & ~np.isin(facts["ends"], nodes)
    return {name: column[kept] for name, column in facts.items()}


def all_apart_from(facts: dict[Name, FactColumns], nodes: Sequence[int]) -> dict[Name, FactColumns]:
    """A kind that has no other facts is gone too."""
    return {name: left for name, each in facts.items() if len((left := apart_from(each, nodes))["starts"])}
