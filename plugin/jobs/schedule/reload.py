"""Loading the changed sources again: all of them or, if one looks wrong, none."""

from collections.abc import Mapping
from pathlib import Path

from tiefinder.errors import InputError
from tiefinder.graph.client.lock import Lock
from tiefinder.graph.stored.sources import Source, require_complete
from tiefinder.jobs.context import Context
from tiefinder.jobs.ingest.job import reload
from tiefinder.jobs.ingest.read import Incoming, read_file
from tiefinder.jobs.schedule.changed_files import changed_sources, require_unchanged, settled_stamps
from tiefinder.jobs.schedule.damage import damage
from tiefinder.loaders.reading import format_name
from tiefinder.progress import notice


def reload_changed(context: Context, lock: Lock) -> list[str]:
    """Return the names of the sources that were loaded."""
    sources = context.sources()
    changed = changed_sources(context, sources)
    require_complete(source for source in sources.values() if source not in changed)
    if not changed:
        return []
    stamps = settled_stamps(changed)
    incoming = [_read(source) for source in changed]
    dependents = _dependents(sources, incoming)
    stamps |= settled_stamps(dependents)

    def vet(new: Source) -> None:
        require_unchanged(new, stamps[new.name])
        if cause := damage(sources[new.name], new):
            raise InputError(
                f"{new.path}: {cause}. Nothing was loaded. If the file is as you mean it, accept it with "
                "`tiefinder loaders ingest`."
            )

    reload(context, lock, [*incoming, *map(_read, dependents)], vet)
    return list(stamps)


def _read(source: Source) -> Incoming:
    notice(f"Reading {source.path}")
    try:
        return read_file(Path(source.path), source.options, source.name)
    except InputError as error:
        raise InputError(
            f"{str(error).rstrip('.')}. Nothing was loaded. Mend the file, load it in another way with "
            "`tiefinder loaders ingest`, or take it out with `tiefinder loaders remove`."
        ) from error


def _dependents(sources: Mapping[str, Source], incoming: list[Incoming]) -> list[Source]:
    """The other RDF sources, if what is said of classes and properties has changed."""
    if all(set(each.tables.axioms) == set(sources[str(each.name)].axioms) for each in incoming):
        return []
    read = {each.name for each in incoming}
    others = [source for source in sources.values() if source.path and source.name not in read]
    return [source for source in others if format_name(Path(source.path), source.options) == "rdf"]
