"""GML, the Graph Modelling Language.

networkx refuses ordinary files: repeated labels, parallel edges without `multigraph 1`, text beyond ASCII.
"""

import re
from collections.abc import Iterator
from typing import Any

from tiefinder.loaders.content import MAX_NESTING, read_text
from tiefinder.loaders.formats import graph_format
from tiefinder.loaders.graphs.node_link import Edge, Node, NodeLink
from tiefinder.loaders.typed_values import BOOLEANS, NO_NUMBER, by_name, number_or_text, unescape

# A key with its value, a closing bracket, a comment, or else something wrong.
STATEMENT = re.compile(
    r"""\s*+(?:
        (?P<key>[^\W\d][^\s\[\]"]*+) (?:\s|\#[^\n\r]*+|(?!))*+
            (?: (?P<open>\[)
                | "(?P<text>(?:[^"\\]|\\"(?![ \t]*+[\r\n\]])|\\|(?!))*+)" | (?P<word>[^\s\[\]"]++) )
        | (?P<close>\]) | (?P<comment>\#[^\n\r]*+) | (?P<wrong>\S{1,40}) | \Z
    )""",
    re.VERBOSE,
)
OPENING = re.compile(r'(?:\s|#[^\n\r]*+|\w++[ \t]++(?:"[^"]*+"|[\d.]++)|(?!))*+graph\s*+\[', re.IGNORECASE)
KEYS = {"id", "source", "target", "gid"}
DRAWING = {"graphics", "labelgraphics", "edgeanchor"}
# Each value of a nested list repeats the keys around it, so only this many of their characters are kept.
MAX_PREFIX = 200
# networkx writes this before the only item of a list.
LIST_START = "_networkx_list_start"

Values = list[tuple[str, Any]]


class GmlReader:
    def __init__(self, graph: NodeLink) -> None:
        self._graph = graph
        self._text = read_text(graph.path).replace("\r\n", "\n").replace("\r", "\n")
        self._matches = STATEMENT.finditer(self._text)
        self._counted, self._line = 0, 1

    def read(self) -> None:
        for key, match in self._statements(0):
            if match.lastgroup == "open" and key.lower() == "graph":
                self._read_graph()
            elif match.lastgroup == "open":
                self._values(1)

    def _read_graph(self) -> None:
        first, directed = len(self._graph.edges), False
        for key, match in self._statements(1):
            if match.lastgroup == "open":
                self._element(key.lower(), self._line_of(match), self._values(2))
            elif key.lower() == "directed":
                directed = BOOLEANS.get(str(_scalar(key, match)).lower(), False)
        for edge in self._graph.edges[first:]:
            edge.directed = directed if edge.directed is None else edge.directed

    def _element(self, kind: str, line: int, values: Values) -> None:
        if kind == "node":
            self._node(line, values)
        elif kind == "edge":
            self._edge(line, by_name(values))

    def _node(self, line: int, values: Values) -> None:
        stated = dict(values)
        key = self._one_key(by_name(values).get("id", stated.get("label")), line, "a node's id")
        kept = [pair for pair in values if pair[0] not in ("id", "gid", "isGroup")]
        self._graph.add_node(Node(key, line, kept, is_group=stated.get("isGroup") == 1))
        # yEd's way of putting a node in a group.
        if "gid" in stated:
            self._graph.edges.append(Edge(key, stated["gid"], line, None, {}))

    def _edge(self, line: int, values: dict[str, Any]) -> None:
        source = self._one_key(values.pop("source", None), line, "an edge's source")
        target = self._one_key(values.pop("target", None), line, "an edge's target")
        directed = BOOLEANS.get(str(values.pop("directed", "")).lower())
        self._graph.edges.append(Edge(source, target, line, directed, values))

    def _one_key(self, value: Any, line: int, what: str) -> str:
        if isinstance(value, list):
            raise self._graph.error(line, f"{what} is given more than once; keep one")
        return self._graph.key(value, line, what)

    def _values(self, depth: int, prefix: str = "") -> Values:
        """The rest of a list. What is nested in it gets a dotted name, as in `address.city`."""
        values: Values = []
        for key, match in self._statements(depth):
            if match.lastgroup == "open":
                inner = self._values(depth + 1, f"{prefix}{key}."[-MAX_PREFIX:])
                values += [] if key.lower() in DRAWING else inner
            elif (value := _scalar(key, match)) is not None:
                values.append((prefix + (key.lower() if key.lower() in KEYS else key), value))
        return values

    def _statements(self, depth: int) -> Iterator[tuple[str, re.Match[str]]]:
        for match in self._matches:
            found = match.lastgroup
            if found == "close" and depth:
                return
            if found in ("close", "wrong"):
                cause = f"expected a key and its value, not {match[found]!r}; check the quotes and brackets"
                raise self._graph.error(self._line_of(match), f"{cause}, and that the file is whole")
            if found == "open" and depth >= MAX_NESTING:
                raise self._graph.error(
                    self._line_of(match), f"lists are nested past the limit of {MAX_NESTING}"
                )
            if key := match["key"]:
                yield key, match
        if depth:
            line = self._text.rstrip().count("\n") + 1
            raise self._graph.error(
                line, "the file ends before its last ']', so it is cut off; copy it again"
            )

    def _line_of(self, match: re.Match[str]) -> int:
        position = match.start("key") if match["key"] else match.end()
        self._line += self._text.count("\n", self._counted, position)
        self._counted = position
        return self._line


def _scalar(key: str, match: re.Match[str]) -> Any:
    if (word := match["word"]) is None:
        text = unescape(match["text"].replace('\\"', '"'))
        return text if text.strip() and text != LIST_START else None
    if key.lower() in KEYS:
        return word
    return None if word.lower() in NO_NUMBER else number_or_text(word)


FORMAT = graph_format(("gml",), (".gml",), OPENING, GmlReader)
