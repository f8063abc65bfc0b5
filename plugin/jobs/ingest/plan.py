"""Naming the sources of a load and checking them against the graph, before anything is written."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from datetime import UTC, datetime

from msgspec.structs import replace

from tiefinder.graph.stored.descriptions import describe
from tiefinder.graph.stored.entities import entities_of_source
from tiefinder.graph.stored.erasures import Erased, stored_erasures
from tiefinder.graph.stored.sources import Source
from tiefinder.jobs.context import Context
from tiefinder.jobs.ingest.alias_keys import alias_keys
from tiefinder.jobs.ingest.apart import refuse_merging_different
from tiefinder.jobs.ingest.erased import leave_out_erased
from tiefinder.jobs.ingest.following import Handover, hand_over, new_keys
from tiefinder.jobs.ingest.loads import Joining, Load
from tiefinder.jobs.ingest.naming import refuse_doubling, source_name
from tiefinder.jobs.ingest.read import Incoming, apply_axioms
from tiefinder.jobs.ingest.strangers import refuse_renumbering, refuse_strangers, report_conflicts
from tiefinder.jobs.ingest.watched import mark_watched
from tiefinder.loaders.vocabulary import PERSON
from tiefinder.memory import SPLIT_IT, require_memory, room_for
from tiefinder.owning.charts import ChartFiles

# Beside the plan: the form in which each is written to Neo4j.
BYTES_AN_ENTITY, BYTES_A_VALUE, BYTES_A_FACT = 400, 150, 40


@dataclass(frozen=True)
class LoadPlan:
    loads: list[Load]
    handover: Handover
    # The erasures that this load has found under further keys.
    erasures: list[Erased]
    # The new keys of those on saved charts.
    charted: dict[str, str]


def plan_loads(
    context: Context, stored: Mapping[str, Source], incoming: Sequence[Incoming], joining: Joining
) -> LoadPlan:
    with room_for(*(each.origin for each in incoming)):
        plan = _planned(context, stored, incoming, joining)
    # Writing must not be stopped halfway, so its need is estimated.
    for each in incoming:
        tables = each.tables
        needed = BYTES_AN_ENTITY * len(tables.entities) + BYTES_A_VALUE * len(tables.values)
        needed += BYTES_A_FACT * len(tables.relationships)
        require_memory(needed, f"{each.origin}: loading it", SPLIT_IT)
    return plan


def _planned(
    context: Context, stored: Mapping[str, Source], incoming: Sequence[Incoming], joining: Joining
) -> LoadPlan:
    read, sources, named = context.store.read, dict(stored), {}
    for each in incoming:
        named[name := source_name(each, sources)] = each
        sources[name] = Source(name, path=str(each.path or ""))
    others = [source for source in stored.values() if source.name not in named]
    apply_axioms(incoming, [axiom for source in others for axiom in source.axioms])
    last_snapshot = max((source.snapshot or 0 for source in others), default=0)
    loads = []
    for place, (name, each) in enumerate(named.items(), last_snapshot + 1):
        source, old = _record(name, each, stored.get(name), joining, place), stored.get(name)
        earlier = entities_of_source(read, name) if old else {}
        loads.append(Load(source, each, describe(each.tables, name, source.namespace), old, earlier))
    erased = stored_erasures(read) if context.has_database else []
    erasures = leave_out_erased(read, erased, loads)
    mark_watched(context, stored, loads, erased)
    _check(context, stored, loads, joining)
    if not context.has_database:
        return LoadPlan(loads, Handover(), [], {})
    handover = hand_over(read, stored, loads, joining.join)
    refuse_merging_different(context, stored, [load.source for load in loads], handover)
    charted = new_keys(read, stored, loads, ChartFiles(context.home.folder).keys())
    return LoadPlan(loads, handover, erasures, charted)


def _check(context: Context, stored: Mapping[str, Source], loads: list[Load], joining: Joining) -> None:
    read, aliases = context.store.read, context.aliases() if context.has_database else {}
    names = {load.source.name for load in loads}
    others = [source for source in stored.values() if source.name not in names]
    for load in loads:
        if not load.old and not load.incoming.name and not joining.snapshots:
            refuse_doubling(read, load, others)
        if (others or (load.old and len(stored) > 1)) and not load.source.joined:
            refuse_strangers(read, load, loads, aliases)
        if load.old and not joining.join:
            refuse_renumbering(read, load, loads, aliases)
        if rows := load.incoming.tables.aliases:
            arriving = [each.key for other in loads for each in other.descriptions if PERSON in each.labels]
            known = [*aliases, *aliases.values(), *arriving]
            leaving = {key for other in loads for key in other.departures} - {*arriving}
            respelled = {old: new for other in loads for old, new in other.respelled.items()}
            keys = alias_keys(context.store, load.source.name, rows, known, leaving, respelled)
            load.source = replace(load.source, aliases=keys)
    if len(loads) > 1 and not all(load.old for load in loads):
        report_conflicts(load.descriptions for load in loads)


def _record(name: str, incoming: Incoming, old: Source | None, joining: Joining, place: int) -> Source:
    tables, joining = incoming.tables, Joining() if incoming.is_follower else joining
    return Source(
        name,
        path=str(incoming.path or ""),
        digest=incoming.digest,
        size=incoming.size,
        ending=incoming.ending,
        loaded=datetime.now(UTC).isoformat(timespec="seconds"),
        namespace=joining.namespace_of(old),
        joined=joining.joins(old),
        snapshot=place if joining.snapshots else old.snapshot if old else None,
        entities=len(tables.entities),
        facts=len(tables.relationships),
        options=incoming.options,
        axioms=sorted(set(tables.axioms)),
        row_word=tables.row_word,
    )
