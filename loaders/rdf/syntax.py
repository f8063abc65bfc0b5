"""Tells the RDF syntaxes apart. TriG's parser also reads Turtle and N-Triples."""

import re
from pathlib import Path

from tiefinder.errors import InputError
from tiefinder.loaders.content import head_text, read_head
from tiefinder.loaders.safe_xml import root_name

TRIG, N_QUADS, RDF_XML, JSON_LD = "trig", "nquads", "rdfxml", "jsonld"
NAMED = {"turtle": TRIG, "ntriples": TRIG, TRIG: TRIG, N_QUADS: N_QUADS, RDF_XML: RDF_XML, JSON_LD: JSON_LD}
TITLES = {TRIG: "Turtle", N_QUADS: "N-Quads", RDF_XML: "RDF/XML", JSON_LD: "JSON-LD"}
BY_SUFFIX = {
    **dict.fromkeys((".ttl", ".nt", ".n3", ".trig"), TRIG),
    **dict.fromkeys((".rdf", ".rdfs", ".owl"), RDF_XML),
    ".nq": N_QUADS,
    ".jsonld": JSON_LD,
}

IRI = r"<[A-Za-z][\w+.-]*+:[^<>\s]*+>"
NODE = rf"(?:{IRI}|_:[\w.-]++)"
LITERAL = rf'"(?:[^"\\\n]|\\.|(?!))*+"(?:@[\w-]++|\^\^{IRI})?'
TURTLE_START = re.compile(
    rf"(?:\s|#.*|(?!))*+(?:@?prefix\s+[\w.-]*:\s*<|@?base\s*<|{NODE}\s+(?:a\s+<|{IRI}\s+[<\"_]|\{{))",
    re.IGNORECASE,
)
QUAD = re.compile(rf"^[ \t]*+{NODE}\s*{IRI}\s*(?:{NODE}|{LITERAL})[ \t]*{NODE}[ \t]*\.", re.MULTILINE)
JSON_LD_START = re.compile(r'\s*+[\[{].*?"@(?:context|graph|id)"\s*:', re.DOTALL)


def by_content(head: bytes) -> str | None:
    text = head_text(head)
    if root_name(head) == "RDF":
        return RDF_XML
    if TURTLE_START.match(text):
        return N_QUADS if QUAD.search(text) else TRIG
    return JSON_LD if JSON_LD_START.match(text) else None


def syntax_of(path: Path, named: str | None) -> str:
    head = read_head(path)
    suffix = BY_SUFFIX.get(Path(path.name.lower().removesuffix(".gz")).suffix)
    found = by_content(head)
    # N-Quads may open with plain triples, and RDF/XML may leave out its rdf:RDF element.
    if found == TRIG and suffix == N_QUADS:
        found = N_QUADS
    return NAMED.get((named or "").lower()) or found or suffix or (RDF_XML if root_name(head) else TRIG)


def refuse_other_syntax(path: Path, named: str | None) -> None:
    """A parser's first error says little where it is the parser of another syntax."""
    head, tried = read_head(path), syntax_of(path, named)
    is_xml = re.match(r"\s*<(\?xml|!DOCTYPE|!--|[\w:]+\s+xmlns)", head_text(head))
    found = by_content(head) or (RDF_XML if is_xml else tried)
    if found != tried:
        raise InputError(f"{path}: looks like {TITLES[found]}, not {TITLES[tried]}; give --format {found}")
