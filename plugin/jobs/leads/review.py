"""`review`: the analyst's verdict on a pair."""

import getpass
from datetime import UTC, datetime
from itertools import product
from typing import Any

import msgspec
import pandas as pd

from tiefinder.errors import InputError
from tiefinder.graph.browse.directory import Directory, Entity
from tiefinder.graph.browse.lookup import NobodyError, entities_by_key, find_entity
from tiefinder.graph.client.store import Run
from tiefinder.graph.publish.leads import read_leads
from tiefinder.graph.results.verdicts import Pair, Verdict, mirror_verdicts, replace_verdict
from tiefinder.jobs.context import Context
from tiefinder.loaders.vocabulary import KNOWS

ACTIONS: dict[str, Any] = {"confirm": "confirmed", "reject": "rejected", "unsure": "unsure", "undo": None}


def review(
    context: Context,
    action: str,
    a: str,
    b: str,
    note: str = "",
    by: str | None = None,
    kind: str | None = None,
) -> Verdict | None:
    """Record a verdict, or undo one. `kind` is that of the lead reviewed; by default, the pair's best."""
    if action not in ACTIONS:
        raise InputError(f"A review is one of {', '.join(ACTIONS)}, not {action!r}.")
    context.prepare_to_write()
    try:
        first, second = find_pair(context, a, b)
    except NobodyError:
        if action != "undo" or not _undo_as_listed(context, a, b):
            raise
        return None
    pair = frozenset((first.key, second.key))
    earlier, verdict = context.verdicts().get(pair), None
    if ACTIONS[action]:
        kind = kind or _proposed_kind(context, first, second, earlier)
        who, now = by or getpass.getuser(), datetime.now(UTC)
        verdict = Verdict(
            first.key, second.key, first.name, second.name, ACTIONS[action], kind, who, now, note
        )
    elif earlier is None and not _undo_as_listed(context, a, b):
        raise InputError(f"There is no verdict on {first.name} and {second.name} to undo.")
    keep_verdict(context, pair, verdict)
    return verdict


def keep_verdict(context: Context, pair: Pair, verdict: Verdict | None) -> None:
    """It takes no lock, so that an analyst never waits for a run."""
    aliases = context.aliases()

    def record(run: Run) -> None:
        replace_verdict(run, aliases, pair, verdict)
        if context.layout.own:
            mirror_verdicts(run, aliases)

    context.store.transaction(record)


def list_verdicts(context: Context) -> pd.DataFrame:
    """`in_force` is false while either of the two is not in the graph."""
    verdicts = context.verdicts()
    present = entities_by_key(context.store, context.layout, {key for pair in verdicts for key in pair})
    rows = [
        msgspec.structs.asdict(each) | {"in_force": pair <= present.keys()} for pair, each in verdicts.items()
    ]
    columns = ["a_name", "b_name", "verdict", "kind", "by", "at", "note", "in_force", "a_key", "b_key"]
    return pd.DataFrame(rows, columns=columns)


def find_pair(context: Context, a: str, b: str) -> tuple[Entity, Entity]:
    """Two people in the order of their keys, or a person and then a group."""
    named = [find_entity(context.store, context.layout, text) for text in (a, b)]
    first, second = sorted(named, key=lambda entity: (not entity.is_person, entity.key))
    if first.node == second.node:
        raise InputError(f"Both names mean {first.name}. Name two different people.")
    if not first.is_person:
        raise InputError(f"Neither {first.name} nor {second.name} is a person.")
    return first, second


def leads_of_pair(context: Context, first: Entity, second: Entity) -> pd.DataFrame:
    leads = read_leads(context.store, context.layout, node=first.node, kind=None, job=None, limit=None)
    return leads[(leads["a_key"] == second.key) | (leads["b_key"] == second.key)]


def _undo_as_listed(context: Context, a: str, b: str) -> bool:
    """Go by the names and ids in the verdict itself, whose people may have left the graph."""
    verdicts = context.verdicts()
    ends = {
        end for each in verdicts.values() for end in ((each.a_key, each.a_name), (each.b_key, each.b_name))
    }
    listed = Directory.remembered(context.layout, ends)
    meant = product(listed.fitting(a), listed.fitting(b))
    pairs = {frozenset((first.key, second.key)) for first, second in meant} & verdicts.keys()
    if len(pairs) > 1:
        raise InputError(
            f"{a!r} and {b!r} fit several verdicts. Give keys from `tiefinder review list --json`."
        )
    for pair in pairs:
        keep_verdict(context, pair, None)
    return bool(pairs)


def _proposed_kind(context: Context, first: Entity, second: Entity, earlier: Verdict | None) -> str:
    leads = leads_of_pair(context, first, second)
    if len(leads):
        return str(leads["kind"].iloc[0])
    if earlier:
        return earlier.kind
    if not second.is_person:
        raise InputError(f"No lead joins {first.name} to {second.name}, so there is nothing to review.")
    return KNOWS
