"""The text of a Pajek file: its sections, their words, and the attributes that end a line."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import takewhile
from typing import Any

from tiefinder.loaders.graphs.node_link import NodeLink
from tiefinder.loaders.graphs.vertex_lists import Line, numbered_lines
from tiefinder.loaders.typed_values import REAL, number_or_text, unescape

HEADER = re.compile(r"\*\s*(\w*)(.*)", re.DOTALL)
# The format has no way to escape a quote, so labels hold them bare: "Al "Ace" Roe", "O"Neil".
WORD = re.compile(
    r"""  "(?P<quoted> (?: [^"] | (?<=\s)"[^"\s][^"]*+"(?=[^"]*+") | "(?=\S) |(?!))*+ )"
        | (?P<unclosed> ".* ) | (?P<bare> \[[-\d*, ]*+\] | \S+ )""",
    re.VERBOSE,
)
FILE_NAME_ENDING = re.compile(r"\.(net|clu|vec|mat)\b.*|\[.*", re.IGNORECASE)
QUOTED_VERTEX = re.compile(r'\d+\s+"')
SHAPES = {"ellipse", "box", "diamond", "triangle", "cross", "empty", "house", "man", "woman"}
DRAWING = {"x_fact", "y_fact", "s_size", "phi", "r", "q", "ic", "bc", "bw", "lc", "la", "lr", "lphi", "fos"}
DRAWING |= {"font", "w", "c", "p", "s", "a", "ap", "lp", "h1", "h2", "a1", "a2", "k1", "k2"}


@dataclass
class PajekSection:
    name: str
    header: str
    line: int
    lines: list[tuple[int, str]] = field(default_factory=list)

    def title(self) -> str:
        return FILE_NAME_ENDING.sub("", self.header).strip().strip('"').strip()

    def words(self, graph: NodeLink) -> Iterator[Line]:
        for line, text in self.lines:
            yield line, _quoted_words(graph, text, line) if '"' in text or "[" in text else text.split()


def sections(graph: NodeLink, text: str) -> list[PajekSection]:
    found = [PajekSection("", "", 1)]
    for number, line in numbered_lines(text):
        line = line.strip()
        if header := line.startswith("*") and HEADER.match(line):
            found.append(PajekSection(header[1].lower(), header[2], number))
        elif line and not line.startswith(("%", "#")):
            found[-1].lines.append((number, line))
    if found[0].lines:
        graph.notes.append(
            f"The text above the first section, from line {found[0].lines[0][0]}, is not loaded."
        )
    return found[1:]


def attributes(words: list[str]) -> list[tuple[str, Any]]:
    """The `name value` pairs and time intervals after a label or weight, without what is only drawing."""
    found: list[tuple[str, Any]] = []
    rest = iter(words)
    for word in rest:
        if word.startswith("["):
            found.append(("intervals", word))
        elif word.strip() and word.lower() not in SHAPES and not REAL.fullmatch(word):
            value = next(rest, None)
            if word == "l" or word not in DRAWING:
                found += _attribute(word, value)
    return found


def _attribute(name: str, value: str | None) -> list[tuple[str, Any]]:
    if value is None:
        return [("label", name)]
    if not value.strip():
        return []
    if name == "l":
        return [("label", value)]
    return [(name, value if re.match("0[0-9]", value) else number_or_text(value))]


def vertex_values(words: list[str], text: str) -> list[tuple[str, Any]]:
    """The label and attributes, given the words after a vertex's number and the line that they are from."""
    # A label that was typed without quotes runs up to the first coordinate or drawing word.
    length = 1 if QUOTED_VERTEX.match(text) else 1 + len(list(takewhile(_is_name_part, words[1:])))
    label = " ".join(words[:length])
    return ([("label", label)] if label.strip() else []) + attributes(words[length:])


def _is_name_part(word: str) -> bool:
    return not (word in SHAPES or word in DRAWING or word.startswith("[") or REAL.fullmatch(word))


def _quoted_words(graph: NodeLink, text: str, line: int) -> list[str]:
    words = WORD.findall(text)
    if any(unclosed for _, unclosed, _ in words):
        raise graph.error(line, "a quote is not closed; close it, or copy the file again if it is cut off")
    return [unescape(quoted) or bare for quoted, _, bare in words]
