"""Writing planned loads, each marked incomplete until all have ended."""

from collections.abc import Sequence

from msgspec.structs import replace

from tiefinder.graph.aliases import alias_homes, rehome
from tiefinder.graph.loading import fill_in_values, load_source
from tiefinder.graph.lock import Lock
from tiefinder.graph.sources import Source, save_sources, stored_sources
from tiefinder.graph.store import Run
from tiefinder.graph.verdicts import mirror_verdicts
from tiefinder.jobs.ingest.plan import Load


def write_loads(lock: Lock, loads: Sequence[Load], imported: Load | None = None) -> None:
    aliases = record_sources(lock, [load.source for load in loads])
    for load in loads:
        if load is imported:
            fill_in_values(lock, load.descriptions)
        else:
            load_source(lock, load.source.name, load.descriptions, load.facts(aliases), aliases, load.reload)
    record_sources(lock, [replace(load.source, complete=True) for load in loads])


def record_sources(lock: Lock, sources: Sequence[Source]) -> dict[str, str]:
    """Record the sources and apply their aliases in one transaction, so that the two always agree."""

    def save(run: Run) -> dict[str, str]:
        old = alias_homes(stored_sources(run).values())
        save_sources(run, sources)
        new = alias_homes(stored_sources(run).values())
        if new != old:
            rehome(run, old, new)
        mirror_verdicts(run, new)
        return new

    return lock.transaction(save)
