"""Leads as a graph, with the recorded ties around them, for Gephi and its like."""

import itertools
from pathlib import Path
from typing import Any

import networkx as nx
import pandas as pd

from tiefinder.graph.browse.surroundings import ties_around
from tiefinder.jobs.context import Context
from tiefinder.jobs.drawing.lettering import xml_text
from tiefinder.progress import notice

MOST_RECORDED = 500_000
_LEAD_COLOUR = {"r": 213, "g": 94, "b": 0, "a": 1.0}


def write_graphml(context: Context, leads: pd.DataFrame, path: Path) -> None:
    nx.write_graphml(_graph(context, leads), path, named_key_ids=True, edge_id_from_attribute="number")


def write_gexf(context: Context, leads: pd.DataFrame, path: Path) -> None:
    graph = _graph(context, leads)
    for *_, edge in graph.edges(data=True):
        edge["id"] = edge.pop("number")
        if edge["status"] == "predicted":
            edge["viz"] = {"color": _LEAD_COLOUR}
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
        told = {name: lead[name] for name in ("kind", "score", "rank", "job", "why")}
        join(lead, status="predicted", **told, **marks)
    recorded = ties_around(context.store, context.layout, list(numbers), MOST_RECORDED)
    if len(recorded) == MOST_RECORDED:
        notice(f"Only {MOST_RECORDED:,} recorded ties are included. Export fewer leads to get all of theirs.")
    for tie in recorded:
        join(tie, status="recorded", kind=tie["kind"], sources="; ".join(sorted(tie["sources"])))
    return graph
