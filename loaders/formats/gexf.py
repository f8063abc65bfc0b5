"""GEXF 1.0 to 1.3, static or dynamic.

networkx refuses files that Gephi writes (the namespace of 1.3, mixed direction), and gives no line numbers.
"""

import re
from collections.abc import Callable, Iterator
from contextlib import suppress
from datetime import UTC, datetime, tzinfo
from typing import Any
from zoneinfo import ZoneInfo

from lxml.etree import _Element as Element

from tiefinder.loaders.builder import check_width
from tiefinder.loaders.formats import graph_format
from tiefinder.loaders.graphs.declared import Declared
from tiefinder.loaders.graphs.edge_properties import DIRECTIONS
from tiefinder.loaders.graphs.node_link import Edge, Node, NodeLink
from tiefinder.loaders.safe_xml import iterparse, local_name
from tiefinder.loaders.typed_values import by_name, list_items

TIME_ATTRIBUTES = {
    "timestamp": "time",
    "start": "start",
    "startopen": "start",
    "end": "end",
    "endopen": "end",
}
STEP_FORMATS = ("double", "float", "integer", "long")
INTERVAL = re.compile(r"[\[(]([^\[\](),]*),([^\[\](),]*)[\])]")

# Any of "time", "start" and "end", as written.
Spell = dict[str, str]


class GexfReader:
    def __init__(self, graph: NodeLink) -> None:
        self._graph = graph
        self._declared = {"node": Declared(graph), "edge": Declared(graph)}
        self._directed = False
        self._slice: Spell = {}
        self._zone: tzinfo | None = None

    def read(self) -> None:
        handlers: dict[str, Callable[[Element, int], None]] = {
            "node": self._node,
            "edge": self._edge,
            "attributes": self._declare,
        }
        for event, element, line in iterparse(self._graph.path):
            name = local_name(element)
            if event == "end" and name in handlers:
                handlers[name](element, line)
                element.clear()
            elif event == "start" and name == "graph":
                self._directed = element.get("defaultedgetype", "").lower() == "directed"
                self._slice = _spell(element) if element.get("mode") == "slice" else {}
                self._graph.counts_steps = element.get("timeformat", "").lower() in STEP_FORMATS
                self._zone = self._zone_of(element)

    def _zone_of(self, graph: Element) -> tzinfo | None:
        if not (name := graph.get("timezone", "").strip()):
            return None
        with suppress(ValueError):
            return datetime.strptime(re.sub("^(UTC|GMT)", "", name).ljust(5, "0"), "%z").tzinfo
        try:
            return ZoneInfo(name)
        except (LookupError, ValueError, OSError):
            cause = f"there is no time zone {name[:60]!r}; write it like Asia/Tokyo or +09:00"
            raise self._graph.error(graph.sourceline, cause) from None

    def _zoned(self, value: Any) -> Any:
        """A clock with no offset of its own is in the graph's zone. A date alone stays that date."""
        if self._zone and ":" in str(value):
            with suppress(ValueError, OverflowError):
                moment = datetime.fromisoformat(str(value))
                return moment.replace(tzinfo=moment.tzinfo or self._zone).astimezone(UTC).isoformat()
        return value

    def _declare(self, attributes: Element, _: int) -> None:
        domain = "edge" if attributes.get("class", "").lower() == "edge" else "node"
        for attribute in attributes.iterchildren("{*}attribute"):
            title = attribute.get("title") or attribute.get("id") or "attribute"
            self._declared[domain].add(attribute, title, attribute.get("type", "string"))

    def _key(self, element: Element, name: str) -> str:
        return self._graph.key(element.get(name), element.sourceline, f"the {local_name(element)}'s {name}")

    def _node(self, element: Element, line: int) -> None:
        values = _stated(element, "label", "pid")
        values += self._values(list(element.iterfind("{*}attvalues/{*}attvalue")), "node")
        values += [("pid", parent.get("for")) for parent in element.iterfind("{*}parents/{*}parent[@for]")]
        values += [pair for spell in _spells(element) for pair in spell.items()]
        node = Node(self._key(element, "id"), line, values)
        node.is_group = element.find("{*}nodes/{*}node") is not None
        self._graph.add_node(node)
        if (group := next(element.iterancestors("{*}node"), None)) is not None:
            self._graph.edges.append(Edge(node.key, self._key(group, "id"), node.line, None, {}))

    def _edge(self, element: Element, line: int) -> None:
        source, target = self._key(element, "source"), self._key(element, "target")
        directed = DIRECTIONS.get(element.get("type", "").lower(), self._directed)
        relation = element.get("kind", "").strip() or None
        for values in self._occurrences(element):
            self._graph.edges.append(Edge(source, target, line, directed, values, relation))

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
            yield values | {name: self._zoned(value) for name, value in occurrence.items()}

    def _values(self, attvalues: list[Element], domain: str) -> list[tuple[str, Any]]:
        return self._declared[domain].with_defaults(
            [pair for one in attvalues for pair in self._value(one, domain)]
        )

    def _value(self, attvalue: Element, domain: str) -> list[tuple[str, Any]]:
        id_ = attvalue.get("for") or attvalue.get("id") or "attribute"
        return [
            pair for pair in self._declared[domain].values(id_, attvalue.get("value")) if pair[1] is not None
        ]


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


FORMAT = graph_format(("gexf",), (".gexf",), "gexf", GexfReader)
