"""Feeds a file to pyoxigraph, within the limits, and with nothing fetched from elsewhere."""

import io
import json
import re
from array import array
from collections import defaultdict
from collections.abc import Callable, Iterator
from itertools import chain
from operator import itemgetter
from pathlib import Path
from types import SimpleNamespace
from typing import IO, Any, NamedTuple, cast

import numpy as np
from lxml import etree
from pyoxigraph import NamedNode, Quad, RdfFormat, parse

from tiefinder.errors import InputError
from tiefinder.loaders import safe_xml
from tiefinder.loaders.content import MAX_NESTING, read_text
from tiefinder.loaders.lines import lines_at, longest_line
from tiefinder.loaders.rdf import syntax
from tiefinder.loaders.rdf.namespaces import BASE, RDF, SCHEMA
from tiefinder.memory import expect_to_take

# With a longer line or text, the parser would go over its whole buffer again for each line.
MAX_FED_BYTES = 100_000
BYTES_A_JSON_TOKEN = 170
NOWHERE: Iterator[int] = iter(())
SCHEMA_ADDRESS = re.compile(r"https?://(www\.)?schema\.org(/|/docs/jsonldcontext\.json(ld)?)?")
SCHEMA_CONTEXT = {"@vocab": SCHEMA, "schema": SCHEMA, "id": "@id", "type": "@type"}
# Skips strings, IRIs, comments and escapes up to the next bracket. It serves JSON as well as Turtle.
NEXT_BRACKET = re.compile(
    r"""(?:[^"'<>#\\\[\](){}]++|<(?!<)[^<>\s]*+>?|>(?!>)|\#[^\r\n]*+|\\.?"""
    r"""|"{3}(?:[^"\\]++|\\.|"(?!"")|(?!))*+(?:"{3})?|'{3}(?:[^'\\]++|\\.|'(?!'')|(?!))*+(?:'{3})?"""
    r"""|"(?:[^"\\]++|\\.|(?!))*+"?|'(?:[^'\\]++|\\.|(?!))*+'?"""
    r"""|(?!))*+(?:(?P<opens><<|[\[({])|(?P<closes>>>|[\])}])|\Z)""",
    re.DOTALL,
)


class Quads(NamedTuple):
    # Iterating raises SyntaxError where the file is not valid.
    statements: Iterator[Quad]
    # Once all are read, the line of each. None where the syntax does not tell.
    lines: Callable[[], np.ndarray] | None = None


def quads(path: Path, named_syntax: str | None) -> Quads:
    found = syntax.syntax_of(path, named_syntax)
    if found == syntax.RDF_XML:
        syntax.refuse_other_syntax(path, named_syntax)
        lines: list[int] = []
        return Quads(chain.from_iterable(_rdf_xml(path, lines)), lambda: np.array(lines, np.int64))
    text = read_text(path)
    _check_nesting(text, path)
    if found == syntax.JSON_LD:
        return Quads(_json_ld(text, path))
    return _by_line(text.encode(), RdfFormat.N_QUADS if found == syntax.N_QUADS else RdfFormat.TRIG)


def _by_line(data: bytes, format_: RdfFormat) -> Quads:
    """The parser is fed a line at a time, and gives each statement as soon as it has read its object."""
    texts = (text for quotes in (b'"""', b"'''") for text in data.split(quotes)[1::2])
    if max([longest_line(data), *map(len, texts)]) > MAX_FED_BYTES:
        return Quads(parse(data, format_, base_iri=BASE))
    stream, ends = io.BytesIO(data), array("q")
    statements = parse(cast(IO[bytes], SimpleNamespace(read=stream.readline)), format_, base_iri=BASE)
    # Chained iterators, so that no Python code runs for each statement.
    noting = map(ends.append, iter(stream.tell, None))
    return Quads(
        map(itemgetter(0), zip(statements, noting, strict=False)), lambda: lines_at(data, np.array(ends) - 1)
    )


def _check_nesting(text: str, path: Path) -> None:
    if sum(map(text.count, ("<<", "[", "(", "{"))) <= MAX_NESTING:
        return
    depth = 0
    for match in NEXT_BRACKET.finditer(text):
        depth += 1 if match.lastgroup == "opens" else -1
        if depth > MAX_NESTING:
            line = text.count("\n", 0, match.end()) + 1
            raise InputError(f"{path}, line {line}: brackets are nested past the limit of {MAX_NESTING}")


def _rdf_xml(path: Path, lines: list[int]) -> Iterator[list[Quad]]:
    """One description at a time: memory stays small, and an error can name its line.

    Adds to `lines` that of each statement: of its property's element, or else of the description.
    """
    events = safe_xml.iterparse(path)
    _, root, _ = next(events)
    wrapped = root.tag == f"{{{RDF}}}RDF"
    opening, closing = _tags(root) if wrapped else (b"", b"")
    by_tag: defaultdict[str, list[int]] = defaultdict(list)
    for event, element, line in events:
        if event == "start":
            continue
        by_tag[element.tag].append(line)
        if element.getparent() is (root if wrapped else None):
            document = opening + etree.tostring(element, encoding="utf-8", with_tail=False) + closing
            try:
                found = list(parse(document, RdfFormat.RDF_XML, base_iri=BASE))
            except SyntaxError as error:
                raise SyntaxError(f"in the element that starts at line {line}: {error.msg}") from error
            stated = {tag[1:].replace("}", ""): iter(at) for tag, at in by_tag.items()}
            lines += [next(stated.get(quad.predicate.value, NOWHERE), line) for quad in found]
            yield found
            by_tag.clear()
            element.clear(keep_tail=True)


def _tags(element: etree._Element) -> tuple[bytes, bytes]:
    try:
        shell = etree.Element(element.tag, element.attrib)
    except ValueError as error:
        raise SyntaxError(f"at line {element.sourceline}: {error}") from error
    shell.text = "\n"
    opening, _, closing = etree.tostring(shell).rpartition(b"\n")
    return opening, closing


def _json_ld(text: str, path: Path) -> Iterator[Quad]:
    is_schema_org = bool(SCHEMA_ADDRESS.search(text))

    def mended(members: dict[str, Any]) -> dict[str, Any]:
        if is_schema_org and "colleague" in members:
            members["colleague"] = _as_links(members["colleague"])
        return _with_local_context(members, path)

    try:
        document = json.dumps(json.loads(text, object_hook=mended))
    except InputError:
        raise
    except ValueError as error:
        raise SyntaxError(str(error)) from error
    # The parser holds every token of an object before it gives a statement.
    tokens = document.count('"') // 2 + 2 * document.count("{")
    expect_to_take(BYTES_A_JSON_TOKEN * tokens + len(document))
    # Strict parsing would drop a statement with a bad IRI without a word.
    for quad in parse(document, RdfFormat.JSON_LD, base_iri=BASE, lenient=True):
        if ":" in quad.predicate.value:
            _check_iris(quad)
            yield quad


def _as_links(value: Any) -> Any:
    """Of the properties that join people, schema.org's context reads this one's text as an address.

    Sites also write a name there, which is no address and stays text.
    """
    if isinstance(value, list):
        return list(map(_as_links, value))
    return {"@id": value} if isinstance(value, str) and re.fullmatch(r'[^\s<>"]+', value) else value


def _check_iris(quad: Quad) -> None:
    for term in (quad.subject, quad.object):
        if isinstance(term, NamedNode):
            try:
                NamedNode(term.value)
            except ValueError as error:
                raise SyntaxError(f"{term.value.removeprefix(BASE)!r} is not an IRI: {error}") from error


def _with_local_context(members: dict[str, Any], path: Path) -> dict[str, Any]:
    if "@context" in members:
        given = members["@context"]
        contexts = given if isinstance(given, list) else [given]
        members["@context"] = [_local_context(context, path) for context in contexts]
    return members


def _local_context(context: object, path: Path) -> object:
    if isinstance(context, str) and SCHEMA_ADDRESS.fullmatch(context):
        return SCHEMA_CONTEXT
    address = context.get("@import") if isinstance(context, dict) else context
    if isinstance(address, str):
        raise InputError(
            f"{path}: its JSON-LD context is kept at {address!r}, and nothing is ever fetched;"
            " paste that context into the file in place of the address"
        )
    return context
