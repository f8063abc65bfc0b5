"""Leads as a graph, with the recorded ties around them, for Gephi and its like."""

import itertools
from collections.abc import Collection, Iterator
from pathlib import Path
from typing import Any

import networkx as nx
import pandas as pd

from tiefinder.graph.browse.lookup import entities_by_key
from tiefinder.graph.browse.surroundings import ties_around
from tiefinder.jobs.context import Context
from tiefinder.jobs.drawing.gexf import look_of
from tiefinder.jobs.drawing.lettering import xml_text
from tiefinder.progress import notice

MOST_RECORDED = 500_000


def write_graphml(context: Context, leads: pd.DataFrame, path: Path) -> None:
    nx.write_graphml(_graph(context, leads), path, named_key_ids=True, edge_id_from_attribute="number")


def write_gexf(context: Context, leads: pd.DataFrame, path: Path) -> None:
    graph = _graph(context, leads)
    for *_, edge in graph.edges(data=True):
        edge["id"] = edge.pop("number")
        edge["viz"] = look_of(edge["basis"])
    nx.write_gexf(graph, path, prettyprint=False)


def _graph(context: Context, leads: pd.DataFrame) -> nx.MultiGraph:
    graph, numbers, edges = nx.MultiGraph(), dict[str, str](), itertools.count()

    def join(row: dict[Any, Any], **attributes: Any) -> None:
        for end in "ab":
            node = numbers.setdefault(row[f"{end}_key"], f"n{len(numbers)}")
            if node not in graph:
                graph.add_node(node, label=xml_text(row[f"{end}_name"]), key=xml_text(row[f"{end}_id"]))
            if f"{end}_person" in row:
                graph.nodes[node]["type"] = "Person" if row[f"{end}_person"] else "Group"
        cleaned = {name: xml_text(value) for name, value in attributes.items()}
        graph.add_edge(numbers[row["a_key"]], numbers[row["b_key"]], number=f"e{next(edges)}", **cleaned)

    for lead in leads.to_dict("records"):
        marks = {name: lead[name] for name in ("out_of_date", "guess") if lead.get(name)}
        told = {name: lead[name] for name in ("kind", "score", "rank", "job", "why", "basis")}
        join(lead, status="predicted", **told, **marks)
    keys = set(numbers)
    recorded = ties_around(context.store, context.layout, keys, MOST_RECORDED)
    if len(recorded) == MOST_RECORDED:
        notice(f"Only {MOST_RECORDED:,} recorded ties are included. Export fewer leads to get all of theirs.")
    for tie in (each for each in recorded if each["basis"] != "confirmed"):
        sources = "; ".join(sorted(tie["sources"]))
        join(tie, status="recorded", kind=tie["kind"], sources=sources, basis=tie["basis"])
    for ends, told in _confirmed(context, keys):
        join(ends, status="recorded", kind="CONFIRMED", sources="verdict", basis="confirmed", **told)
    return graph


def _confirmed(context: Context, keys: Collection[str]) -> Iterator[tuple[dict[str, Any], dict[str, str]]]:
    """From the verdicts, since a user's own graph has no ties that show them."""
    verdicts = [
        each
        for pair, each in context.verdicts().items()
        if each.verdict == "confirmed" and not pair.isdisjoint(keys)
    ]
    ends = {key for each in verdicts for key in (each.a_key, each.b_key)}
    known = entities_by_key(context.store, context.layout, ends)
    for each in verdicts:
        if each.a_key in known and each.b_key in known:
            row: dict[str, Any] = {}
            for end, one in (("a", known[each.a_key]), ("b", known[each.b_key])):
                row |= {f"{end}_{part}": getattr(one, part) for part in ("key", "id", "name")}
                row[f"{end}_person"] = one.is_person
            yield row, {"confirmed_as": each.kind, "confirmed_by": each.by, "confirmed_on": f"{each.at:%Y-%m-%d}"}
