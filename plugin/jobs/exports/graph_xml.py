"""GraphML and GEXF. NetworkX and lxml make an object of each element, which takes longer than scoring did.

Most edges have the same attributes as many others, so each set of attributes is put into words only once.
"""

from collections.abc import Iterable, Iterator, Mapping
from datetime import date
from functools import lru_cache
from html import escape
from typing import Any, NamedTuple

from tiefinder.jobs.drawing.gexf import look_of
from tiefinder.jobs.drawing.lettering import xml_text

Attributes = dict[str, Any]

_DECLARATION = "<?xml version='1.0' encoding='utf-8'?>\n"
_SCHEMA = 'xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance" xsi:schemaLocation'
_GRAPHML, _GEXF = "http://graphml.graphdrawing.org/xmlns", "http://www.gexf.net/1.2draft"
_TYPES = {bool: "boolean", int: "long", float: "double"}
# As in a chart's GEXF, which NetworkX writes.
_GEXF_TITLES = {"key": "networkx_key"}


class Graph(NamedTuple):
    """Undirected, and two nodes may have several edges. The names of attributes are ours, never a user's."""

    nodes: list[Attributes]
    # Attributes, and the edges that have them, each as the places of two nodes.
    edges: list[tuple[Attributes, list[tuple[int, int]]]]


def graphml(graph: Graph) -> Iterator[str]:
    def data(attributes: Attributes) -> str:
        return "".join([f'<data key="{name}">{_text(value)}</data>' for name, value in attributes.items()])

    yield f'{_DECLARATION}<graphml xmlns="{_GRAPHML}" {_SCHEMA}="{_GRAPHML} {_GRAPHML}/1.0/graphml.xsd">\n'
    edge_types = {"number": "string"} | _types(each for each, _ in graph.edges)
    for owner, types in (("node", _types(graph.nodes)), ("edge", edge_types)):
        for name, type_ in types.items():
            yield f'<key id="{name}" for="{owner}" attr.name="{name}" attr.type="{type_}"/>\n'
    yield '<graph edgedefault="undirected">\n'
    for at, node in enumerate(graph.nodes):
        yield f'<node id="n{at}">{data(node)}</node>\n'
    for attributes, pairs in _numbered(graph):
        told = data(attributes)
        for at, (a, b) in pairs:
            number = f'<data key="number">e{at}</data>'
            yield f'<edge source="n{a}" target="n{b}" id="e{at}">{number}{told}</edge>\n'
    yield "</graph></graphml>\n"


def gexf(graph: Graph) -> Iterator[str]:
    def values(attributes: Attributes) -> str:
        told = [
            f'<attvalue for="{name}" value="{_text(value)}"/>'
            for name, value in attributes.items()
            if name != "label"
        ]
        return f"<attvalues>{''.join(told)}</attvalues>"

    yield (
        f'{_DECLARATION}<gexf xmlns:viz="{_GEXF}/viz" xmlns="{_GEXF}" {_SCHEMA}="{_GEXF} {_GEXF}/gexf.xsd" '
        f'version="1.2">\n<meta lastmodifieddate="{date.today()}"><creator>tiefinder</creator></meta>\n'
        '<graph defaultedgetype="undirected" mode="static">\n'
    )
    for owner, types in (("edge", _types(each for each, _ in graph.edges)), ("node", _types(graph.nodes))):
        yield f'<attributes mode="static" class="{owner}">\n'
        for name, type_ in types.items():
            if name != "label":
                yield f'<attribute id="{name}" title="{_GEXF_TITLES.get(name, name)}" type="{type_}"/>\n'
        yield "</attributes>\n"
    yield "<nodes>\n"
    for at, node in enumerate(graph.nodes):
        yield f'<node id="n{at}" label="{_text(node["label"])}">{values(node)}</node>\n'
    yield "</nodes>\n<edges>\n"
    for attributes, pairs in _numbered(graph):
        told = _look(attributes["basis"]) + values(attributes)
        for at, (a, b) in pairs:
            yield f'<edge source="n{a}" target="n{b}" id="e{at}">{told}</edge>\n'
    yield "</edges></graph></gexf>\n"


def _numbered(graph: Graph) -> Iterator[tuple[Attributes, Iterable[tuple[int, tuple[int, int]]]]]:
    first = 0
    for attributes, pairs in graph.edges:
        yield attributes, enumerate(pairs, first)
        first += len(pairs)


def _types(owners: Iterable[Mapping[str, Any]]) -> dict[str, str]:
    examples: Attributes = {}
    for attributes in owners:
        examples.update(attributes)
    return {name: _TYPES.get(type(value), "string") for name, value in examples.items()}


@lru_cache(maxsize=1024, typed=True)
def _text(value: Any) -> str:
    if not isinstance(value, str):
        return str(value).lower()
    # Within an attribute, a reader would take these three for spaces.
    return escape(xml_text(value)).replace("\t", "&#9;").replace("\n", "&#10;").replace("\r", "&#13;")


@lru_cache
def _look(basis: Any) -> str:
    look = look_of(basis)
    colour = " ".join(f'{part}="{value}"' for part, value in look["color"].items())
    return f'<viz:color {colour}/><viz:shape value="{look["shape"]}"/>'
