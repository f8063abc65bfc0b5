"""One verdict on whether two records are one person, or one organization."""

import getpass
from collections.abc import Callable, Mapping
from datetime import UTC, datetime
from itertools import product
from typing import Any

import msgspec
import pandas as pd

from tiefinder.errors import InputError
from tiefinder.graph.browse.directory import Directory, Entity
from tiefinder.graph.browse.lookup import NobodyError
from tiefinder.graph.client.store import Run
from tiefinder.graph.load.regrouping import Groups, marked_different, regrouping, undo_command
from tiefinder.graph.results.history import ended, replace_entries
from tiefinder.graph.results.identities import Identity, named_records, replace_identities, stored_identities
from tiefinder.graph.results.verdicts import Pair
from tiefinder.jobs.context import Context
from tiefinder.jobs.identity.merging import merging, require_mergeable
from tiefinder.jobs.identity.records import find_records, keys_at, read_nodes, records_at, several_verdicts
from tiefinder.phrases import listing
from tiefinder.progress import notice

VERDICTS = ("same", "different")
# Long enough for another analyst's merge. A key on the desk must not hang for a whole run.
PATIENCE_SECONDS = 5.0


def decide(
    context: Context,
    verdict: str,
    a_key: str,
    b_key: str,
    note: str | None = None,
    by: str | None = None,
    patience: float | None = PATIENCE_SECONDS,
) -> Identity:
    """`verdict` is same or different. The result's `a_key` is the record that stays. Refusals: InputError.

    Merging or parting waits `patience` seconds for the lock, or with None as long as it takes.
    With None for a `note`, that of the verdict which it replaces is kept.
    """
    if verdict not in VERDICTS:
        raise InputError(f"Two records are {' or '.join(VERDICTS)}, not {verdict!r}.")
    if verdict == "same":
        require_mergeable(context)
    context.prepare_to_write()
    who = by or getpass.getuser()
    aliases = context.aliases() if verdict == "different" else {}
    # This moves no node, so the analyst need not wait for a run.
    if verdict == "different" and aliases.get(a_key, a_key) != aliases.get(b_key, b_key):
        given = _verdict(context, aliases, verdict, a_key, b_key, note, who)
        context.store.transaction(_replacing(context, None, given, who, is_locked=False))
        return given
    with merging(context, patience) as lock:
        given = _verdict(context, context.aliases(), verdict, a_key, b_key, note, who)
        lock.transaction(_replacing(context, None, given, who, is_locked=True))
    return given


def undo_identity(
    context: Context, a_key: str, b_key: str, patience: float | None = PATIENCE_SECONDS, by: str | None = None
) -> Identity:
    """Take back the verdict on the two keys that `decide` was given or returned, and return it."""
    context.prepare_to_write()
    who = by or getpass.getuser()
    if not (found := _standing(context, context.aliases(), a_key, b_key)):
        raise InputError("There is no verdict on whether these two are the same, so nothing was undone.")
    if found.verdict == "different":
        context.store.transaction(_replacing(context, found, None, who, is_locked=False))
        return found
    with merging(context, patience) as lock:
        if _standing(context, context.aliases(), a_key, b_key) != found:
            raise InputError("The verdict changed while this was waiting. Nothing was undone. Try again.")
        lock.transaction(_replacing(context, found, None, who, is_locked=True))
    if len(found.nodes(aliases := context.aliases())) == 1:
        notice(f"They are still one record. {_how_to_part(context, aliases, found.a_key, found.b_key)}")
    return found


def find_identity(context: Context, a: str, b: str) -> Identity | None:
    """By the ids and names in the verdict itself, which may have left the graph, or else by today's."""
    identities = {each.pair: each for each in stored_identities(context.store.read)}
    if not identities:
        return None
    listed = Directory.remembered(context.layout, named_records(identities.values()).items())

    def meant(fitting: Callable[[str], list[Entity]]) -> Identity | None:
        pairs = {frozenset((one.key, other.key)) for one, other in product(fitting(a), fitting(b))}
        if len(pairs := pairs & identities.keys()) > 1:
            raise several_verdicts(a, b)
        return identities[pairs.pop()] if pairs else None

    try:
        return meant(listed.as_written) or _standing(context, context.aliases(), *find_records(context, a, b))
    except NobodyError:
        return meant(listed.fitting)


def list_identities(context: Context) -> pd.DataFrame:
    """The fields of each `Identity`, oldest first, and `in_force`: whether both records are in the graph."""
    identities, aliases = stored_identities(context.store.read, with_mutes=True), context.aliases()
    present = records_at(context, {home for each in identities for home in each.nodes(aliases)}).keys()
    rows = [(*msgspec.structs.astuple(each), each.pair <= present) for each in identities]
    return pd.DataFrame(rows, columns=[*Identity.__struct_fields__, "in_force"])


def _verdict(
    context: Context,
    aliases: Mapping[str, str],
    verdict: Any,
    a_key: str,
    b_key: str,
    note: str | None,
    by: str,
) -> Identity:
    """What to store, if it is allowed."""
    if a_key == b_key:
        raise InputError("That is one record. Name two different records.")
    homes = {key: aliases.get(key, key) for key in (a_key, b_key)}
    nodes, held = read_nodes(context, {*homes.values()}), records_at(context, {*homes.values()})
    if missing := next((key for key, home in homes.items() if home not in nodes), None):
        raise InputError(
            f"{held[missing]} is neither a person nor an organization."
            if missing in held
            else f"No record has the key {missing} any more."
        )
    a_key, b_key = sorted(sorted(homes), key=lambda key: nodes[homes[key]].worth, reverse=True)
    a_name, b_name = (held.get(key, nodes[homes[key]].name) for key in (a_key, b_key))
    if not nodes[homes[a_key]].may_be(nodes[homes[b_key]]):
        raise InputError(f"Of {a_name} and {b_name}, only one is a person. Name two, or two organizations.")
    if note is None:
        note = next((each.note for each in _on_pair(context.store.read, frozenset(homes))), "")
    given = Identity(a_key, b_key, a_name, b_name, verdict, by, datetime.now(UTC), note)
    if homes[a_key] == homes[b_key]:
        direct = [each for each in _merges_at(context, aliases, homes[a_key]) if each.pair == given.pair]
        if verdict == "same" and direct:
            # Its order and direction stay, since these say which id the node has.
            return msgspec.structs.replace(direct[0], by=by, note=note, step="")
        if verdict == "same":
            raise InputError(f"{a_name} and {b_name} are one record already.")
        if advice := _how_to_part(context, aliases, a_key, b_key, but=given.pair):
            raise InputError(f"{a_name} and {b_name} are one record. {advice}")
    elif verdict == "same":
        groups = Groups(aliases, stored_identities(context.store.read, verdict="different"))
        if obstacle := groups.obstacle(a_key, b_key):
            raise InputError(
                f"{a_name} and {b_name} were not merged, as {marked_different(obstacle)}. "
                f"If that was wrong, first run {undo_command(context.layout, obstacle)}."
            )
    return given


def _replacing(
    context: Context, old: Identity | None, new: Identity | None, by: str, is_locked: bool
) -> Callable[[Run], None]:
    def replace(run: Run) -> None:
        with regrouping(run, context.layout) as aliases:
            if not is_locked and any(len(each.nodes(aliases)) == 1 for each in (old, new) if each):
                raise InputError("Someone has just merged these two. Nothing was changed. Try again.")
            past = _on_pair(run, new.pair) if new else [old] if old else []
            now = datetime.now(UTC)
            replace_entries(run, added=[ended(each, "identity", by, now, undone=not new) for each in past])
            replace_identities(run, [old] if old else [], [new] if new else [])

    return replace


def _on_pair(run: Run, pair: Pair) -> list[Identity]:
    return [each for each in stored_identities(run, among=sorted(pair)) if each.pair == pair]


def _standing(context: Context, aliases: Mapping[str, str], a_key: str, b_key: str) -> Identity | None:
    """The verdict on these two records, or else the last that keeps their nodes apart."""
    homes = {aliases.get(key, key) for key in (a_key, b_key)}
    near = stored_identities(context.store.read, among=keys_at(aliases, homes))[::-1]
    if direct := next((each for each in near if each.pair == {a_key, b_key}), None):
        return direct
    if len(homes) == 1 and a_key != b_key:
        advice = _how_to_part(context, aliases, a_key, b_key)
        raise InputError(f"These two are one record, but by no verdict of their own. {advice}")
    return next((each for each in near if each.verdict == "different" and each.nodes(aliases) == homes), None)


def _merges_at(context: Context, aliases: Mapping[str, str], home: str) -> list[Identity]:
    return stored_identities(context.store.read, among=keys_at(aliases, [home]), verdict="same")


def _how_to_part(
    context: Context, aliases: Mapping[str, str], a_key: str, b_key: str, but: Pair | None = None
) -> str:
    """For the shortest chain of merges between the two. Empty if they have none, `but` for that verdict."""
    links = [
        (each.pair, f"run {undo_command(context.layout, each)} ({each.a_name} and {each.b_name})")
        for each in _merges_at(context, aliases, aliases.get(a_key, a_key))
        if each.pair != but
    ] + [
        (frozenset(row), f"take the row {','.join(map(context.layout.id_in, row))} out of {name} and load it")
        for name, source in context.sources().items()
        for row in source.aliases
        if aliases.get(row[0], row[0]) == aliases.get(a_key, a_key)
    ]
    chains: dict[str, list[str]] = {a_key: []}
    for key in (reached := [a_key]):
        for pair, way in links:
            for other in pair - chains.keys() if key in pair else ():
                chains[other] = [*chains[key], way]
                reached.append(other)
    return f"To part them, {listing(chains[b_key], 6, ', or ')}." if b_key in chains else ""
