"""From the nodes and edges of a graph file to Tables."""

import re

from tiefinder.loaders import vocabulary as ours
from tiefinder.loaders.builder import TablesBuilder
from tiefinder.loaders.exports import ExportError, in_records
from tiefinder.loaders.graphs.edge_properties import EdgeProperties
from tiefinder.loaders.graphs.node_link import NAME_ATTRIBUTES, Edge, Node, NodeLink
from tiefinder.loaders.graphs.node_types import NodeTypes
from tiefinder.loaders.lexicon import belongs, squeezed
from tiefinder.loaders.options import ReadOptions
from tiefinder.loaders.tables import COLUMN, Tables
from tiefinder.loaders.typed_values import one_line
from tiefinder.loaders.vocabulary import PERSON, kind_name, scope_of

# Where our exports have a person's id: networkx renames it in GEXF.
EXPORTED_ID = ("key", "networkx_key")


def as_tables(graph: NodeLink, options: ReadOptions) -> Tables:
    _refuse_export(graph)
    properties = EdgeProperties(graph, options)
    edges = properties.ties()
    _add_undeclared(graph, edges)
    types = NodeTypes(graph, edges, options).decide()
    builder = TablesBuilder(graph.path)
    ends = {handle: _add_entity(builder, node, types[handle]) for handle, node in graph.nodes.items()}
    tie = kind_name(options.tie) if options.tie else None
    for edge in edges:
        _add_fact(builder, edge, ends[edge.source], ends[edge.target], tie, options.relation)
    tables = builder.build()
    properties.add_times(tables)
    tables.notes += graph.notes
    tables.row_word = graph.cited_as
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
    scope = scope_of(type_)
    entity = builder.entity(scope, node.key, (scope, type_, *node.labels), node.name, node.declared)
    # With its type in the key, since True and 1 are equal.
    for attribute, value, _ in dict.fromkeys((*pair, type(pair[1])) for pair in node.values):
        if squeezed(attribute) not in NAME_ATTRIBUTES or one_line(value) not in (node.name, node.key):
            builder.value(entity, attribute, value)
    return entity, scope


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
        type_ = stated or ours.LINKED_TO
    elif end[1] == PERSON:
        type_ = tie or stated or ours.KNOWS
    elif relation:
        type_ = relation
    elif end[1] == ours.ORGANIZATION and stated and not belongs(stated):
        type_ = stated
    else:
        type_ = ours.FACT_TO.get(end[1]) or stated or ours.MEMBER_OF
    if stated and type_ != edge.relation:
        edge.values["term"] = edge.relation
    # A membership starts at the person whichever way it was drawn, so its direction says nothing.
    if edge.directed is not None and (start[1] == PERSON) == (end[1] == PERSON):
        edge.values["directed"] = edge.directed
    if edge.column:
        edge.values[COLUMN] = edge.column
    builder.fact(start[0], end[0], type_, edge.line, edge.values)
