"""Telling a file that was cut off from one that was edited."""

from pathlib import Path

from tiefinder.graph.stored.sources import Source
from tiefinder.jobs.ingest.endings import NO_LINE
from tiefinder.loaders.reading import format_name

# Every other format fails to parse when it stops within a statement.
_READ_BY_THE_LINE = ("table", "pajek", "ucinet")

# The share of its contents that a source may lose unattended, and how many lost are too few to judge by.
ANYWHERE = (1 / 2, 2)
FROM_THE_END = (1 / 3, 4)


def damage(old: Source, new: Source) -> str | None:
    """Why `new` looks like part of a file, if it does."""
    if new.digest == old.digest:
        return None
    if _stops_within_a_line(old, new):
        return "its last line has no line break, so it may be cut off"
    for (what, before), after in zip(_counts(old).items(), _counts(new).values(), strict=True):
        counts = f"with {after:,} {what} where it had {before:,}"
        if _lost(before, after, *FROM_THE_END) and _end_is_gone(old, new):
            return f"it seems cut off, {counts}"
        if _lost(before, after, *ANYWHERE):
            return f"it has lost most of its contents, {counts}"
    return None


def _stops_within_a_line(old: Source, new: Source) -> bool:
    before, after = old.ending.split(), new.ending.split()
    if not before or not after or after[-1] == NO_LINE or after[-1] in before:
        return False
    # Where the file never had a final line break, only shrinking makes its last line suspect.
    suspect = before[-1] == NO_LINE or new.size < old.size
    return suspect and format_name(Path(new.path), new.options) in _READ_BY_THE_LINE


def _end_is_gone(old: Source, new: Source) -> bool:
    last = [line for line in old.ending.split() if line != NO_LINE][-5:]
    return bool(last) and new.size < old.size and not set(last) & set(new.ending.split())


def _lost(before: int, after: int, share: float, few: int) -> bool:
    return before - after > max(share * before, few)


def _counts(source: Source) -> dict[str, int]:
    return {
        "facts": source.facts,
        "entities": source.entities,
        "aliases": len(source.aliases),
        "statements about classes and properties": len(source.axioms),
    }
