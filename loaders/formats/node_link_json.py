"""JSON with a list of nodes and a list of links, as networkx and D3 write it.

networkx's own reader takes D3's positions for ids, and merges parallel links unless the file says not to.
"""

import re
from collections.abc import Iterator
from typing import Any

import msgspec

from tiefinder.errors import InputError
from tiefinder.loaders.content import read_text
from tiefinder.loaders.formats import graph_format
from tiefinder.loaders.graphs.node_link import NAME_ATTRIBUTES, Edge, Node, NodeLink, display_name
from tiefinder.loaders.typed_values import by_name, integer

SIGN = re.compile(r'\s*+\{(?!.*"@(?:context|id)").*?"(?:nodes|links|edges)"\s*:\s*\[', re.DOTALL)
# Python writes these for a missing number, though JSON does not allow them. Strings are skipped.
NO_NUMBER = re.compile(r'("(?:[^"\\]++|\\.|(?!))*+"?)|NaN|-?Infinity')
ENDS = (("source", "target"), ("from", "to"))
# What D3's simulation adds to each node and link.
DRAWING = ("x", "y", "vx", "vy", "px", "py", "fx", "fy", "index")
# Where Cytoscape.js and graphology keep an item's attributes.
WRAPPERS = ("data", "attributes")

Item = dict[str, Any]


class Document(msgspec.Struct):
    nodes: list[Item | str | int] = []
    links: list[Item] | None = None
    edges: list[Item] | None = None
    directed: bool | None = None
    multigraph: bool = False


class NodeLinkReader:
    def __init__(self, graph: NodeLink) -> None:
        self._graph = graph
        graph.row_word, graph.cited_as = "entry", "link"

    def read(self) -> None:
        document = self._document()
        if document.links is None and document.edges is None:
            raise InputError(
                f'{self._graph.path}: has no list of "links" or "edges" at its top; export node-link JSON'
            )
        nodes = [_unwrapped(node) if isinstance(node, dict) else {"id": node} for node in document.nodes]
        links = [_unwrapped(link) for link in (*(document.links or ()), *(document.edges or ()))]
        id_name = next((name for name in ("id", "key") if any(name in node for node in nodes)), None)
        keys = self._keys(nodes, id_name)
        for number, (node, key) in enumerate(zip(nodes, keys, strict=True), 1):
            self._graph.add_node(Node(key, number, list(_values(node, (id_name, *DRAWING)))))
        names = next((pair for pair in ENDS if links and pair[0] in links[0]), ENDS[0])
        ends = [[_named_by(link.get(name), id_name) for name in names] for link in links]
        handles = self._handles([end for pair in ends for end in pair], nodes, keys, id_name)
        unused = (*names, "index", *["key"] * document.multigraph)
        for number, (link, pair) in enumerate(zip(links, ends, strict=True), 1):
            source, target = (
                self._graph.key(handles.get(_text(end), _text(end)), number, f"the link's {name}")
                for end, name in zip(pair, names, strict=True)
            )
            values = by_name(list(_values(link, unused)))
            self._graph.edges.append(Edge(source, target, number, document.directed, values))

    def _document(self) -> Document:
        text = read_text(self._graph.path)
        if "NaN" in text or "Infinity" in text:
            text = NO_NUMBER.sub(lambda found: found[1] or "null", text)
        try:
            return msgspec.json.decode(text, type=Document)
        except (msgspec.DecodeError, RecursionError) as error:
            raise InputError(
                f"{self._graph.path}: the JSON is broken, cut off, or no list of nodes and links ({error});"
                " mend it or export it again"
            ) from error

    def _keys(self, nodes: list[Item], id_name: str | None) -> list[str]:
        """Nodes with no id go by their names if those tell them apart, and else by their positions."""
        if id_name:
            return [
                self._graph.key(_text(node.get(id_name)), at, "the node's id")
                for at, node in enumerate(nodes, 1)
            ]
        names = [name for node in nodes if (name := _name(node))]
        return names if len(set(names)) == len(nodes) else list(map(str, range(len(nodes))))

    def _handles(
        self, ends: list[Any], nodes: list[Item], keys: list[str], id_name: str | None
    ) -> dict[str | None, str]:
        """The key for each way of writing an end, where the links use positions or names instead of ids."""
        written = set(map(_text, ends))
        if id_name and written <= set(keys):
            return {}
        if ends and all(type(end) is int and 0 <= end < len(keys) for end in ends):
            self._graph.notes.append("The links name nodes by their positions in the list, from 0.")
            return {str(position): key for position, key in enumerate(keys)}
        if not id_name and nodes and (odd := [at for at, end in enumerate(ends) if type(end) is int]):
            at = max(odd, key=lambda at: abs(ends[at]))
            raise self._graph.error(
                at // 2 + 1,
                f"a link ends at position {ends[at]}, but the nodes have no ids and count from 0 to"
                f" {len(keys) - 1}; give each an id",
            )
        named = dict(zip(map(_name, nodes), keys, strict=True))
        return named if len(named) == len(nodes) and written.isdisjoint(keys) else {}


def _unwrapped(item: Item) -> Item:
    for name in WRAPPERS:
        if isinstance(item.get(name), dict):
            item = item.pop(name) | item
    return item


def _name(node: Item) -> str | None:
    return display_name([pair for pair in node.items() if pair[1] is not None], NAME_ATTRIBUTES)


def _named_by(end: Any, id_name: str | None) -> Any:
    """After a simulation has run, D3 has put each node itself in place of its id."""
    return end.get(id_name or "index", _name(end)) if isinstance(end, dict) else end


def _text(value: Any) -> str | None:
    if isinstance(value, float) and value.is_integer():
        value = int(value)
    if isinstance(value, str):
        return value.strip()
    return None if value is None else msgspec.json.encode(value).decode()


def _values(item: Item, unused: tuple[str | None, ...]) -> Iterator[tuple[str, Any]]:
    for name, stated in item.items():
        for value in () if name in unused or not name else stated if isinstance(stated, list) else [stated]:
            if isinstance(value, dict | list):
                yield name, _text(value)
            elif value not in (None, ""):
                yield name, integer(str(value)) if type(value) is int else value


FORMAT = graph_format(("node-link", "d3"), (), SIGN, NodeLinkReader)
