"""The header of a UCINET DL file: everything before `DATA:`."""

import re
from dataclasses import dataclass, field

from tiefinder.loaders.graphs.node_link import NodeLink
from tiefinder.loaders.graphs.vertex_lists import LINE_BREAK, whole_number

PHRASE = re.compile(
    r"""(?<![^\s,])(?:
        "[^"\r\n]*+"
        | (?P<setting>n|nr|nc|nm|format|diagonal|datafile) [ \t]*+=[ \t]*+ (?P<value>[^\s,]*+)
        | (?:(?P<side>row|col|column|matrix|level)[ \t]++)? labels?
            (?: [ \t]*+[=:]?[ \t]*+ (?P<embedded>embedded)\b:? | (?P<list>[ \t]*+:) )
        | diagonal [ \t]++ (?P<diagonal>present|absent)\b
        | (?P<data>data) [ \t]*+:
    )""",
    re.IGNORECASE | re.VERBOSE,
)
# Between phrases with no list of labels open, the equals sign may be left out.
LOOSE_SETTING = re.compile(r"\b(n|nr|nc|nm|format)[ \t,]+([^\s,]+)", re.IGNORECASE)
WORD = re.compile(r""""([^"]*+)"|'([^']*+)'(?![^\s,])|([^\s,]+)""")
SIDES = {"": ("row", "column"), "col": ("column",), "level": ("matrix",)}


def words(text: str) -> list[str]:
    if '"' not in text and "'" not in text:
        return text.replace(",", " ").split()
    return [(double or single or bare).strip() for double, single, bare in WORD.findall(text)]


@dataclass
class Header:
    graph: NodeLink
    settings: dict[str, str] = field(default_factory=dict)
    # The text of each list of labels and its line, by side: "row", "column" or "matrix".
    lists: dict[str, tuple[str, int]] = field(default_factory=dict)
    embedded: set[str] = field(default_factory=set)
    data: str = ""
    data_line: int = 1

    def count(self, *names: str) -> int | None:
        """The first of these settings that is given."""
        name = next((name for name in names if name in self.settings), None)
        if name and not whole_number(self.settings[name]):
            cause = f"{name.upper()} is {self.settings[name][:60]!r}; give a whole number from 1"
            raise self.graph.error(1, cause)
        return int(self.settings[name]) if name else None

    def labels(self, side: str, count: int) -> list[str]:
        """Labels with spaces should be quoted, but are also found one to a line or between commas."""
        if side not in self.lists:
            return []
        text, line = self.lists[side]
        by_word = [word for part in LINE_BREAK.split(text) for word in words(part)]
        by_line, by_comma = (_parts(text, separators) for separators in ("[\r\n]", "[\r\n,]"))
        for labels in (by_word, by_comma, by_line):
            if len(labels) == count:
                return labels
        cause = f"{len(by_word):,} {side} labels are listed where {count:,} are declared"
        raise self.graph.error(line, f"{cause}; correct the count, and put a label with spaces in quotes")


def read_header(graph: NodeLink, text: str) -> Header:
    header, position, line = Header(graph), 0, 1
    listing: tuple[str, ...] = ()
    for phrase in filter(lambda match: match.lastgroup, PHRASE.finditer(text)):
        between = text[position : phrase.start()]
        header.lists |= dict.fromkeys(listing, (between, line))
        if not listing:
            header.settings |= {name.lower(): value.lower() for name, value in LOOSE_SETTING.findall(between)}
        position, line = phrase.end(), line + len(LINE_BREAK.findall(between))
        if phrase["data"]:
            header.data, header.data_line = text[position:], line
            return header
        listing = _apply(header, phrase, line)
    raise graph.error(line, "no 'DATA:' follows the header; add it, or copy the file again if it is cut off")


def _apply(header: Header, phrase: re.Match[str], line: int) -> tuple[str, ...]:
    """Return the sides whose labels follow."""
    side = (phrase["side"] or "").lower()
    sides = SIDES.get(side, (side,))
    if phrase["embedded"]:
        header.embedded.update(sides)
    elif phrase["diagonal"]:
        header.settings["diagonal"] = phrase["diagonal"].lower()
    elif phrase["setting"]:
        header.settings[phrase["setting"].lower()] = phrase["value"].lower()
    if "datafile" in header.settings:
        raise header.graph.error(
            line, "DATAFILE names another file, which is never read; put its text after 'DATA:'"
        )
    return sides if phrase["list"] else ()


def _parts(text: str, separators: str) -> list[str]:
    return [label for part in re.split(separators, text) if (label := part.strip(' \t",'))]
