"""`review mute`: taking a nominee, a switchboard or an agent out of chains and evidence, and back."""

import getpass
from datetime import UTC, datetime

from tiefinder.errors import InputError
from tiefinder.graph.browse.directory import Directory, the_one
from tiefinder.graph.browse.lookup import NobodyError, entities_by_key, find_entity
from tiefinder.graph.client.store import Run
from tiefinder.graph.publish.withdrawal import withdraw_muted
from tiefinder.graph.results.identities import (
    MUTED,
    Identity,
    named_records,
    stored_identities,
)
from tiefinder.graph.results.muted import replace_mutes
from tiefinder.jobs.context import Context
from tiefinder.jobs.identity.decide import PATIENCE_SECONDS
from tiefinder.jobs.identity.merging import reshaping
from tiefinder.jobs.identity.records import keys_at
from tiefinder.jobs.network.muted import Muted
from tiefinder.progress import notice


def mute(
    context: Context,
    key: str,
    note: str = "",
    by: str | None = None,
    patience: float | None = PATIENCE_SECONDS,
) -> Identity:
    """It waits `patience` seconds for the lock, or with None as long as it takes. Refusals: InputError."""
    layout = context.layout
    with reshaping(context, "a mute", patience) as lock:
        key = context.aliases().get(key, key)
        if not (entity := entities_by_key(context.store, layout, [key]).get(key)):
            raise InputError(f"No record has the key {key} any more.")
        earlier = _mutes_at(context, key)
        note = note or next((each.note for each in earlier if each.a_key == key), "")
        who, now = by or getpass.getuser(), datetime.now(UTC)
        given = Identity(key, key, entity.name, entity.name, MUTED, who, now, note)
        names = Muted.read(context, [key]).names[key]

        def record(run: Run) -> int:
            replace_mutes(run, added=[given])
            return withdraw_muted(run, layout, key, names)

        if withdrawn := lock.transaction(record):
            notice(f"Leads that ended at {entity.name} or cited it, and are withdrawn: {withdrawn:,}.")
    return given


def unmute(context: Context, key: str, patience: float | None = PATIENCE_SECONDS) -> Identity:
    """Take back the mute of every record that the key's node holds, and return the latest."""
    with reshaping(context, "a mute", patience) as lock:
        if not (mutes := _mutes_at(context, key)):
            raise InputError(f"{context.layout.id_in(key)} is not muted, so nothing was undone.")
        lock.transaction(lambda run: replace_mutes(run, dropped=mutes))
    return mutes[-1]


def find_muted(context: Context, text: str) -> str:
    """The key, by the id or name in the mute itself, which may have left the graph, or else by today's."""
    mutes = stored_identities(context.store.read, verdict=MUTED)
    listed = Directory.remembered(context.layout, named_records(mutes).items())
    if fitting := listed.as_written(text):
        return the_one(text, fitting).key
    try:
        entity = find_entity(context.store, context.layout, text)
    except NobodyError:
        if fitting := listed.loosely(text):
            return the_one(text, fitting).key
        raise
    if not _mutes_at(context, entity.key):
        raise InputError(f"{entity.name} is not muted. To undo a verdict on a pair, name both.")
    return entity.key


def _mutes_at(context: Context, key: str) -> list[Identity]:
    aliases = context.aliases()
    keys = keys_at(aliases, [aliases.get(key, key)])
    return stored_identities(context.store.read, among=keys, verdict=MUTED)
