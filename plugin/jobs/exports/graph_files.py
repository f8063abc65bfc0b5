"""Leads as a graph, with the recorded ties around them, for Gephi and its like."""

from collections.abc import Collection, Iterator
from pathlib import Path

import pandas as pd

from tiefinder.graph.browse.lookup import Entity, entities_by_key
from tiefinder.graph.browse.surroundings import ties_around
from tiefinder.graph.publish.lead_table import rows_of
from tiefinder.jobs.context import Context
from tiefinder.jobs.exports.graph_xml import Attributes, Graph, gexf, graphml
from tiefinder.progress import notice

MOST_RECORDED = 500_000
_TOLD = ("kind", "score", "rank", "job", "why", "basis")
# Only where they hold.
_MARKS = ("out_of_date", "guess")
_ENDS = ("a_key", "a_id", "a_name", "b_key", "b_id", "b_name")


def write_graph(context: Context, leads: pd.DataFrame, path: Path, suffix: str) -> None:
    graph = _graph(context, leads)
    with path.open("w", encoding="utf-8", newline="\n", buffering=1 << 20) as file:
        file.writelines(gexf(graph) if suffix == ".gexf" else graphml(graph))


def _graph(context: Context, leads: pd.DataFrame) -> Graph:
    graph, places = Graph([], []), dict[str, int]()

    def place(key: str, id_: str, name: str) -> int:
        if key not in places:
            places[key] = len(graph.nodes)
            graph.nodes.append({"label": name, "key": id_})
        return places[key]

    def typed(end: Entity) -> int:
        at = place(end.key, end.id, end.name)
        graph.nodes[at]["type"] = "Person" if end.is_person else "Group"
        return at

    for lead in rows_of(leads.filter([*_ENDS, *_TOLD, *_MARKS])):
        told = {name: lead[name] for name in _TOLD} | {name: lead[name] for name in _MARKS if lead.get(name)}
        a = place(lead["a_key"], lead["a_id"], lead["a_name"])
        b = place(lead["b_key"], lead["b_id"], lead["b_name"])
        graph.edges.append(({"status": "predicted"} | told, [(a, b)]))
    keys = set(places)
    around = ties_around(context.store, context.layout, keys, MOST_RECORDED)
    if not around.is_whole:
        notice(f"Only {MOST_RECORDED:,} recorded ties are included. Export fewer leads to get all of theirs.")
    at = {end.node: typed(end) for end in around.ends}
    for like, pairs in around.ties.items():
        if like.basis != "confirmed":
            told = _recorded(like.kind, "; ".join(sorted(like.sources)), like.basis)
            graph.edges.append((told, [(at[a], at[b]) for a, b in pairs]))
    for first, second, told in _confirmed(context, keys):
        graph.edges.append((told, [(typed(first), typed(second))]))
    return graph


def _recorded(kind: str, sources: str, basis: str) -> Attributes:
    return {"status": "recorded", "kind": kind, "sources": sources, "basis": basis}


def _confirmed(context: Context, keys: Collection[str]) -> Iterator[tuple[Entity, Entity, Attributes]]:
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
            told = {"confirmed_as": each.kind, "confirmed_by": each.by, "confirmed_on": f"{each.at:%Y-%m-%d}"}
            yield known[each.a_key], known[each.b_key], _recorded("CONFIRMED", "verdict", "confirmed") | told
