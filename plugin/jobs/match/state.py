"""Whether the published matches were made from the data as it is now. `score` asks, so this stays light."""

import hashlib

import msgspec

from tiefinder.graph.publish.matches import intact_state, matched_state
from tiefinder.graph.pull.facts import count_facts
from tiefinder.graph.results.identities import stored_identities
from tiefinder.graph.results.muted import muted_keys
from tiefinder.graph.schema.catalogue import read_catalogue
from tiefinder.graph.stored.erasures import stored_erasures
from tiefinder.jobs.context import Context


class State(msgspec.Struct, frozen=True):
    """What a `match` was given."""

    # A digest of what can be told of the graph without reading it.
    data: str
    # A digest of the verdicts on identity, and how many say different.
    verdicts: str
    different: int
    # A digest of the records themselves, where they were read.
    records: str = ""
    # As `data`, but the same whoever is merged by a verdict.
    unmerged: str = ""

    def packed(self) -> str:
        return msgspec.json.encode(self).decode()


def published_state(context: Context) -> State | None:
    """Its `data` is empty if pairs have gone unjudged, as when a merge took them and was then undone."""
    packed, lost = matched_state(context.store)
    if packed is None:
        return None
    state = msgspec.json.decode(packed, type=State)
    if lost > 0 and lost > present_state(context).different - state.different:
        return msgspec.structs.replace(state, data="")
    return state


def stale_state(context: Context) -> State | None:
    """The published one, if `match` may now give another result. On a user's own graph it always may."""
    published = published_state(context)
    return published if published and published != present_state(context) else None


def is_current_but_for_verdicts(context: Context) -> bool:
    """The published matches follow each verdict, though a merge may let a new search find more."""
    packed = intact_state(context.store)
    return packed is not None and msgspec.json.decode(packed, type=State).unmerged == _data_digest(context)


def present_state(context: Context) -> State:
    judged = sorted((each.verdict, each.a_key, each.b_key) for each in stored_identities(context.store.read))
    unmerged, different = _data_digest(context), sum(each[0] == "different" for each in judged)
    return State(_digest([unmerged, context.aliases()]), _digest(judged), different, unmerged=unmerged)


def _data_digest(context: Context) -> str:
    store, settings = context.store, context.settings
    data: list[object]
    if settings.graph:
        counts = count_facts(store, context.layout, read_catalogue(store))
        data = [counts, len(stored_erasures(store.read)), msgspec.structs.replace(settings.graph, write=True)]
    else:
        # Loading the same file again changes nothing. A DataFrame has only its time of loading.
        sources = context.sources().items()
        data = [
            {name: msgspec.structs.replace(each, loaded="") if each.path else each for name, each in sources}
        ]
    data += sorted(muted_keys(store.read, context.layout))
    return _digest([data, settings.model.ignore, settings.ties.exclude])


def _digest(value: object) -> str:
    return hashlib.blake2b(msgspec.json.encode(value, order="sorted"), digest_size=12).hexdigest()
