"""The Cypher files. Values reach them as bound parameters, and names only through `quoted`."""

import re
from functools import cache
from pathlib import Path

FOLDER = Path(__file__).parent


@cache
def _text(name: str) -> str:
    return (FOLDER / f"{name}.cypher").read_text(encoding="utf-8")


def statement(name: str, /, **parts: str) -> str:
    """The file's text, with each `<<part>>` filled in."""
    return adapted(_text(name), {f"<<{part}>>": text for part, text in parts.items()})


def adapted(text: str, changes: dict[str, str]) -> str:
    """Make all the changes in one pass, so that text which was put in is never itself changed."""
    if not changes:
        return text
    return re.sub("|".join(map(re.escape, changes)), lambda found: changes[found[0]], text)


def quoted(name: str) -> str:
    """A label, type or property name of any spelling, as a Cypher identifier."""
    # Neo4j expands \uXXXX before it parses, so a backslash could otherwise spell a closing backtick.
    return "`" + name.replace("\\", "\\u005C").replace("`", "``") + "`"


def ready_made() -> list[str]:
    """The names of the queries shipped for analysts."""
    return sorted(path.stem for path in (FOLDER / "queries").glob("*.cypher"))
