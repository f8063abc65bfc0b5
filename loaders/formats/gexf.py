"""GEXF 1.0 to 1.3, static or dynamic.

networkx refuses files that Gephi writes (the namespace of 1.3, mixed direction), and gives no line numbers.
"""

import re
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from lxml.etree import _Element as Element

from tiefinder.loaders.formats import Format, Request
from tiefinder.loaders.graphs.assembly import as_tables
from tiefinder.loaders.graphs.edge_properties import DIRECTIONS, check_width
from tiefinder.loaders.graphs.node_link import Edge, Node, NodeLink
from tiefinder.loaders.safe_xml import iterparse, local_name, root_name
from tiefinder.loaders.tables import Tables
from tiefinder.loaders.typed_values import by_name, list_items, typed

TIME_ATTRIBUTES = {
    "timestamp": "time",
    "start": "start",
    "startopen": "start",
    "end": "end",
    "endopen": "end",
}
INTERVAL = re.compile(r"[\[(]([^\[\](),]*),([^\[\](),]*)[\])]")

# Any of "time", "start" and "end", as written.
Spell = dict[str, str]


class GexfReader:
    def __init__(self, path: Path) -> None:
        self._graph = NodeLink(path)
        # The title and type, by class and id.
        self._attributes: dict[tuple[str, str], tuple[str, str]] = {}
        self._defaults: dict[str, dict[str, Any]] = {"node": {}, "edge": {}}
        self._directed = False
        self._slice: Spell = {}

    def read(self) -> NodeLink:
        handlers = {"node": self._node, "edge": self._edge, "attributes": self._declare}
        for event, element in iterparse(self._graph.path):
            name = local_name(element)
            if event == "end" and name in handlers:
                handlers[name](element)
                element.clear()
            elif event == "start" and name == "graph":
                self._directed = element.get("defaultedgetype", "").lower() == "directed"
                self._slice = _spell(element) if element.get("mode") == "slice" else {}
        return self._graph

    def _declare(self, attributes: Element) -> None:
        domain = "edge" if attributes.get("class", "").lower() == "edge" else "node"
        for attribute in attributes.iterchildren("{*}attribute"):
            id_, type_ = attribute.get("id", ""), attribute.get("type", "string").lower()
            title = attribute.get("title") or id_ or "attribute"
            self._attributes[domain, id_] = title, type_
            if (default := typed(attribute.findtext("{*}default"), type_)) is not None:
                self._defaults[domain][title] = default
        self._graph.check_defaults(len(self._defaults[domain]), attributes.sourceline)

    def _key(self, element: Element, name: str) -> str:
        return self._graph.key(element.get(name), element.sourceline, f"the {local_name(element)}'s {name}")

    def _node(self, element: Element) -> None:
        values = _stated(element, "label", "pid")
        values += self._values(list(element.iterfind("{*}attvalues/{*}attvalue")), "node")
        values += [("pid", parent.get("for")) for parent in element.iterfind("{*}parents/{*}parent[@for]")]
        values += [pair for spell in _spells(element) for pair in spell.items()]
        node = Node(self._key(element, "id"), element.sourceline, values)
        node.is_group = element.find("{*}nodes/{*}node") is not None
        self._graph.add_node(node)
        if (group := next(element.iterancestors("{*}node"), None)) is not None:
            self._graph.edges.append(Edge(node.key, self._key(group, "id"), node.line, None, {}))

    def _edge(self, element: Element) -> None:
        source, target = self._key(element, "source"), self._key(element, "target")
        directed = DIRECTIONS.get(element.get("type", "").lower(), self._directed)
        relation = element.get("kind", "").strip() or None
        for values in self._occurrences(element):
            self._graph.edges.append(Edge(source, target, element.sourceline, directed, values, relation))

    def _occurrences(self, edge: Element) -> Iterator[dict[str, Any]]:
        """An edge occurs once for each weight that has a time of its own, or else once for each spell."""
        attvalues = list(edge.iter("{*}attvalue"))
        timed = {found: self._value(found, "edge") for found in attvalues if _spell(found)}
        weights = {
            found: pairs[0][1] for found, pairs in timed.items() if pairs and pairs[0][0].lower() == "weight"
        }
        values = dict(_stated(edge, "label", "weight"))
        values |= by_name(self._values([found for found in attvalues if found not in weights], "edge"))
        occurrences = [{"weight": weight, **_spell(found)} for found, weight in weights.items()]
        occurrences = occurrences or _spells(edge) or [self._slice]
        check_width(self._graph.path, len(self._graph.edges) + len(occurrences), len(values))
        for occurrence in occurrences:
            yield values | occurrence

    def _values(self, attvalues: list[Element], domain: str) -> list[tuple[str, Any]]:
        values = [pair for attvalue in attvalues for pair in self._value(attvalue, domain)]
        stated = {name for name, _ in values}
        return values + [pair for pair in self._defaults[domain].items() if pair[0] not in stated]

    def _value(self, attvalue: Element, domain: str) -> list[tuple[str, Any]]:
        id_ = attvalue.get("for") or attvalue.get("id") or "attribute"
        title, type_ = self._attributes.get((domain, id_), (id_, "string"))
        text = attvalue.get("value", "")
        texts = list_items(text) if type_.startswith("list") else [text]
        values = (typed(text, type_.removeprefix("list")) for text in texts)
        return [(title, value) for value in values if value is not None]


def _stated(element: Element, *names: str) -> list[tuple[str, Any]]:
    return [(name, text) for name in names if (text := element.get(name, "").strip())]


def _spell(element: Element) -> Spell:
    stated = element.items()
    return _bounded({TIME_ATTRIBUTES[name]: text for name, text in stated if name in TIME_ATTRIBUTES})


def _bounded(spell: Spell) -> Spell:
    """Gephi writes an open end as Infinity."""
    return {role: text.strip() for role, text in spell.items() if any(map(str.isdigit, text))}


def _spells(element: Element) -> list[Spell]:
    spells = [_spell(spell) for child in element for spell in child.iterchildren("{*}spell", "{*}slice")]
    if timestamps := element.get("timestamps"):
        spells += [_bounded({"time": text}) for text in list_items(timestamps.strip("<> "))]
    if intervals := element.get("intervals"):
        spells += [_bounded({"start": start, "end": end}) for start, end in INTERVAL.findall(intervals)]
    return spells or ([own] if (own := _spell(element)) else [])


def read(request: Request) -> Tables:
    return as_tables(GexfReader(request.path).read(), request.options)


FORMAT = Format(("gexf",), (".gexf",), lambda _, head: root_name(head) == "gexf", read)
