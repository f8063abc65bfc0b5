"""Pajek networks (.net) and projects (.paj).

networkx refuses two-mode files, and misreads a project's relations and partitions as further nodes and edges.
"""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Any

from tiefinder.loaders.content import read_text
from tiefinder.loaders.formats import graph_format
from tiefinder.loaders.graphs.node_link import Edge, Node, NodeLink
from tiefinder.loaders.graphs.pajek_text import PajekSection, attributes, sections, vertex_values
from tiefinder.loaders.graphs.vertex_lists import (
    Cells,
    check_vertex_count,
    vertex_keys,
    weight_of,
    whole_number,
)
from tiefinder.loaders.typed_values import number_or_text

OPENING = re.compile(r"(?:\s|[%#][^\r\n]*+|(?!))*+\*(?:network|vertices)\s", re.IGNORECASE)
RELATION = re.compile(r"\s*:\s*([0-9]{1,9})(.*)")
NOT_A_WEIGHT = re.compile(r"\[|(?!NA$)[^\W\d]")
EDGE_SECTIONS = ("arcs", "edges", "arcslist", "edgeslist", "matrix")
VALUE_SECTIONS = ("partition", "vector")
UNUSED_SECTIONS = ("permutation", "cluster", "hierarchy", "description")
# What Pajek writes for an unknown class or value.
MISSING = (9_999_998, 999_999_998)


@dataclass
class Network:
    name: str
    # The graph's handle for each vertex, by its number as text.
    handles: dict[str, tuple[bool, str]] = field(default_factory=dict)
    first_mode: int = 0
    relations: dict[int, str] = field(default_factory=dict)
    edges: list[tuple[Edge, int | None]] = field(default_factory=list)


class PajekReader:
    def __init__(self, graph: NodeLink) -> None:
        self._graph = graph
        self._text = read_text(graph.path)
        self._networks: list[Network] = []
        self._declared = 0

    def read(self) -> None:
        found = sections(self._graph, self._text)
        for before, section, after in zip([None, *found], found, [*found[1:], None], strict=False):
            if section.name == "vertices":
                self._vertices(section, before, after)
            elif section.name in EDGE_SECTIONS:
                self._edges(section)
            elif section.name in UNUSED_SECTIONS:
                self._graph.notes.append(f"The *{section.name} on line {section.line} is not loaded.")
            elif section.name not in ("network", *VALUE_SECTIONS):
                raise self._graph.error(section.line, f"*{section.name} is not a section that can be read")
            elif after is None or after.name != "vertices":
                raise self._graph.error(section.line, "no *Vertices line follows; is the file cut off?")
        for network in self._networks:
            self._name_relations(network)

    def _vertices(
        self, section: PajekSection, before: PajekSection | None, after: PajekSection | None
    ) -> None:
        if before and before.name in VALUE_SECTIONS:
            self._values(before.title() or before.name, section)
        elif not before or before.name not in UNUSED_SECTIONS[:2]:
            network = Network(before.title() if before and before.name == "network" else "")
            self._networks.append(network)
            self._add_vertices(network, section, is_last=after is None)

    def _counts(self, section: PajekSection) -> tuple[int, int]:
        """All the vertices, and those of the first mode."""
        counts = [whole_number(word) for word in section.header.partition("%")[0].split()[:2]]
        if not counts or counts[0] is None or counts[-1] is None or counts[-1] > counts[0]:
            raise self._graph.error(
                section.line, "expected a count, as in '*Vertices 32' or '*Vertices 32 18'"
            )
        return counts[0], counts[-1] or counts[0]

    def _add_vertices(self, network: Network, section: PajekSection, is_last: bool) -> None:
        count, network.first_mode = self._counts(section)
        self._declared += count
        check_vertex_count(self._graph, self._declared, len(self._text), section.line)
        listed = self._listed(section, count)
        if is_last and len(listed) < count:
            raise self._graph.error(
                section.line, f"the file ends after {len(listed):,} of {count:,} vertices"
            )
        first = 0 if 0 in listed else 1
        self._add_mode(network, range(first, first + network.first_mode), listed, is_group=False)
        self._add_mode(network, range(first + network.first_mode, first + count), listed, is_group=True)

    def _listed(self, section: PajekSection, count: int) -> dict[int, Node]:
        listed: dict[int, Node] = {}
        for (line, words), (_, text) in zip(section.words(self._graph), section.lines, strict=True):
            number = whole_number(words[0])
            if number is None or number in listed or number > count:
                cause = f"expected a new vertex number up to the declared {count:,}, not {words[0][:60]!r}"
                raise self._graph.error(line, f"{cause}; correct it or the count")
            listed[number] = Node("", line, vertex_values(words[1:], text))
        if 0 in listed and count in listed:
            raise self._graph.error(
                section.line, f"vertices 0 to {count:,} are more than {count:,}; correct the count"
            )
        return listed

    def _add_mode(self, network: Network, numbers: range, listed: dict[int, Node], is_group: bool) -> None:
        nodes = [listed.get(number) or Node("", 1) for number in numbers]
        keys = vertex_keys([node.name for node in nodes], numbers.start)
        for number, node, key in zip(numbers, nodes, keys, strict=True):
            node.key, node.is_group = key, is_group
            network.handles[str(number)] = (is_group, key)
            self._graph.add_node(node, (is_group, key))

    def _values(self, name: str, section: PajekSection) -> None:
        """A partition or vector describes the nearest network above it that has its size."""
        count, _ = self._counts(section)
        cells = Cells(self._graph, section.words(self._graph), section.line)
        words = [cells.word() for _ in range(count)]
        cells.finish()
        network = next((found for found in reversed(self._networks) if len(found.handles) == count), None)
        if network is None:
            self._graph.notes.append(f"{name!r} is not loaded: no network above it has {count:,} vertices.")
            return
        for handle, word in zip(network.handles.values(), words, strict=True):
            if word != "NA" and (value := number_or_text(word)) not in MISSING:
                self._graph.nodes[handle].values.append((name, value))

    def _edges(self, section: PajekSection) -> None:
        if not self._networks:
            raise self._graph.error(
                section.line, "edges come before any *Vertices line; add one with the count"
            )
        network, relation = self._networks[-1], None
        if match := RELATION.match(section.header):
            relation = int(match[1])
            if name := match[2].strip().strip('"').strip():
                network.relations[relation] = name
        if section.name == "matrix":
            network.edges += [(edge, relation) for edge in self._matrix(network, section)]
            return
        for line, words in section.words(self._graph):
            own = whole_number(words.pop(0)[:-1]) if words[0].endswith(":") and len(words) > 1 else relation
            network.edges += [(edge, own) for edge in self._line(network, section.name, line, words)]

    def _line(self, network: Network, section: str, line: int, words: list[str]) -> list[Edge]:
        source, directed = self._vertex(network, words[0], line), section.startswith("arcs")
        if section.endswith("list"):
            targets = (self._vertex(network, word.removeprefix("-"), line) for word in words[1:])
            return [Edge(source, target, line, directed, {}) for target in targets]
        if len(words) < 2:
            raise self._graph.error(line, "the edge has only one end; is the file cut off?")
        values: dict[str, Any] = dict(attributes(words[2:])) if len(words) > 2 else {}
        if len(words) > 2 and (not NOT_A_WEIGHT.match(words[2])):
            values["weight"] = weight_of(self._graph, words[2], line)
        return [Edge(source, self._vertex(network, words[1], line), line, directed, values)]

    def _vertex(self, network: Network, word: str, line: int) -> tuple[bool, str]:
        if handle := network.handles.get(word) or network.handles.get(str(whole_number(word))):
            return handle
        if whole_number(word) is None and (False, word) in self._graph.nodes:
            return False, word
        cause = f"{word[:60]!r} is not one of the {len(network.handles):,} declared vertices"
        raise self._graph.error(line, f"{cause}; correct it or the count after *Vertices")

    def _matrix(self, network: Network, section: PajekSection) -> Iterator[Edge]:
        handles = list(network.handles.values())
        rows, columns = handles[: network.first_mode], handles[network.first_mode :] or handles
        cells = Cells(self._graph, section.words(self._graph), section.line)
        for source in rows:
            for column, weight, line in cells.ties(range(len(columns))):
                yield Edge(source, columns[column], line, True, {"weight": weight}, column=column + 1)
        cells.finish()

    def _name_relations(self, network: Network) -> None:
        """A relation's number or a network's name is a kind of tie only where there are several."""
        numbers = {number for _, number in network.edges}
        names = {number: f"relation {number}" for number in numbers if number and len(numbers) > 1}
        names |= network.relations
        default = network.name if len(self._networks) > 1 else None
        for edge, number in network.edges:
            edge.relation = names.get(number or 0) or default or None
            self._graph.edges.append(edge)


FORMAT = graph_format(("pajek",), (".net", ".paj"), OPENING, PajekReader)
