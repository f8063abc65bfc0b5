"""Writing planned loads, each marked incomplete until all have ended."""

from collections.abc import Sequence

from msgspec.structs import replace

from tiefinder.graph.browse.name_index import index_names
from tiefinder.graph.client.lock import Lock
from tiefinder.graph.client.store import Run
from tiefinder.graph.load.bulk_import import ImportFiles
from tiefinder.graph.load.load import create_shared, fill_in_values, load_source
from tiefinder.graph.load.regrouping import regrouping
from tiefinder.graph.publish.losses import Losses
from tiefinder.graph.publish.withdrawal import has_leads, withdraw_leads
from tiefinder.graph.results.identities import move_identities
from tiefinder.graph.results.set_aside import clear_set_aside
from tiefinder.graph.results.verdicts import mirror_verdicts, move_verdicts
from tiefinder.graph.schema.layout import Layout
from tiefinder.graph.stored.aliases import stored_homes
from tiefinder.graph.stored.claims import save_claims
from tiefinder.graph.stored.entities import entities_of_source
from tiefinder.graph.stored.erasures import save_erasures
from tiefinder.graph.stored.sources import Source, save_sources, stored_sources
from tiefinder.jobs.ingest.following import Handover
from tiefinder.jobs.ingest.loads import Load, own_name
from tiefinder.jobs.ingest.plan import LoadPlan
from tiefinder.jobs.names.spellings import likely_corrected


def write_loads(lock: Lock, layout: Layout, plan: LoadPlan, imported: ImportFiles | None = None) -> None:
    read, loads = lock.store.read, plan.loads
    if plan.erasures:
        save_erasures(lock.write, plan.erasures)
    if any(load.old for load in loads) and has_leads(read):
        withdraw_leads(
            lock, Losses.of({key: name for load in loads for key, name in _replaced(load).items()})
        )
    before = stored_homes(read)
    aliases = record_sources(lock, layout, [load.source for load in loads], plan.handover)
    if imported:
        fill_in_values(lock, imported.unfinished)
    elif len(loads) > 1 and not any(load.old for load in loads):
        create_shared(lock, (each for load in loads for each in load.descriptions), aliases)
    for load in loads:
        if imported and load.source.name in imported.sources:
            continue
        # The nodes that were read for the plan hold only until something is written to them.
        stale = load.old and (load is not loads[0] or aliases != before)
        earlier = entities_of_source(read, load.source.name) if stale else load.earlier
        load_source(lock, load.source.name, load.descriptions, load.facts(aliases), aliases, earlier)
    record_sources(lock, layout, [replace(load.source, complete=True) for load in loads], Handover())
    index_names(lock, layout)


def record_sources(
    lock: Lock, layout: Layout, sources: Sequence[Source], handover: Handover
) -> dict[str, str]:
    """Record the sources, and move aliases and verdicts, in one transaction, so that all always agree."""
    stored = stored_sources(lock.store.read)
    is_changing = handover.moves or any(
        not source.digest or source.digest != stored[source.name].digest
        for source in sources
        if source.name in stored
    )

    def save(run: Run) -> dict[str, str]:
        with regrouping(run, layout):
            save_sources(run, [*sources, *handover.tables])
            if handover.claims is not None:
                move_verdicts(run, handover.moves, handover.names)
                move_identities(run, handover.moves, handover.names)
                save_claims(run, handover.claims)
        if is_changing and handover.claims is not None:
            # They quote what a source no longer says, and their keys may be other people's now.
            clear_set_aside(run)
        mirror_verdicts(run, new := stored_homes(run))
        return new

    return lock.transaction(save)


def _replaced(load: Load) -> dict[str, str]:
    """The keys that now have a wholly different name, with the old one."""
    keys = [key for key, old in load.departures.items() if own_name(old) and key in load.arrivals]
    old, new = ([str(side[key].name or "") for key in keys] for side in (load.departures, load.arrivals))
    mended = likely_corrected(old, new)
    return {
        key: name
        for key, name, is_mended in zip(keys, old, mended, strict=True)
        if key in load.renumbered or not is_mended
    }
