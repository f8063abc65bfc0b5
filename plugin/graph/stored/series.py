"""Which sources are periods of one record, and in what order."""

import re
from collections.abc import Iterable
from pathlib import Path
from typing import NamedTuple

from tiefinder.graph.stored.sources import Source
from tiefinder.loaders.lexicon import SHEETS

# A number alone may as well count the pieces of one long list.
_PERIOD = re.compile(rf"((?<![A-Za-z])|(?<=[a-z])(?=[A-Z]))(?i:{'|'.join(SHEETS['period'])})[\W_]*$")
_DATE = re.compile(r"(1[5-9]|20)\d\d(\d\d){0,5}")


class Series(NamedTuple):
    # Of the sources, in order.
    names: list[str]
    # Whether the numbers in the files' names are times.
    timed: bool


def snapshot_places(sources: Iterable[Source]) -> dict[str, int]:
    """The place, from 1, of each source that was loaded with --snapshots or is one of a timed series."""
    sources = list(sources)
    timed = [series.names for series in numbered_series(sources) if series.timed]
    places = {name: place for names in timed for place, name in enumerate(names, 1)}
    return places | {source.name: source.snapshot for source in sources if source.snapshot}


def numbered_series(sources: Iterable[Source]) -> list[Series]:
    """Files in one folder whose names differ only in a number, or in a date that starts with its year."""
    alike: dict[tuple[Path, str], list[tuple[list[int], str, str]]] = {}
    for source in sources:
        path = Path(source.path)
        if source.facts and not source.snapshot and (numbers := re.findall(r"\d+", path.stem)):
            pattern = (path.parent, re.sub(r"\d+", "0", path.name))
            alike.setdefault(pattern, []).append((list(map(int, numbers)), source.name, path.stem))
    found = []
    for members in map(sorted, alike.values()):
        columns = list(zip(*(numbers for numbers, _, _ in members), strict=True))
        varying = [at for at, column in enumerate(columns) if len(set(column)) > 1]
        # 01-02-2024 could be either of two days, so such names are not put in order by guess.
        if len(varying) == 1 or (varying and min(columns[0]) > 999):
            timed = all(_counts_time(stem, varying[0]) for _, _, stem in members)
            found.append(Series([name for _, name, _ in members], timed))
    return found


def _counts_time(stem: str, number: int) -> bool:
    """Whether this one of the name's numbers follows a word for a period, or is part of a date."""
    found = list(re.finditer(r"\d+", stem))[number]
    date = next(run for run in re.finditer(r"\d+([\W_]\d+)*", stem) if run.end() >= found.end())
    return bool(
        _PERIOD.search(stem[: found.start()]) or any(map(_DATE.fullmatch, re.findall(r"\d+", date[0])))
    )
