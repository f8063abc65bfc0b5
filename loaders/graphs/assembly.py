"""From the nodes and edges of a graph file to Tables."""

import re

from tiefinder.loaders.builder import TablesBuilder
from tiefinder.loaders.exports import ExportError, in_records
from tiefinder.loaders.graphs.edge_properties import EdgeProperties
from tiefinder.loaders.graphs.node_link import NAME_ATTRIBUTES, Edge, Node, NodeLink
from tiefinder.loaders.graphs.node_types import NodeTypes
from tiefinder.loaders.options import ReadOptions
from tiefinder.loaders.tables import Tables
from tiefinder.loaders.typed_values import one_line
from tiefinder.loaders.vocabulary import FACT_TO, KNOWS, MEMBER_OF, ORGANIZATION, PERSON, kind_name

# A fact that the source does not name, between types for which we have no word either.
LINKED_TO = "LINKED_TO"
# Someone who owns, sued or audited an organization is no colleague of its members.
BELONGING = re.compile(
    r"(^|_)(MEMBER|WORK|EMPLOY|AFFILIAT|BELONG|OFFICER|DIRECT|BOARD|STAFF|LEAD|HEAD|CHAIR|MANAG|FOUND|PART|JOIN"
    r"|SERV|STUD|ATTEND|PRESIDENT|SECRETARY|TRUSTEE|CEO|IN$|AT$)"
)
# Where our exports have a person's id: networkx renames it in GEXF.
EXPORTED_ID = ("key", "networkx_key")


def as_tables(graph: NodeLink, options: ReadOptions) -> Tables:
    _refuse_export(graph)
    properties = EdgeProperties(graph, options)
    edges = properties.ties()
    _add_undeclared(graph, edges)
    types = NodeTypes(graph, edges, options).decide()
    builder = TablesBuilder()
    ends = {handle: _add_entity(builder, node, types[handle]) for handle, node in graph.nodes.items()}
    tie = kind_name(options.tie) if options.tie else None
    for edge in edges:
        _add_fact(builder, edge, ends[edge.source], ends[edge.target], tie, options.relation)
    tables = builder.build()
    properties.add_times(tables)
    tables.notes += graph.notes
    return tables


def _refuse_export(graph: NodeLink) -> None:
    """Its recorded ties go with it: they are copies, between nodes that are only numbered."""
    numbered = [node for node in graph.nodes.values() if re.fullmatch(r"n\d+", node.key)]
    ids = {node.key: str(value) for node in numbered for name, value in node.values if name in EXPORTED_ID}
    records = (edge.values.items() for edge in graph.edges)
    if holds := in_records(records, our_ends=len(ids) > len(graph.nodes) / 2):
        leads = [edge for edge in graph.edges if edge.values.get("status") != "recorded"]
        ends = [[ids.get(str(end), str(end)) for end in (edge.source, edge.target)] for edge in leads]
        raise ExportError(graph.path, holds, ends)


def _add_undeclared(graph: NodeLink, edges: list[Edge]) -> None:
    listed = len(graph.nodes)
    for edge in edges:
        for handle in (edge.source, edge.target):
            if handle not in graph.nodes:
                graph.nodes[handle] = Node(str(handle), edge.line, declared=not listed)
    if 0 < listed < len(graph.nodes):
        graph.notes.append(f"Ends of edges that are not listed as nodes: {len(graph.nodes) - listed:,}.")


def _add_entity(builder: TablesBuilder, node: Node, type_: str) -> tuple[int, str]:
    entity = builder.entity(type_, node.key, (type_, *node.labels), node.name, node.declared)
    # With its type in the key, since True and 1 are equal.
    for attribute, value, _ in dict.fromkeys((*pair, type(pair[1])) for pair in node.values):
        if attribute.lower() not in NAME_ATTRIBUTES or one_line(value) not in (node.name, node.key):
            builder.value(entity, attribute, value)
    return entity, type_


def _add_fact(
    builder: TablesBuilder,
    edge: Edge,
    start: tuple[int, str],
    end: tuple[int, str],
    tie: str | None,
    relation: str | None,
) -> None:
    if start[1] != PERSON and end[1] == PERSON:
        start, end = end, start
    stated = kind_name(edge.relation) if edge.relation else None
    if start[1] != PERSON:
        type_ = stated or LINKED_TO
    elif end[1] == PERSON:
        type_ = tie or stated or KNOWS
    elif relation:
        type_ = relation
    elif end[1] == ORGANIZATION and stated and not BELONGING.search(stated):
        type_ = stated
    else:
        type_ = FACT_TO.get(end[1]) or stated or MEMBER_OF
    if stated and type_ != edge.relation:
        edge.values["term"] = edge.relation
    # A membership starts at the person whichever way it was drawn, so its direction says nothing.
    if edge.directed is not None and (start[1] == PERSON) == (end[1] == PERSON):
        edge.values["directed"] = edge.directed
    builder.fact(start[0], end[0], type_, edge.line, edge.values)
