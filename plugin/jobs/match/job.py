"""`match`: pull, link and publish."""

import hashlib

import pandas as pd
from msgspec.structs import replace

from tiefinder.errors import InputError, TooLittleDataError
from tiefinder.graph.client.lock import Lock
from tiefinder.graph.publish.matches import MATCH_COLUMNS, publish_matches
from tiefinder.graph.pull.pull import require_unique_keys
from tiefinder.graph.schema.catalogue import read_catalogue
from tiefinder.graph.stored.sources import require_complete
from tiefinder.jobs.context import Context
from tiefinder.jobs.linkage.records import Sort, are_matched
from tiefinder.jobs.match.proposals import described, propose
from tiefinder.jobs.match.pull import KeyedRecords, pull_records
from tiefinder.jobs.match.state import State, present_state
from tiefinder.jobs.network.mismatches import check_names
from tiefinder.jobs.network.pull import lock_if


def match(context: Context, write: bool = True) -> pd.DataFrame:
    """MATCH_COLUMNS, best first. `attrs` has how many `records` were compared, and if it `published`."""
    with lock_if(context, write, "a search for matches") as lock:
        state, keyed = present_state(context), whole_records(context)
        matches = _match(context, lock, keyed, replace(state, records=_digest(context, keyed)))
    matches.attrs = {"records": compared(keyed), "published": lock is not None}
    return matches


def match_again(context: Context, lock: Lock, published: State) -> None:
    """Unless the records turn out to be those that the `published` matches were made from."""
    state, keyed = present_state(context), whole_records(context)
    if (state := replace(state, records=_digest(context, keyed))) != published:
        _match(context, lock, keyed, state)


def whole_records(context: Context) -> KeyedRecords:
    """In a state that no load is halfway through."""
    sources = context.sources()
    require_complete(sources.values())
    check_names(context, read_catalogue(context.store))
    keyed = pull_records(context)
    # Without the lock, a load may have begun or even ended meanwhile.
    if context.sources() != sources:
        raise InputError("A load changed the graph while it was being read. Run this again.")
    if not compared(keyed):
        raise TooLittleDataError(
            "The graph has no people or organizations. Load some with `tiefinder loaders ingest FILE`, "
            "or map a graph that is already in Neo4j with `tiefinder init`."
        )
    require_unique_keys(keyed.nodes.where(keyed.records.sorts == Sort.PERSON))
    return keyed


def compared(keyed: KeyedRecords) -> int:
    return int(are_matched(keyed.records.sorts).sum())


def _match(context: Context, lock: Lock | None, keyed: KeyedRecords, state: State) -> pd.DataFrame:
    matches = described(context.layout, keyed, propose(keyed))
    if lock:
        publish_matches(lock, context.layout, matches, state.packed())
    return matches[MATCH_COLUMNS]


def _digest(context: Context, keyed: KeyedRecords) -> str:
    """Only of a user's own graph, in which a value may change with nothing else to show it."""
    if context.layout.own:
        return ""
    digest = hashlib.blake2b(repr([keyed.different, keyed.stated_same]).encode(), digest_size=12)
    records = keyed.records
    for table in (pd.Series(keyed.nodes.keys), records.names, records.values, records.facts):
        digest.update(pd.util.hash_pandas_object(table, index=False).to_numpy().tobytes())
    return digest.hexdigest()
