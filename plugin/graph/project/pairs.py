"""Running a kind's query without writing anything."""

from collections.abc import Collection
from typing import Any

from tiefinder.cypher import quoted, statement
from tiefinder.errors import InputError
from tiefinder.graph.client.store import RefusedError, Store
from tiefinder.graph.schema.kinds import Kind
from tiefinder.graph.schema.layout import Layout


def query_of(layout: Layout, kind: Kind) -> str:
    """For any layout, and with the groups in `$large` left out, as nothing may have marked them."""
    people = {} if layout.own else {"person": layout.person, "ordered": _ordered(layout)}
    return kind.query(large="id(g) IN $large", **people)


def _ordered(layout: Layout) -> str:
    return f"{layout.key('a')} < {layout.key('b')}"


def read_pairs(
    store: Store, layout: Layout, kind: Kind, large: Collection[int], described: bool = False
) -> dict[str, Any]:
    """Columns `starts` and `ends` of node ids, lower key first; if `described`, `keys` and `through`."""
    query = query_of(layout, kind)
    details = ", collect(ends[0]._key + ends[1]._key) AS keys, collect(through) AS through"
    try:
        columns, _ = store.run_as_typed(statement("pull/columns_of", query=query), {"large": []}, write=False)
        if len(columns) < 2:
            raise InputError(f"tiefinder.toml: the query of kind {kind.name} must return two people a row")
        wrapped = statement(
            "pull/pairs",
            query=query,
            first=quoted(columns[0]),
            second=quoted(columns[1]),
            through="coalesce(toStringList([] + through), [])" if "through" in columns else "[]",
            person=layout.person,
            ordered=_ordered(layout),
            details=details if described else "",
        )
        return store.read(wrapped, large=list(large))[0].data()
    except RefusedError as error:
        if not error.code.startswith("Neo.ClientError.Statement"):
            raise
        raise InputError(f"tiefinder.toml: the query of kind {kind.name} failed. {error}") from error
