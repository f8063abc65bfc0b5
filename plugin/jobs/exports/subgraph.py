"""Leads as a py2neo Subgraph."""

from typing import Any

import pandas as pd

from tiefinder.errors import InputError
from tiefinder.graph.browse.lookup import entities_by_key
from tiefinder.jobs.context import Context
from tiefinder.jobs.exports.files import with_basis


def as_subgraph(context: Context, leads: pd.DataFrame) -> Any:
    """Its nodes and relationships are copies, bound to no database. py2neo keeps one relationship a pair."""
    try:
        from py2neo import Node, Relationship, Subgraph
    except ImportError as error:
        raise InputError("This needs py2neo. Install tiefinder with its py2neo extra.") from error
    layout = context.layout
    entities = entities_by_key(context.store, layout, {*leads["a_key"], *leads["b_key"]})
    nodes = {
        key: Node(*[layout.person_label] * each.is_person, id=each.id, name=each.name)
        for key, each in entities.items()
    }
    relationships = [
        Relationship(
            nodes[lead["a_key"]],
            layout.prediction_type,
            nodes[lead["b_key"]],
            **{name: lead[name] for name in ("job", "kind", "score", "rank", "run", "why", "basis")},
        )
        for lead in with_basis(context, leads).drop_duplicates(["a_key", "b_key"]).to_dict("records")
    ]
    return Subgraph(nodes.values(), relationships)
