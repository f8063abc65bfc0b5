"""`query`: the user's own Cypher, or one of the ready-made queries."""

from __future__ import annotations

from typing import Any

from tiefinder.cypher import ready_made, statement
from tiefinder.deferred import pd
from tiefinder.errors import InputError
from tiefinder.graph.browse.lookup import element_id, find_entity
from tiefinder.graph.client.store import RefusedError
from tiefinder.graph.pull.attributes import native
from tiefinder.jobs.context import Context


def run_query(
    context: Context, cypher: str, parameters: dict[str, Any], write: bool
) -> tuple[list[str], list[dict[str, Any]]]:
    """The names of the columns, and one dictionary a row."""
    text = statement(f"queries/{cypher}") if cypher in ready_made() else cypher
    if not text.strip():
        raise InputError(f"Give a Cypher query, or one of: {', '.join(ready_made())}.")
    if cypher in ready_made():
        # Each of their parameters is a person or an organization, but for `subjects`, which lists some.
        parameters = {
            name: [_element(context, each) for each in _listed(given)]
            if name == "subjects"
            else _element(context, given)
            for name, given in parameters.items()
            if f"${name} " in text
        }
    try:
        return context.store.run_as_typed(text, parameters, write)
    except (TypeError, ValueError) as error:
        raise InputError(f"A parameter cannot be sent to Neo4j: {error}") from error
    except RefusedError as error:
        if error.code.endswith("AccessMode"):
            raise InputError("This query would change the database. Add --write to allow that.") from error
        if error.code.endswith("ParameterMissing"):
            raise InputError(f"{error}. Give each with --param NAME=VALUE.") from error
        raise


def query_table(context: Context, cypher: str, parameters: dict[str, Any], write: bool) -> pd.DataFrame:
    columns, rows = run_query(context, cypher, parameters, write)
    return pd.DataFrame([[native(row[name]) for name in columns] for row in rows], columns=columns)


def _element(context: Context, text: str) -> str:
    return element_id(context.store, find_entity(context.store, context.layout, text))


def _listed(given: Any) -> list[str]:
    """A name may hold a comma, so semicolons part them."""
    return list(given) if isinstance(given, list | tuple) else list(filter(str.strip, str(given).split(";")))
