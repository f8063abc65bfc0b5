"""`review` by ids and names, for each sort of verdict: on a tie, on who is who, and a mute."""

from datetime import UTC, datetime

import msgspec
import pandas as pd

from tiefinder.errors import InputError
from tiefinder.graph.browse.directory import Directory
from tiefinder.graph.browse.lookup import find_entity
from tiefinder.graph.results.history import Entry, stored_entries
from tiefinder.graph.results.identities import MUTED, Identity
from tiefinder.graph.results.verdicts import Verdict
from tiefinder.jobs.context import Context
from tiefinder.jobs.identity.decide import VERDICTS, decide, find_identity, list_identities, undo_identity
from tiefinder.jobs.identity.muting import find_muted, mute, unmute
from tiefinder.jobs.identity.records import find_records, keys_at
from tiefinder.jobs.identity.steps import undo_step
from tiefinder.jobs.leads.review import ACTIONS, list_verdicts, review
from tiefinder.progress import notice

MUTING = ("mute", "unmute")
MOST_REPLACED_TOLD = 5


def judge(
    context: Context, action: str, a: str | None, b: str | None, note: str, by: str | None, step: str | None
) -> Verdict | Identity | None:
    if action not in (*ACTIONS, *VERDICTS, *MUTING):
        raise InputError(f"A review is one of {', '.join([*VERDICTS, *MUTING, *ACTIONS])}, not {action!r}.")
    if step is not None and action == "undo" and a is None and b is None:
        notice(f"Merges taken back: {undo_step(context, step):,}.")
        return None
    if action in (*MUTING, "undo") and a is not None and b is None and step is None:
        if action == "mute":
            return mute(context, find_entity(context.store, context.layout, a).key, note, by, patience=None)
        undone = unmute(context, find_muted(context, a), patience=None)
        notice(f"{undone.a_name} is no longer muted, and counts again from the next `tiefinder score`.")
        return None
    if action in MUTING:
        raise InputError(f"To {action}, name one person, organization or other entity.")
    if step is not None or a is None or b is None:
        raise InputError("Name two records or, to undo a `match --merge-above`, give only --step ID.")
    if action != "undo":
        started = datetime.now(UTC)
        given = (
            decide(context, action, *find_records(context, a, b), note or None, by, patience=None)
            if action in VERDICTS
            else review(context, action, a, b, note or None, by)
        )
        _tell_replaced(context, started, given, is_note_kept=not note)
        return given
    if not (identity := find_identity(context, a, b)):
        return review(context, action, a, b, by=by)
    # Of a pair's two verdicts, the later is undone first.
    tie = context.verdicts().get(identity.nodes(context.aliases()))
    if tie and tie.at > identity.at:
        review(context, "undo", tie.a_key, tie.b_key, by=by)
    else:
        undo_identity(context, identity.a_key, identity.b_key, patience=None, by=by)
    if tie:
        left = identity if tie.at > identity.at else tie
        notice(f"The earlier verdict on this pair, {left.verdict}, stands. Undo again to take that back too.")
    return None


def all_verdicts(context: Context) -> pd.DataFrame:
    """Those on ties, then those on who is who and the mutes, which have no `kind`. A mute has no `b`."""
    ties, identities = list_verdicts(context).assign(step=""), list_identities(context).assign(kind="")
    identities.loc[identities["verdict"] == MUTED, ["b_key", "b_name"]] = ""
    found = [each for each in (ties, identities[ties.columns]) if len(each)]
    verdicts = pd.concat(found, ignore_index=True) if found else ties
    return verdicts.assign(at=pd.to_datetime(verdicts["at"], utc=True))


def list_history(context: Context, a: str | None, b: str | None) -> pd.DataFrame:
    """Earlier verdicts and lone notes, oldest first: all of them, one person's, or one pair's."""
    entries = [
        each for about in ("tie", "identity") for own in context.history(about).values() for each in own
    ]
    aliases = context.aliases()
    ends = {end for each in entries for end in ((each.a_key, each.a_name), (each.b_key, each.b_name))}
    for text in filter(None, (a, b)):
        # Its people may have left the graph, or go by another name now.
        meant = Directory.remembered(context.layout, ends).fitting(text) or [
            find_entity(context.store, context.layout, text)
        ]
        keys = {*keys_at(aliases, {aliases.get(each.key, each.key) for each in meant})}
        entries = [each for each in entries if keys & {each.a_key, each.b_key}]
    rows = map(msgspec.structs.asdict, sorted(entries, key=lambda each: each.at))
    table = pd.DataFrame(rows, columns=[name for name in Entry.__struct_fields__ if name != "id"])
    return table.assign(**{name: pd.to_datetime(table[name], utc=True) for name in ("at", "ended")})


def _tell_replaced(
    context: Context, since: datetime, given: Verdict | Identity | None, is_note_kept: bool
) -> None:
    replaced = [
        each
        for each in stored_entries(context.store.read)
        if given and each.ended and each.ended >= since and each.ended_by == given.by and not each.undone
    ]
    for each in replaced[:MOST_REPLACED_TOLD]:
        note = f' Its note{", which is kept" * is_note_kept}: "{each.note}"' if each.note else ""
        notice(
            f"This replaces a verdict on {each.a_name} and {each.b_name}: {each.verdict} by {each.by}, "
            f"{each.at:%Y-%m-%d %H:%M} UTC.{note}"
        )
    if replaced:
        notice("`tiefinder review history` lists the earlier verdicts.")
