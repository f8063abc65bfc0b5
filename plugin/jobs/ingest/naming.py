"""Which source a file is, and what it is called."""

import re
from collections.abc import Iterable, Mapping
from pathlib import Path

from tiefinder.errors import InputError
from tiefinder.graph.descriptions import token_name
from tiefinder.graph.sources import Source
from tiefinder.jobs.ingest.incoming import Incoming


def source_name(incoming: Incoming, sources: Mapping[str, Source]) -> str:
    """A file replaces only itself: the source with its path, or with its contents if that file has moved."""
    if incoming.name or incoming.path is None:
        return token_name(str(incoming.name))
    for source in sources.values():
        if source.path == str(incoming.path):
            return source.name
    for source in sources.values():
        if source.digest == incoming.digest and source.path and not Path(source.path).exists():
            return source.name
    parts = incoming.path.parts
    names = [token_name("/".join(parts[-depth:])) for depth in range(1, len(parts) + 1)]
    return next(name for name in [*names, f"{names[-1]} ({len(sources)})"] if name not in sources)


def find_source(text: str, sources: Mapping[str, Source]) -> Source:
    """By name, by path, or by a name without its suffix."""
    path = str(Path(text).resolve())
    for matches in (
        [source for source in sources.values() if source.name == text],
        [source for source in sources.values() if source.path == path],
        [source for source in sources.values() if Path(source.name).stem == text],
    ):
        if len(matches) == 1:
            return matches[0]
    raise InputError(f"No source is called {text!r}. Those loaded are: {', '.join(sources) or 'none'}.")


def snapshot_places(sources: Iterable[Source]) -> dict[str, int]:
    """The place, from 1, of each source in its series.

    A series is the files loaded with --snapshots, or else files in one folder whose names differ only in a
    number or in a date that starts with its year.
    """
    places: dict[str, int] = {}
    series: dict[tuple[Path, str], list[tuple[list[int], str]]] = {}
    for source in sources:
        path = Path(source.path)
        if source.snapshot:
            places[source.name] = source.snapshot
        elif source.facts and (numbers := re.findall(r"\d+", path.stem)):
            pattern = (path.parent, re.sub(r"\d+", "0", path.name))
            series.setdefault(pattern, []).append((list(map(int, numbers)), source.name))
    for members in series.values():
        if len(members) > 1 and _have_an_order([numbers for numbers, _ in members]):
            places |= {name: place for place, (_, name) in enumerate(sorted(members), 1)}
    return places


def _have_an_order(numbers: list[list[int]]) -> bool:
    """01-02-2024 could be either of two days, so such names are not put in order by guess."""
    columns = list(zip(*numbers, strict=True))
    return sum(len(set(column)) > 1 for column in columns) == 1 or min(columns[0]) > 999
