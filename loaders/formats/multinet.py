"""The files of R's multinet and Python's uunet, in which each layer is a kind of tie."""

import csv
import re
from collections import defaultdict
from contextlib import suppress

from tiefinder.loaders.content import read_text
from tiefinder.loaders.formats import graph_format
from tiefinder.loaders.graphs.node_link import Edge, Node, NodeLink
from tiefinder.loaders.graphs.vertex_lists import numbered_lines

SECTIONS = "VERSION|TYPE|LAYERS|ACTORS|VERTICES|NODES|EDGES|(?:ACTOR|NODE|VERTEX|EDGE) ATTRIBUTES"
HEADING = re.compile(rf"#({SECTIONS})(?:\s+([\w.]+))?\s*(?:--.*)?", re.IGNORECASE)
# A table may have the comment `#edges` too, so that section alone is no sign.
OPENING = re.compile(
    r"(\s*--.*\n)*\s*#(VERSION\s+[\d.]+\s+#|TYPE\s+(?i:multi)|LAYERS\s*\n|ACTORS\s*\n|\w+ ATTRIBUTES\s*\n)"
)
NUMERIC = ("NUMERIC", "DOUBLE", "INTEGER")

Row = tuple[int, list[str]]


class MultinetReader:
    def __init__(self, graph: NodeLink) -> None:
        self._graph = graph
        self._rows: dict[str, list[Row]] = defaultdict(list)

    def read(self) -> None:
        self._split()
        for line, (actor, *cells) in self._rows["ACTORS"]:
            self._add_actor(actor, line, self._values(cells, self._declared("ACTOR")))
        for line, (actor, *cells) in self._rows["VERTICES"] + self._rows["NODES"]:
            declared = self._declared("NODE", *cells[:1]) + self._declared("VERTEX", *cells[:1])
            self._add_actor(actor, line, self._values(cells[1:], declared))
        self._add_edges()

    def _split(self) -> None:
        section = "EDGES"
        for line, written in numbered_lines(read_text(self._graph.path)):
            text = written.strip()
            if heading := HEADING.fullmatch(text):
                section, text = heading[1].upper(), heading[2] or ""
            elif text.startswith("#"):
                raise self._graph.error(line, f"{text[:60]!r} is no section; start a comment with --")
            if text and not text.startswith("--"):
                self._rows[section].append((line, [cell.strip() for cell in next(csv.reader([text]))]))

    def _declared(self, of: str, *layer: str) -> list[list[str]]:
        """The name and type of each attribute: first the layer's own, and then those of all layers."""
        rows = [cells for _, cells in self._rows[f"{of} ATTRIBUTES"]]
        own = [cells[-2:] for cells in rows if len(cells) > 2 and set(cells[:-2]) == set(layer)]
        return own + [cells for cells in rows if len(cells) == 2]

    def _values(self, cells: list[str], declared: list[list[str]]) -> dict[str, object]:
        values: dict[str, object] = {}
        for (name, type_), cell in zip(declared, cells, strict=False):
            if cell not in ("", "NA"):
                values[name] = cell
                with suppress(ValueError):
                    values[name] = float(cell) if type_.upper() in NUMERIC else cell
        return values

    def _add_actor(self, actor: str, line: int, values: dict[str, object]) -> None:
        self._graph.add_node(Node(self._graph.key(actor, line, "the actor"), line, list(values.items())))

    def _add_edges(self) -> None:
        multilayer = any(cells[0].lower() == "multilayer" for _, cells in self._rows["TYPE"])
        directed = {cells[0] for _, cells in self._rows["LAYERS"] if "DIRECTED" in map(str.upper, cells[1:])}
        form = "actor,layer,actor,layer" if multilayer else "actor,actor,layer"
        width = form.count(",") + 1
        for line, cells in self._rows["EDGES"]:
            if len(cells) < width or not all(cells[:width]):
                raise self._graph.error(line, f"an edge is {form}; is the file cut off?")
            one, other, *layers = [cells[at] for at in ((0, 2, 1, 3) if multilayer else (0, 1, 2))]
            values = self._values(cells[width:], self._declared("EDGE", *layers))
            kind = " ".join(dict.fromkeys(layers))
            self._graph.edges.append(Edge(one, other, line, layers[0] in directed, values, kind))


FORMAT = graph_format(("multinet",), (".mpx",), OPENING, MultinetReader)
