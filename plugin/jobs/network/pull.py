"""Reading the graph for a run, in a state that no load is halfway through."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import replace

import numpy as np
import psutil

from tiefinder.errors import InputError, TooLittleDataError
from tiefinder.graph.client.lock import Lock
from tiefinder.graph.pull.attributes import estimate_attributes
from tiefinder.graph.pull.facts import Counts, count_facts
from tiefinder.graph.pull.pull import Pulled, pull, without_erased
from tiefinder.graph.pull.watched import watched_by_mark, watched_by_sources
from tiefinder.graph.schema.catalogue import read_catalogue
from tiefinder.graph.stored.erasures import stored_erasures
from tiefinder.graph.stored.series import snapshot_places
from tiefinder.graph.stored.sources import Source, require_complete
from tiefinder.jobs.context import Context
from tiefinder.jobs.network.build import KeyedNetwork, build_graph
from tiefinder.jobs.network.mismatches import check_names, report_keyless
from tiefinder.jobs.network.muted import Muted
from tiefinder.memory import require_memory
from tiefinder.model.memory import needed_bytes
from tiefinder.progress import notice
from tiefinder.settings import SETTINGS_FILE

# Beside the model's own: the pulled columns, and the keys and names.
BYTES_A_FACT = 60
BYTES_A_PERSON = 300
# Attributes, from their pull to the model's tokens.
BYTES_A_VALUE, BYTES_A_CHARACTER = 220, 8


@contextmanager
def lock_if(context: Context, write: bool, doing: str) -> Iterator[Lock | None]:
    if write and context.writable:
        context.require_begun()
        with context.locked(doing) as lock:
            yield lock
    else:
        yield None


def pull_graph(context: Context, projected: bool, snapshots: dict[str, int] | None = None) -> Pulled:
    sources = context.sources()
    require_complete(sources.values())
    catalogue = read_catalogue(context.store)
    check_names(context, catalogue)
    counts = count_facts(context.store, context.layout, catalogue)
    _require_memory(counts, *estimate_attributes(context.store, context.layout, catalogue, counts.people))
    places = snapshot_places(sources.values()) if snapshots is None else snapshots
    muted, ties = Muted.read(context), context.settings.ties
    pulled = pull(context.store, context.layout, catalogue, ties, projected, places, muted.nodes)
    pulled = muted.without_mentions(pulled)
    watched = _pull_watched(context, sources.values())
    # Without the lock, a load may have begun or even ended meanwhile.
    if context.sources() != sources:
        raise InputError("A load changed the graph while it was being read. Run this again.")
    if not pulled.people.keys:
        raise TooLittleDataError(
            "The graph has no people. Load some with `tiefinder loaders ingest FILE`, "
            "or map a graph that is already in Neo4j with `tiefinder init`."
            if context.layout.own
            else f"No {context.layout.person_label} node has the key that tiefinder.toml names under [graph]."
        )
    report_keyless(context, counts.people - len(pulled.people.keys) - muted.people)
    erasures = [] if context.layout.own else stored_erasures(context.store.read)
    return replace(without_erased(pulled, erasures) if erasures else pulled, watched=watched)


def as_graph(context: Context, pulled: Pulled) -> KeyedNetwork:
    return build_graph(pulled, context.layout, context.settings.model, context.verdicts())


def _pull_watched(context: Context, sources: Iterable[Source]) -> dict[str, np.ndarray]:
    graph = context.settings.graph
    if graph is None:
        return watched_by_sources(context.store, context.layout, sources)
    if graph.watched is None:
        return {}
    watched = watched_by_mark(context.store, context.layout, graph.watched)
    if not any(map(len, watched.values())):
        notice(
            f"{context.home.folder / SETTINGS_FILE}: no {graph.label} has the label {graph.watched!r}, "
            "or such a property that is true, so nobody is stated as watched."
        )
    return watched


def _require_memory(counts: Counts, values: int, characters: int) -> None:
    facts = counts.outgoing
    needed = needed_bytes(counts.people, facts) + BYTES_A_FACT * facts + BYTES_A_PERSON * counts.people
    require_memory(
        needed + BYTES_A_VALUE * values + BYTES_A_CHARACTER * characters - psutil.Process().memory_info().rss,
        f"{counts.people:,} people with {facts:,} relationships and about {values:,} attribute values",
        "Load fewer attributes, lower [ties] max_pairs in tiefinder.toml",
    )
