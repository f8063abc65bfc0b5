"""XML with bounded internal entities and nesting. It never opens another file or the network."""

import io
import re
from collections.abc import Iterator
from pathlib import Path

import numpy as np
from lxml import etree

from tiefinder.errors import InputError
from tiefinder.loaders.content import MAX_NESTING, decoding_of, head_text, read_bytes
from tiefinder.loaders.lines import lines_at

# Without huge_tree, libxml2 also bounds entity expansion and the length of one text.
SETTINGS = {
    "resolve_entities": "internal",
    "load_dtd": False,
    "no_network": True,
    "huge_tree": False,
    "remove_comments": True,
    "remove_pis": True,
}
# XML that is wide, or declares another encoding than the default, is believed before --encoding.
OWN_ENCODING = re.compile(
    rb"""\xff\xfe|\xfe\xff|.?\0|<\?xml[^>]*encoding\s*=\s*["'](?!utf-?8)""", re.IGNORECASE
)
NO_TAGS = re.compile(rb"<(?:!--.*?(?:-->|\Z)|!\[CDATA\[.*?(?:]]>|\Z)|\?.*?(?:\?>|\Z))", re.DOTALL)
ENTITY_WITH_TAG = re.compile(rb"""<!ENTITY[^"'<]*+(?:"[^"]*?|'[^']*?)(?:<|&#)""")
FIRST_ELEMENT = re.compile(
    r"(?:\s|<\?.*?\?>|<!--.*?-->|<!DOCTYPE[^\[>]*(?:\[.*?\]\s*)?>|(?!))*+<(?:[\w.-]+:)?([\w.-]+)(?=[\s>]|/>)",
    re.DOTALL,
)


def root_name(head: bytes) -> str | None:
    """The local name of the root element, given a file's first bytes. None if they are not XML."""
    match = FIRST_ELEMENT.match(head_text(head))
    return match[1] if match else None


def local_name(element: etree._Element) -> str:
    return element.tag.rpartition("}")[2]


def iterparse(path: Path) -> Iterator[tuple[str, etree._Element, int]]:
    """Yield "start" or "end", the element and the line of its start. The caller may clear what ended."""
    data, decoding = read_bytes(path), decoding_of(path)
    if decoding.encoding and not OWN_ENCODING.match(data):
        data = decoding.decode(data).encode()
    lines, open_lines = iter(_start_lines(data)), list[int]()
    try:
        for event, element in etree.iterparse(io.BytesIO(data), events=("start", "end"), **SETTINGS):
            if event == "end":
                yield event, element, open_lines.pop()
                continue
            open_lines.append(line := next(lines, 0) or element.sourceline)
            if len(open_lines) > MAX_NESTING:
                raise InputError(f"{path}, line {line}: elements are nested past the limit of {MAX_NESTING}")
            yield event, element, line
    except etree.XMLSyntaxError as error:
        if error.code == etree.ErrorTypes.ERR_NO_MEMORY:
            raise MemoryError from error
        raise InputError(f"{path}, line {error.lineno or 1}: {_cause(error)}") from error


def parse(path: Path) -> tuple[etree._Element, dict[etree._Element, int]]:
    """The root element of the whole document, and the line of each element."""
    lines = {element: line for event, element, line in iterparse(path) if event == "start"}
    return next(iter(lines)), lines


def _start_lines(data: bytes) -> list[int]:
    """The line of each start tag, as libxml2 stops at 65,535. Empty where entities hold tags."""
    if b"\0" in data[:4]:
        data = data.decode("utf-16-be" if data[0] in b"\0\xfe" else "utf-16-le", "replace").encode()
    if b"\0" in data[:8] or (b"<!ENTITY" in data and ENTITY_WITH_TAG.search(data)):
        return []
    data = NO_TAGS.sub(lambda found: found[0].replace(b"<", b" "), data)
    codes = np.frombuffer(data, np.uint8)
    opening = np.flatnonzero(codes[:-1] == ord("<"))
    return lines_at(data, opening[~np.isin(codes[opening + 1], list(b"/!?"))]).tolist()


def _cause(error: etree.XMLSyntaxError) -> str:
    cause = re.sub(r"(, (see xml|use XML_|try XML_).*?)?(, line \d+, column \d+)?$", "", error.msg.strip())
    if error.code in (etree.ErrorTypes.ERR_UNDECLARED_ENTITY, etree.ErrorTypes.WAR_UNDECLARED_ENTITY):
        return f"{cause}; entities kept in other files are never read, so write the text in place"
    if error.code == etree.ErrorTypes.ERR_INVALID_ENCODING:
        return "is not in the encoding that the XML declares, or else UTF-8; mend it, or give --encoding"
    return f"the XML is broken, cut off or past a limit ({cause}); mend it or export it again"
