"""UCINET's DL text format. The one library known to read it, igraph, is under the GPL."""

import re
from collections.abc import Iterable, Iterator
from itertools import chain

from tiefinder.loaders.content import read_text
from tiefinder.loaders.formats import graph_format
from tiefinder.loaders.graphs.dl_header import Header, read_header, words
from tiefinder.loaders.graphs.node_link import Edge, Node, NodeLink
from tiefinder.loaders.graphs.vertex_lists import (
    Cells,
    Line,
    check_vertex_count,
    numbered_lines,
    vertex_keys,
    weight_of,
    whole_number,
)
from tiefinder.loaders.typed_values import one_line

OPENING = re.compile(
    r"\s*+dl[\s,]++(?:(?:n[rcm]?|format)\s*+=|n[rcm]?\s++\d|labels\s*+(?::|embedded))", re.IGNORECASE
)
MATRICES = ("fullmatrix", "upperhalf", "lowerhalf")
LISTS = ("edgelist1", "edgelist2", "nodelist1", "nodelist2", "nodelist1b")
SHORT_FORMATS = {"fm": "fullmatrix", "full": "fullmatrix", "uh": "upperhalf", "lh": "lowerhalf"}
SHORT_FORMATS |= {"el1": "edgelist1", "el2": "edgelist2", "nl1": "nodelist1", "nl2": "nodelist2"}
SHORT_FORMATS |= {"edgelist": "edgelist1", "nodelist": "nodelist1"}

# The row, column, weight and line of a tie, and in a matrix the place of its column, from 1.
Tie = tuple[int, int, float | None, int, int | None]


class Side:
    """The vertices of the rows or of the columns. In a one-mode file, both sides are one."""

    def __init__(self, graph: NodeLink, count: int, labels: list[str]) -> None:
        self._graph = graph
        self.count = count
        self.labels = labels
        self._exact = {label: position for position, label in enumerate(labels)}
        # UCINET turns labels to upper case, so `Ana` and `ANA` are one vertex.
        self._folded = {label.casefold(): position for position, label in enumerate(labels)}
        self._is_embedded = False

    def by_label(self, label: str, line: int) -> int:
        self._is_embedded = True
        position = self._exact.get(label, self._folded.get(label.casefold()))
        if position is None:
            if len(self.labels) == self.count:
                cause = f"{label[:60]!r} is one label more than the {self.count:,} declared"
                raise self._graph.error(
                    line, f"{cause}; correct it or the count, and quote labels with spaces"
                )
            position = self._folded[label.casefold()] = len(self.labels)
            self.labels.append(self._graph.key(label, line, "a label"))
        return position

    def by_number(self, word: str, line: int) -> int:
        number = whole_number(word)
        if not number or number > self.count:
            cause = f"expected a number from 1 to {self.count:,}, not {word[:60]!r}"
            raise self._graph.error(line, f"{cause}; correct the count, or add LABELS EMBEDDED to the header")
        return number - 1

    def add_nodes(self, is_group: bool) -> None:
        if self._is_embedded and len(self.labels) < self.count:
            self._graph.notes.append(f"{self.count:,} vertices are declared, and {len(self.labels):,} named.")
        labels: list[str | None] = [*map(one_line, self.labels)] or [None] * self.count
        for position, (key, label) in enumerate(zip(vertex_keys(labels, 1), labels, strict=True)):
            node = Node(key, 1, [("label", label)] if label else [], is_group)
            self._graph.add_node(node, (is_group, position))


class DlReader:
    def __init__(self, graph: NodeLink) -> None:
        self._graph = graph
        text = read_text(graph.path)
        self._header = read_header(self._graph, text)
        self._format = _format(self._header)
        self._matrices = self._header.count("nm") or 1
        rows, columns = self._header.count("nr", "n"), self._header.count("nc", "n")
        if rows is None or columns is None:
            raise self._graph.error(1, "the header gives no size; add N=, or NR= and NC=")
        check_vertex_count(self._graph, max(rows, columns, self._matrices), len(text), 1)
        self._row_labels = self._header.labels("row", rows)
        self._column_labels = self._header.labels("column", columns)
        self._two_mode = rows != columns or self._format.endswith("2") or self._is_square_two_mode()
        self._rows = Side(
            self._graph, rows, self._row_labels or ([] if self._two_mode else self._column_labels)
        )
        self._columns = Side(self._graph, columns, self._column_labels) if self._two_mode else self._rows
        self._listed_order = self._order_of_listed_columns()

    def read(self) -> None:
        names = self._header.labels("matrix", self._matrices)
        directed = not self._format.endswith("half")
        for matrix, ties in enumerate(
            self._read_matrices() if self._format in MATRICES else self._read_lists()
        ):
            relation = None if self._matrices == 1 else f"relation {matrix + 1}"
            relation = names[matrix] if names else relation
            for row, column, weight, line, place in ties:
                values = {} if weight is None else {"weight": weight}
                self._graph.edges.append(
                    Edge((False, row), (self._two_mode, column), line, directed, values, relation, place)
                )
        self._rows.add_nodes(is_group=False)
        if self._two_mode:
            self._columns.add_nodes(is_group=True)

    def _is_square_two_mode(self) -> bool:
        rows, columns = self._row_labels, self._column_labels
        if (
            not (rows and columns)
            and self._format == "fullmatrix"
            and self._header.embedded >= {"row", "column"}
        ):
            first = [word for _, found in self._lines() for word in found]
            size = self._header.count("nc", "n") or 0
            rows, columns = first[size :: size + 1][:size], first[:size]
        if rows and columns:
            return set(map(str.casefold, rows)).isdisjoint(map(str.casefold, columns))
        return "n" not in self._header.settings and self._format == "fullmatrix"

    def _lines(self) -> Iterator[Line]:
        lines = numbered_lines(self._header.data, self._header.data_line)
        return ((number, found) for number, text in lines if (found := words(text)))

    def _read_matrices(self) -> Iterator[Iterator[Tie]]:
        if self._two_mode and self._format != "fullmatrix":
            raise self._graph.error(1, "a half matrix needs the same rows and columns; give its size as N=")
        cells = Cells(
            self._graph, (line for line in self._lines() if line[1] != ["!"]), self._header.data_line
        )
        for _ in range(self._matrices):
            yield self._matrix(cells)
        cells.finish()

    def _matrix(self, cells: Cells) -> Iterator[Tie]:
        columns = self._column_order(cells)
        seen: set[int] = set()
        for position in range(self._rows.count):
            row = (
                self._rows.by_label(cells.word(), cells.line) if "row" in self._header.embedded else position
            )
            if row in seen:
                raise self._graph.error(cells.line, "two rows have the same label; give each its own")
            seen.add(row)
            for column, weight, line in cells.ties(self._stated_columns(position)):
                yield row, columns[column], weight, line, column + 1

    def _column_order(self, cells: Cells) -> list[int]:
        if "column" in self._header.embedded:
            order = [self._columns.by_label(cells.word(), cells.line) for _ in range(self._columns.count)]
            if len(set(order)) < len(order):
                raise self._graph.error(cells.line, "two columns have the same label; give each its own")
            return order
        return self._listed_order

    def _order_of_listed_columns(self) -> list[int]:
        """The columns of a one-mode file may list its vertices in another order than the rows."""
        if self._two_mode or self._column_labels in ([], self._rows.labels):
            return list(range(self._columns.count))
        return [self._rows.by_label(label, self._header.lists["column"][1]) for label in self._column_labels]

    def _stated_columns(self, row: int) -> Iterable[int]:
        has_diagonal = self._two_mode or self._header.settings.get("diagonal") not in ("absent", "no")
        below = range(0 if self._format == "upperhalf" else min(row, self._columns.count))
        above = range(0) if self._format == "lowerhalf" else range(row + 1, self._columns.count)
        return chain(below, [row] if has_diagonal and row < self._columns.count else [], above)

    def _read_lists(self) -> Iterator[Iterator[Tie]]:
        lists: list[list[Line]] = [[]]
        for line in self._lines():
            if line[1] == ["!"]:
                lists.append([])
            else:
                lists[-1].append(line)
        if len(lists) > self._matrices and not lists[-1]:
            lists.pop()
        if len(lists) != self._matrices:
            cause = f"{len(lists):,} lists follow where NM declares {self._matrices:,}"
            raise self._graph.error(self._header.data_line, f"{cause}; put a line with '!' between the lists")
        has_names = all(whole_number(word) is None for _, found in chain(*lists) for word in found[:2])
        # Both ends of a one-mode list are written alike, though the header may say so of one only.
        if has_names or (self._header.embedded and not self._two_mode):
            self._header.embedded.update(("row", "column"))
        return (self._list(lines) for lines in lists)

    def _list(self, lines: list[Line]) -> Iterator[Tie]:
        for position, (line, found) in enumerate(lines):
            if self._format == "nodelist1b":
                if whole_number(found[0]) != len(found) - 1 or len(lines) != self._rows.count:
                    raise self._graph.error(
                        line, "NODELIST1B needs a line for each vertex, starting with its count of ties"
                    )
                row = position
            else:
                row = self._vertex("row", found[0], line)
            targets, weight = self._targets(found[1:], line)
            yield from ((row, self._vertex("column", word, line), weight, line, None) for word in targets)

    def _targets(self, found: list[str], line: int) -> tuple[list[str], float | None]:
        if self._format.startswith("nodelist") or len(found) == 1:
            return found, None
        if len(found) != 2:
            cause = "expected two ends and at most a weight"
            raise self._graph.error(
                line, f"{cause}; quote labels with spaces, and check that the file is whole"
            )
        return found[:1], weight_of(self._graph, found[1], line)

    def _vertex(self, side: str, word: str, line: int) -> int:
        vertices = self._rows if side == "row" else self._columns
        if side in self._header.embedded or (side in self._header.lists and whole_number(word) is None):
            return vertices.by_label(word, line)
        position = vertices.by_number(word, line)
        return position if side == "row" else self._listed_order[position]


def _format(header: Header) -> str:
    stated = header.settings.get("format", "fullmatrix")
    name = SHORT_FORMATS.get(stated, stated)
    if name not in MATRICES + LISTS:
        cause = f"the format {stated[:60]!r} is not read; export it as one of {', '.join(MATRICES + LISTS)}"
        raise header.graph.error(1, cause)
    return name


FORMAT = graph_format(("ucinet", "dl"), (".dl",), OPENING, DlReader)
