"""Naming the sources of a load and checking them against the graph, before anything is written."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from datetime import UTC, datetime

from msgspec.structs import replace

from tiefinder.graph.aliases import alias_homes
from tiefinder.graph.descriptions import Description, describe
from tiefinder.graph.fact_rows import FactRows, fact_rows
from tiefinder.graph.sources import Source
from tiefinder.jobs.context import Context
from tiefinder.jobs.ingest.alias_keys import alias_keys
from tiefinder.jobs.ingest.incoming import Incoming, apply_axioms
from tiefinder.jobs.ingest.naming import source_name
from tiefinder.jobs.ingest.strangers import refuse_strangers, report_conflicts
from tiefinder.loaders.vocabulary import PERSON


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


def plan_loads(
    context: Context, stored: Mapping[str, Source], incoming: Sequence[Incoming], joining: Joining
) -> list[Load]:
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
