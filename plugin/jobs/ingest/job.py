"""`loaders ingest`, `loaders remove` and `loaders list`."""

from collections import Counter
from collections.abc import Callable, Sequence

import pandas as pd
from msgspec.structs import replace

from tiefinder.graph.client.lock import Lock
from tiefinder.graph.load.load import unload_source
from tiefinder.graph.pull.watched import watched_nodes
from tiefinder.graph.stored.series import snapshot_places
from tiefinder.graph.stored.sources import Source, delete_source
from tiefinder.jobs.context import Context
from tiefinder.jobs.ingest.bulk_load import import_in_bulk
from tiefinder.jobs.ingest.following import hand_over
from tiefinder.jobs.ingest.loads import Joining
from tiefinder.jobs.ingest.naming import find_source
from tiefinder.jobs.ingest.plan import plan_loads
from tiefinder.jobs.ingest.read import Incoming
from tiefinder.jobs.ingest.sense.together import make_sense
from tiefinder.jobs.ingest.watched_option import shown_watched
from tiefinder.jobs.ingest.write import record_sources, write_loads
from tiefinder.owning.charts import ChartFiles


def ingest(context: Context, incoming: Sequence[Incoming], joining: Joining) -> list[str]:
    """Make the graph hold exactly what these sources state, and return their names."""
    context.require_own_graph("loaders ingest")
    if names := import_in_bulk(context, incoming, joining):
        return names
    with context.locked("a load") as lock:
        plan = plan_loads(context, context.sources(), incoming, joining)
        write_loads(lock, context.layout, plan)
        ChartFiles(context.home.folder).follow(plan.charted)
    return [load.source.name for load in plan.loads]


def reload(context: Context, lock: Lock, incoming: Sequence[Incoming], vet: Callable[[Source], None]) -> None:
    """Load stored sources again, unless `vet` raises on what one of them would become."""
    stored = context.sources()
    incoming = make_sense(context.store.read, stored, incoming, Joining())
    plan = plan_loads(context, stored, incoming, Joining())
    for load in plan.loads:
        if not load.incoming.is_follower:
            vet(load.source)
    write_loads(lock, context.layout, plan)
    ChartFiles(context.home.folder).follow(plan.charted)


def remove(context: Context, name: str) -> str:
    context.require_own_graph("loaders remove")
    with context.locked("a removal") as lock:
        sources = context.sources()
        source, handover = find_source(name, sources), hand_over(context.store.read, sources, [], join=False)
        leaving = replace(source, complete=False, digest="", aliases=[])
        record_sources(lock, context.layout, [leaving], handover)
        unload_source(lock, source.name)
        delete_source(lock.write, source.name)
    return source.name


def list_sources(context: Context) -> pd.DataFrame:
    sources = context.sources()
    places = snapshot_places(sources.values())
    columns = ["name", "entities", "facts", "aliases", "snapshot", "namespace", "complete", "loaded", "path"]
    watched = watched_nodes(context.store) if any(each.watched_types for each in sources.values()) else {}
    rows = [
        {name: getattr(source, name) for name in columns}
        | {"aliases": len(source.aliases), "snapshot": places.get(source.name)}
        | {
            "watched": len(watched.get(source.name, ())) or None,
            "watched_from": shown_watched(source.options),
        }
        for source in sorted(sources.values(), key=lambda source: places.get(source.name, 0))
    ]
    return pd.DataFrame(rows, columns=[*columns, "watched", "watched_from"]).astype(
        {"snapshot": "Int64", "watched": "Int64"}
    )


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
