"""The record of each loaded source."""

from collections.abc import Iterable

import msgspec

from tiefinder.cypher import statement
from tiefinder.errors import InputError
from tiefinder.graph.client.store import Run
from tiefinder.loaders.options import ReadOptions
from tiefinder.loaders.tables import Axiom


class Source(msgspec.Struct, frozen=True):
    name: str
    # Empty for a DataFrame.
    path: str = ""
    # False from the first write of a load or removal until its last.
    complete: bool = False
    # Of the file and its mapping file, when they were read. Empty once a removal has begun.
    digest: str = ""
    size: int = 0
    # Checksums of a text file's last lines.
    ending: str = ""
    loaded: str = ""
    namespace: str | None = None
    # Whether the user said that its keys mean the same people as other sources' do.
    joined: bool = False
    # Its place among the files loaded with --snapshots, from 1.
    snapshot: int | None = None
    entities: int = 0
    facts: int = 0
    options: ReadOptions = ReadOptions()
    axioms: list[Axiom] = []
    # Pairs of internal keys: the one that gives way, and the same person's other key.
    aliases: list[tuple[str, str]] = []
    # The types of its relationships, if it marks anyone as watched.
    watched_types: list[str] = []
    # What the `row` of its facts counts. Empty where that is not to be cited, as in all that schema 1 stored.
    row_word: str = ""


_STORED_AS_JSON = ("options", "axioms", "aliases")


def stored_sources(run: Run) -> dict[str, Source]:
    sources = {}
    for (properties,) in run(statement("load/sources")):
        nested = {
            name: msgspec.json.decode(properties[name]) for name in _STORED_AS_JSON if name in properties
        }
        sources[properties["name"]] = msgspec.convert(properties | nested, Source)
    return sources


def save_sources(run: Run, sources: Iterable[Source]) -> None:
    rows = [msgspec.to_builtins(source) for source in sources]
    for row in rows:
        row |= {name: msgspec.json.encode(row[name]).decode() for name in _STORED_AS_JSON}
    run(statement("load/save_sources"), sources=rows)


def delete_source(run: Run, name: str) -> None:
    run(statement("load/delete_source"), name=name)


def require_complete(sources: Iterable[Source]) -> None:
    for source in sources:
        if not source.complete:
            raise InputError(
                f"The load or removal of {source.name!r} did not finish, so the graph holds only part of it. "
                f"Load {source.path or 'it'} again with `tiefinder loaders ingest`, or take it out with "
                "`tiefinder loaders remove`."
            )
