"""The Cypher files. Values reach them as bound parameters, and names only through `quoted`."""

import re
from functools import cache
from pathlib import Path

FOLDER = Path(__file__).parent
_PART = re.compile(r"<<(?P<bare>\w+)>>|/\*(?P<name>\w+):\*/(?P<default>.*?)/\*\*/")


@cache
def _text(name: str) -> str:
    return (FOLDER / f"{name}.cypher").read_text(encoding="utf-8")


def statement(name: str, /, **parts: str) -> str:
    """The file's text, with its parts filled in. It is one pass, so text that was put in is never changed.

    A part is `<<name>>`, or `/*name:*/default/**/` in a file that must also run as it is.
    """
    return _PART.sub(lambda it: parts.get(it["bare"] or it["name"], it["default"] or it[0]), _text(name))


def parts_of(name: str) -> set[str]:
    return {it["bare"] or it["name"] for it in _PART.finditer(_text(name))}


def quoted(name: str) -> str:
    """A label, type or property name of any spelling, as a Cypher identifier."""
    # Neo4j expands \uXXXX before it parses, so a backslash could otherwise spell a closing backtick.
    return "`" + name.replace("\\", "\\u005C").replace("`", "``") + "`"


def ready_made() -> list[str]:
    """The names of the queries shipped for analysts."""
    return sorted(path.stem for path in (FOLDER / "queries").glob("*.cypher"))
