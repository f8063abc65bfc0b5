"""`loaders ingest`, `loaders remove` and `loaders list`."""

import shutil
from collections import Counter
from collections.abc import Callable, Sequence
from contextlib import ExitStack
from dataclasses import dataclass
from datetime import UTC, datetime
from pathlib import Path

import pandas as pd
from msgspec.structs import replace

from tiefinder.errors import StoreError
from tiefinder.graph import bulk
from tiefinder.graph.aliases import alias_homes, rehome
from tiefinder.graph.descriptions import Description, describe
from tiefinder.graph.fact_rows import FactRows, fact_rows
from tiefinder.graph.loading import fill_in_values, load_source, unload_source
from tiefinder.graph.local.server import LocalServer
from tiefinder.graph.lock import Lock
from tiefinder.graph.schema import is_untouched
from tiefinder.graph.sources import Source, delete_source, save_sources, stored_sources
from tiefinder.graph.store import Run
from tiefinder.graph.verdicts import mirror_verdicts
from tiefinder.jobs.context import Context
from tiefinder.jobs.ingest.alias_keys import alias_keys
from tiefinder.jobs.ingest.incoming import Incoming, apply_axioms
from tiefinder.jobs.ingest.naming import find_source, snapshot_places, source_name
from tiefinder.jobs.ingest.strangers import refuse_strangers, report_conflicts
from tiefinder.loaders.vocabulary import PERSON
from tiefinder.progress import notice


@dataclass(frozen=True)
class Joining:
    """How new sources relate to those already loaded."""

    join: bool = False
    namespace: str | None = None
    snapshots: bool = False


@dataclass
class Load:
    source: Source
    incoming: Incoming
    descriptions: list[Description]
    reload: bool

    def facts(self, aliases: dict[str, str]) -> FactRows:
        return fact_rows(
            self.incoming.tables.relationships, [each.key for each in self.descriptions], aliases
        )


def ingest(context: Context, incoming: Sequence[Incoming], joining: Joining) -> list[str]:
    """Make the graph hold exactly what these sources state, and return their names."""
    context.require_own_graph("loaders ingest")
    if names := _import_in_bulk(context, incoming, joining):
        return names
    with context.locked("a load") as lock:
        loads = _plan(context, incoming, joining)
        _load(lock, loads)
    return [load.source.name for load in loads]


def reload(context: Context, lock: Lock, incoming: Sequence[Incoming], vet: Callable[[Source], None]) -> None:
    """Load stored sources again, unless `vet` raises on what one of them would become."""
    loads = _plan(context, incoming, Joining())
    for load in loads:
        vet(load.source)
    _load(lock, loads)


def remove(context: Context, name: str) -> str:
    context.require_own_graph("loaders remove")
    with context.locked("a removal") as lock:
        source = find_source(name, context.sources())
        _save(lock, [replace(source, complete=False, digest="", aliases=[])])
        unload_source(lock, source.name)
        delete_source(lock.write, source.name)
    return source.name


def list_sources(context: Context) -> pd.DataFrame:
    sources = context.sources()
    places = snapshot_places(sources.values())
    columns = ["name", "entities", "facts", "aliases", "snapshot", "namespace", "complete", "loaded", "path"]
    rows = [
        {name: getattr(source, name) for name in columns}
        | {"aliases": len(source.aliases), "snapshot": places.get(source.name)}
        for source in sorted(sources.values(), key=lambda source: places.get(source.name, 0))
    ]
    return pd.DataFrame(rows, columns=columns).astype({"snapshot": "Int64"})


def count_types(incoming: Incoming) -> pd.DataFrame:
    """What a source states, by type."""
    tables = incoming.tables
    labels: Counter[str] = Counter()
    for held, count in Counter(tables.entities["labels"]).items():
        labels.update(dict.fromkeys(held or ("(untyped)",), count))
    rows = [("entity", *each) for each in labels.most_common()]
    types = tables.relationships["type"].value_counts()
    rows += [("relationship", str(type_), count) for type_, count in types.items() if count]
    rows += [("alias", "merged", len(tables.aliases))] if tables.aliases else []
    return pd.DataFrame(rows, columns=["what", "type", "count"])


def _plan(context: Context, incoming: Sequence[Incoming], joining: Joining) -> list[Load]:
    """Name the sources and check them against the graph, writing nothing."""
    stored = context.sources()
    sources, names = dict(stored), []
    for each in incoming:
        names.append(source_name(each, sources))
        sources[names[-1]] = Source(names[-1], path=str(each.path or ""))
    others = [source for source in stored.values() if source.name not in names]
    apply_axioms(incoming, [axiom for source in others for axiom in source.axioms])
    last_snapshot = max((source.snapshot or 0 for source in others), default=0)
    loads = []
    for place, (name, each) in enumerate(dict(zip(names, incoming, strict=True)).items(), last_snapshot + 1):
        source = _record(name, each, stored.get(name), joining, place)
        loads.append(Load(source, each, describe(each.tables, name, source.namespace), name in stored))

    aliases = alias_homes(stored.values())
    if len(loads) > 1:
        report_conflicts(load.descriptions for load in loads)
    for load in loads:
        if others and not load.reload and not joining.join:
            refuse_strangers(context.store.read, load.descriptions, aliases, names)
        if rows := load.incoming.tables.aliases:
            arriving = [each.key for other in loads for each in other.descriptions if PERSON in each.labels]
            keys = alias_keys(context.store, load.source.name, rows, [*aliases, *aliases.values(), *arriving])
            load.source = replace(load.source, aliases=keys)
    return loads


def _record(name: str, incoming: Incoming, old: Source | None, joining: Joining, place: int) -> Source:
    tables = incoming.tables
    return Source(
        name,
        path=str(incoming.path or ""),
        digest=incoming.digest,
        size=incoming.size,
        ending=incoming.ending,
        loaded=datetime.now(UTC).isoformat(timespec="seconds"),
        # These say who its people are and where it stands, so a reload keeps them unless told otherwise.
        namespace=joining.namespace or (old.namespace if old and not joining.join else None),
        snapshot=place if joining.snapshots else old.snapshot if old else None,
        entities=len(tables.entities),
        facts=len(tables.relationships),
        options=incoming.options,
        axioms=sorted(set(tables.axioms)),
    )


def _load(lock: Lock, loads: Sequence[Load], imported: Load | None = None) -> None:
    aliases = _save(lock, [load.source for load in loads])
    for load in loads:
        if load is imported:
            fill_in_values(lock, load.descriptions)
        else:
            load_source(lock, load.source.name, load.descriptions, load.facts(aliases), aliases, load.reload)
    _save(lock, [replace(load.source, complete=True) for load in loads])


def _save(lock: Lock, sources: Sequence[Source]) -> dict[str, str]:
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


def _import_in_bulk(context: Context, incoming: Sequence[Incoming], joining: Joining) -> list[str]:
    """Use the offline importer for the largest source. No names if that is not worth it, or not safe."""
    server = context.home.local
    largest = max(len(each.tables.relationships) for each in incoming)
    if server is None or largest < bulk.FEWEST_FACTS or any(each.tables.aliases for each in incoming):
        return []
    with ExitStack() as control:
        control.enter_context(server.control())
        staging = server.home.folder / "staging"
        shutil.rmtree(staging, ignore_errors=True)  # left by a load that was killed
        if not is_untouched(context.store):
            return []
        planned = _plan(context, incoming, joining)
        loads = sorted(planned, key=lambda load: -load.source.facts)
        try:
            if not _replace_database(context, server, staging, loads):
                return []
        finally:
            shutil.rmtree(staging, ignore_errors=True)
        with context.locked("a load") as lock:
            control.close()
            _load(lock, loads, imported=loads[0])
    return [load.source.name for load in planned]


def _replace_database(context: Context, server: LocalServer, staging: Path, loads: Sequence[Load]) -> bool:
    """Import the first of the loads, unless the importer cannot or another command has written first."""
    first, facts = loads[0], loads[0].facts({})
    if not bulk.suits_importer(facts):
        return False
    staging.mkdir()
    sources = [load.source for load in loads]
    arguments = bulk.write_import_files(staging, sources, first.source.name, first.descriptions, facts)
    with context.locked("a load") as lock:
        if not is_untouched(context.store):
            return False
        lock.abandon()
    notice("This is a large first load, so the local Neo4j is stopped for its bulk importer.")
    context.store.close()
    try:
        server.import_files(arguments)
    except StoreError as error:  # the empty database is still there
        notice(f"The bulk importer failed, so the load goes the slower way. {error}")
        return False
    return True
