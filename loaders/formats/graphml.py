"""GraphML, as networkx, igraph, Gephi, yEd, TinkerPop and Neo4j's APOC write it.

networkx refuses mixed direction and APOC's undeclared keys, and gives no line numbers.
"""

from typing import Any

from lxml.etree import _Element as Element

from tiefinder.loaders.formats import graph_format
from tiefinder.loaders.graphs.declared import Declared
from tiefinder.loaders.graphs.edge_properties import DIRECTIONS
from tiefinder.loaders.graphs.node_link import Edge, Node, NodeLink
from tiefinder.loaders.safe_xml import iterparse, local_name
from tiefinder.loaders.typed_values import BOOLEANS, by_name, typed


class GraphmlReader:
    def __init__(self, graph: NodeLink) -> None:
        self._graph = graph
        # igraph gives one id to a key of the graph and to a key of the nodes.
        self._declared = {"node": Declared(graph), "edge": Declared(graph)}
        self._directed: list[bool | None] = [None]
        self._open_nodes: list[str] = []

    def read(self) -> None:
        for event, element, line in iterparse(self._graph.path):
            name = local_name(element)
            if event == "start":
                self._start(name, element)
            elif name in ("node", "edge", "key", "graph"):
                self._end(name, element, line)

    def _start(self, name: str, element: Element) -> None:
        if name == "graph":
            self._directed.append(DIRECTIONS.get(element.get("edgedefault", "").lower()))
        elif name == "node":
            self._open_nodes.append(self._graph.key(element.get("id"), element.sourceline, "a node's id"))
        elif name == "hyperedge":
            raise self._graph.error(
                element.sourceline,
                "hyperedges are not read; write each as a node of type 'group', with edges",
            )

    def _end(self, name: str, element: Element, line: int) -> None:
        if name == "edge":
            self._edge(element, line)
        elif name == "node":
            self._node(element, line)
        elif name == "key":
            self._key(element)
        else:
            self._directed.pop()
        element.clear()

    def _key(self, element: Element) -> None:
        # APOC writes a list as JSON, and declares it with attr.list.
        items = element.get("attr.list")
        type_ = element.get("attr.type", "string") if items is None else f"list{items}"
        for domain, declared in self._declared.items():
            if element.get("for", "all") in (domain, "all"):
                declared.add(element, element.get("attr.name") or element.get("id", ""), type_)

    def _node(self, element: Element, line: int) -> None:
        node = Node(self._open_nodes.pop(), line, self._values(element, "node"))
        node.is_group = element.find("{*}graph") is not None
        _take_database_labels(node, element.get("labels"))
        self._graph.add_node(node)
        if self._open_nodes:
            self._graph.edges.append(Edge(node.key, self._open_nodes[-1], node.line, None, {}))

    def _edge(self, element: Element, line: int) -> None:
        source = self._graph.key(element.get("source"), line, "an edge's source")
        target = self._graph.key(element.get("target"), line, "an edge's target")
        directed = BOOLEANS.get(element.get("directed", "").lower(), self._directed[-1])
        values = by_name(self._values(element, "edge"))
        relation = element.get("label") or values.pop("labelE", None)
        if relation and values.get("label") == relation:
            del values["label"]
        self._graph.edges.append(Edge(source, target, line, directed, values, relation and str(relation)))

    def _values(self, element: Element, domain: str) -> list[tuple[str, Any]]:
        declared, values = self._declared[domain], []
        for data in element.iterchildren("{*}data"):
            values += (len(data) and _drawn_label(data)) or declared.values(
                data.get("key") or "data", data.text
            )
        return declared.with_defaults(values)


def _drawn_label(data: Element) -> list[tuple[str, Any]]:
    """yEd keeps a node's name inside its drawing, the rest of which is no attribute."""
    texts = (
        typed(label.text, "string") for label in data.iter("{*}NodeLabel", "{*}EdgeLabel", "{*}Label.Text")
    )
    return [("label", text) for text in texts if text][:1]


def _take_database_labels(node: Node, on_element: str | None) -> None:
    """APOC writes ":Person:Actor" under several names, and TinkerPop "person::actor" as labelV."""
    stated = [value for name, value in node.values if _is_database_label(name, value)]
    if on_element or stated:
        text = ":".join([on_element or "", *stated])
        node.labels = tuple(dict.fromkeys(label for label in text.split(":") if label.strip()))
        node.values = [pair for pair in node.values if not _is_database_label(*pair)]


def _is_database_label(name: str, value: Any) -> bool:
    return isinstance(value, str) and (name == "labelV" or (name in ("labels", "TYPE") and value[0] == ":"))


FORMAT = graph_format(("graphml",), (".graphml",), "graphml", GraphmlReader)
