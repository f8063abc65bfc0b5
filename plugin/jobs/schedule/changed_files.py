"""Which sources' files differ from what was loaded."""

import time
from collections.abc import Mapping
from pathlib import Path

from tiefinder.errors import InputError
from tiefinder.graph.stored.sources import Source
from tiefinder.jobs.context import Context
from tiefinder.jobs.ingest.read import file_digest, file_stamps
from tiefinder.jobs.score.checkpoints import FOLDER, read_note, write_note

# How long a file must have been left alone to count as written. Some file systems keep no finer times.
SETTLE_SECONDS = 2.0

Stamps = list[tuple[int, int, int]]
# By source: the stamps of its files, and the digest that goes with them.
Seen = dict[str, tuple[Stamps, str]]


def changed_sources(context: Context, sources: Mapping[str, Source]) -> list[Source]:
    """Those to load again. DataFrames have no file, and a removal that was cut short has no digest."""
    file = context.home.folder / FOLDER / "files.json"
    seen = read_note(file, Seen) or {}
    loaded = [source for source in sources.values() if source.path and source.digest]
    stamps = {source.name: _stamps(source) for source in loaded}
    resting = {name for name in stamps if _seconds_to_settle(stamps[name]) == 0}
    found = {source.name: (stamps[source.name], _digest(source, stamps, seen)) for source in loaded}
    # A file that was only just written can change again without its times showing it.
    if (lasting := {name: found[name] for name in resting}) != seen:
        write_note(file, lasting)
    return [source for source in loaded if not source.complete or found[source.name][1] != source.digest]


def settled_stamps(sources: list[Source]) -> dict[str, Stamps]:
    """Wait until the newest of these files has had time to change again."""
    stamps = {source.name: _stamps(source) for source in sources}
    time.sleep(max(map(_seconds_to_settle, stamps.values()), default=0))
    for source in sources:
        require_unchanged(source, stamps[source.name])
    return stamps


def require_unchanged(source: Source, stamps: Stamps) -> None:
    if _stamps(source) != stamps:
        raise InputError(f"{source.path}: is still being written. A later round will load it.")


def _stamps(source: Source) -> Stamps:
    for path in map(Path, filter(None, (source.path, source.options.mapping))):
        if not path.exists():
            raise InputError(
                f"{path}: is missing. Put it back, load it from its new place with `tiefinder loaders "
                f"ingest`, or take the source {source.name!r} out with `tiefinder loaders remove`."
            )
    return file_stamps(Path(source.path), source.options)


def _digest(source: Source, stamps: Mapping[str, Stamps], seen: Seen) -> str:
    earlier, digest = seen.get(source.name, (None, ""))
    # A source may have been loaded again from other files, so only its own digest is taken on trust.
    if earlier == stamps[source.name] and digest == source.digest:
        return digest
    return file_digest(Path(source.path), source.options)


def _seconds_to_settle(stamps: Stamps) -> float:
    written = max((modified for _, modified, _ in stamps), default=0) / 1e9
    return min(max(written + SETTLE_SECONDS - time.time(), 0), SETTLE_SECONDS)
