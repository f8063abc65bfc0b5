"""What Pajek and UCINET DL share: lines of words, vertices known by position, and matrices of numbers."""

import re
from collections.abc import Iterable, Iterator

from tiefinder.loaders.graphs.node_link import NodeLink
from tiefinder.loaders.typed_values import finite_number

# A vertex that is declared and never mentioned costs memory but no text, so the count is bounded.
FREE_VERTICES = 250_000
CHARACTERS_A_VERTEX = 4
LINE_BREAK = re.compile(r"\r\n|\r|\n")
NO_VALUE = {"0", ".", "NA", "na", "NaN", "nan"}
# UCINET writes a missing value as 1E38.
LEAST_MISSING = 1e37

Line = tuple[int, list[str]]


def numbered_lines(text: str, first: int = 1) -> Iterator[tuple[int, str]]:
    # DOS ends a file with Ctrl-Z.
    return enumerate(LINE_BREAK.split(text.rstrip("\x1a")), first)


def whole_number(word: str) -> int | None:
    return int(word) if word.isascii() and word.isdigit() and len(word) < 100 else None


def check_vertex_count(graph: NodeLink, count: int, characters: int, line: int) -> None:
    limit = FREE_VERTICES + characters // CHARACTERS_A_VERTEX
    if count > limit:
        raise graph.error(
            line,
            f"{count:,} vertices are declared, past the limit of {limit:,} for a file of this size;"
            " correct the count, or copy the file again if it is cut off",
        )


def vertex_keys(labels: list[str | None], first: int) -> list[str]:
    """A vertex's number is only its position, so the labels are the keys if they tell the vertices apart."""
    keys = [label or str(number) for number, label in enumerate(labels, first)]
    return keys if len(set(keys)) == len(keys) else [str(first + offset) for offset in range(len(keys))]


def weight_of(graph: NodeLink, word: str, line: int) -> float:
    """Zero for no tie, and for a missing value."""
    weight = 0.0 if word in NO_VALUE else finite_number(word)
    if weight is None:
        raise graph.error(
            line, f"expected a number such as 1 or 0.5, not {word[:60]!r}; put a label with spaces in quotes"
        )
    return weight if weight < LEAST_MISSING else 0.0


class Cells:
    """The words of a matrix in order, however they are spread over lines."""

    def __init__(self, graph: NodeLink, lines: Iterable[Line], line: int) -> None:
        self._graph = graph
        self._words = ((number, word) for number, words in lines for word in words)
        self.line = line

    def word(self) -> str:
        self.line, word = next(self._words, (self.line, None))
        if word is None:
            raise self._graph.error(
                self.line, "there are fewer values than declared; correct the size, or copy the file again"
            )
        return word

    def ties(self, columns: Iterable[int]) -> Iterator[tuple[int, float, int]]:
        """Read a value for each column, and yield the column, weight and line of those that are ties."""
        for column in columns:
            if (word := self.word()) != "0" and (weight := weight_of(self._graph, word, self.line)):
                yield column, weight, self.line

    def finish(self) -> None:
        if extra := next(self._words, None):
            raise self._graph.error(extra[0], "there are more values than declared; correct the size")
