"""What the node-and-edge formats have in common: each fills a NodeLink, which becomes Tables here."""

import re
from collections.abc import Hashable
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from tiefinder.errors import InputError
from tiefinder.loaders.builder import TablesBuilder
from tiefinder.loaders.exports import ExportError, in_records
from tiefinder.loaders.graphs.edge_properties import EdgeProperties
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
NAME_ATTRIBUTES = ("name", "label")
# Where our exports have a person's id: networkx renames it in GEXF.
EXPORTED_ID = ("key", "networkx_key")
# A default is copied to every node or edge, so a small file with many could fill the memory.
MAX_DEFAULTS = 200


@dataclass(slots=True)
class Node:
    key: str
    line: int
    values: list[tuple[str, Any]] = field(default_factory=list)
    # The format itself says that this is no person: it is of the second mode, or holds other nodes.
    is_group: bool = False
    # The labels that the node had in a graph database.
    labels: tuple[str, ...] = ()
    declared: bool = True
    name: str | None = field(init=False)

    def __post_init__(self) -> None:
        stated = (
            value for wanted in NAME_ATTRIBUTES for name, value in self.values if name.lower() == wanted
        )
        self.name = next(filter(None, map(one_line, stated)), None)


@dataclass(slots=True)
class Edge:
    source: Hashable
    target: Hashable
    line: int
    directed: bool | None
    values: dict[str, Any]
    # The name of the relation, where the format has a place for it.
    relation: str | None = None


class NodeLink:
    """Edges refer to nodes by handle: the node's key, unless the format numbers its nodes."""

    def __init__(self, path: Path) -> None:
        self.path = path
        self.nodes: dict[Hashable, Node] = {}
        self.edges: list[Edge] = []
        self.notes: list[str] = []

    def error(self, line: int, cause: str) -> InputError:
        return InputError(f"{self.path}, line {line}: {cause}")

    def key(self, text: object, line: int, what: str) -> str:
        if text is None or not str(text).strip():
            raise self.error(line, f"{what} is missing or blank; give it one")
        return str(text)

    def check_defaults(self, count: int, line: int) -> None:
        if count > MAX_DEFAULTS:
            raise self.error(
                line, f"more than {MAX_DEFAULTS} attributes have a default; export fewer of them"
            )

    def add_node(self, node: Node, handle: Hashable = None) -> None:
        first = self.nodes.setdefault(node.key if handle is None else handle, node)
        if first is node:
            return
        if len({first.name, node.name} - {None}) > 1:
            raise self.error(
                node.line,
                f"the id {node.key!r} is given to both {first.name!r} (line {first.line}) and"
                f" {node.name!r}; give each node its own id",
            )
        first.name = first.name or node.name
        first.values += node.values
        first.is_group |= node.is_group

    def tables(self, options: ReadOptions) -> Tables:
        self._refuse_export()
        properties = EdgeProperties(self, options)
        edges = properties.ties()
        self._add_undeclared(edges)
        types = NodeTypes(self, edges, options).decide()
        builder = TablesBuilder()
        ends = {handle: _add_entity(builder, node, types[handle]) for handle, node in self.nodes.items()}
        tie = kind_name(options.tie) if options.tie else None
        for edge in edges:
            _add_fact(builder, edge, ends[edge.source], ends[edge.target], tie, options.relation)
        tables = builder.build()
        properties.add_times(tables)
        tables.notes += self.notes
        return tables

    def _refuse_export(self) -> None:
        """Its recorded ties go with it: they are copies, between nodes that are only numbered."""
        numbered = [node for node in self.nodes.values() if re.fullmatch(r"n\d+", node.key)]
        ids = {
            node.key: str(value) for node in numbered for name, value in node.values if name in EXPORTED_ID
        }
        records = (edge.values.items() for edge in self.edges)
        if holds := in_records(records, our_ends=len(ids) > len(self.nodes) / 2):
            leads = [edge for edge in self.edges if edge.values.get("status") != "recorded"]
            ends = [[ids.get(str(end), str(end)) for end in (edge.source, edge.target)] for edge in leads]
            raise ExportError(self.path, holds, ends)

    def _add_undeclared(self, edges: list[Edge]) -> None:
        listed = len(self.nodes)
        for edge in edges:
            for handle in (edge.source, edge.target):
                if handle not in self.nodes:
                    self.nodes[handle] = Node(str(handle), edge.line, declared=not listed)
        if 0 < listed < len(self.nodes):
            self.notes.append(f"Ends of edges that are not listed as nodes: {len(self.nodes) - listed:,}.")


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
