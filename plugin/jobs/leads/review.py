"""`review`: the analyst's verdict on a pair."""

from __future__ import annotations

import getpass
from collections import Counter
from collections.abc import Mapping
from datetime import UTC, datetime
from itertools import product
from typing import Any

import msgspec

from tiefinder.deferred import pd
from tiefinder.errors import InputError
from tiefinder.graph.browse.directory import Directory, Entity
from tiefinder.graph.browse.lookup import NobodyError, entities_by_key, find_entity
from tiefinder.graph.client.store import Run
from tiefinder.graph.publish.guess import guessed_pairs, unpacked
from tiefinder.graph.publish.lead_table import LeadTable, rows_of, where
from tiefinder.graph.publish.leads import read_lead_table
from tiefinder.graph.results.history import pair_today
from tiefinder.graph.results.muted import muted_keys
from tiefinder.graph.results.runs import current_runs, leads_of_run, stored_runs
from tiefinder.graph.results.verdicts import Pair, Verdict, mirror_verdicts, replace_verdict
from tiefinder.jobs.context import Context
from tiefinder.jobs.identity.records import keys_at, several_verdicts
from tiefinder.jobs.leads.guesses import fold_guesses, typical_of
from tiefinder.jobs.network.muted import muted_error
from tiefinder.jobs.score.freshness import GraphState
from tiefinder.loaders.vocabulary import KNOWS, kind_name
from tiefinder.progress import notice
from tiefinder.shell import command_line

ACTIONS: dict[str, Any] = {"confirm": "confirmed", "reject": "rejected", "unsure": "unsure", "undo": None}


def review(
    context: Context,
    action: str,
    a: str,
    b: str,
    note: str | None = None,
    by: str | None = None,
    kind: str | None = None,
    job: str | None = None,
) -> Verdict | None:
    """Record a verdict, or undo one. `kind` and `job` are the lead's; by default, of the pair's best.

    With None for a `note`, that of the verdict which it replaces is kept.
    """
    if action not in ACTIONS:
        raise InputError(f"A review is one of {', '.join(ACTIONS)}, not {action!r}.")
    context.prepare_to_write()
    who, now = by or getpass.getuser(), datetime.now(UTC)
    try:
        first, second = find_pair(context, a, b)
    except NobodyError:
        if action != "undo" or not _undo_as_listed(context, a, b, who):
            raise
        return None
    pair = frozenset((first.key, second.key))
    earlier, verdict = context.verdicts().get(pair), None
    guess = guess_of_pair(context, first, second, job)
    if guess and not guess["is_proposed"]:
        # Such a group may be an event. Only a lead of the job that predicts attendance records attendance.
        is_direct = kind != guess["kind"] if kind else earlier or pair_leads(context, first, second)
        if not is_direct:
            ends = (first.key, second.key, first.name, guess["b_name"])
            return _review_ties(
                context, guess, Verdict(*ends, "unsure", guess["kind"], who, now), action, note
            )
    if ACTIONS[action]:
        leads = pair_leads(context, first, second)
        kind = kind or _proposed_kind(leads, first, second, earlier, guess)
        leads = [each for each in (*leads, guess) if each and each["kind"] == kind]
        lead = max(leads, key=lambda each: each["job"] == job, default=None)
        verdict = Verdict(first.key, second.key, first.name, second.name, ACTIONS[action], kind, who, now)
        verdict = _completed(verdict, note, lead, earlier)
    elif earlier is None and not _undo_as_listed(context, a, b, who):
        raise InputError(f"There is no verdict on {first.name} and {second.name} to undo.")
    keep_verdicts(context, {pair: verdict}, who)
    return verdict


def keep_verdicts(context: Context, verdicts: Mapping[Pair, Verdict | None], by: str | None = None) -> None:
    """It takes no lock, so that an analyst never waits for a run."""
    aliases, who = context.aliases(), by or getpass.getuser()

    def record(run: Run) -> None:
        for pair, verdict in verdicts.items():
            replace_verdict(run, aliases, pair, verdict, who)
        if context.layout.own:
            mirror_verdicts(run, aliases)

    context.store.transaction(record)


def scored_verdicts(context: Context) -> dict[Pair, Verdict]:
    """As `Context.verdicts`. One of schema 1 gets its score from the last kept run that had its lead."""
    verdicts, aliases = context.verdicts(), context.aliases()
    lacking = {pair: each for pair, each in verdicts.items() if each.score is None}
    for record in stored_runs(context.store.read) if lacking else ():
        later = {pair for pair, each in lacking.items() if each.at > record.started}
        if record.outcome != "published" or not later:
            continue
        leads = leads_of_run(context.store.read, record.id)
        keys = keys_at(aliases, {key for pair in later for key in pair})
        leads = leads[leads["a_key"].isin(keys) & leads["b_key"].isin(keys)]
        for a, b, kind, score in leads[["a_key", "b_key", "kind", "score"]].to_numpy(object):
            if (
                (pair := pair_today(aliases, a, b)) in lacking
                and pair in later
                and lacking[pair].kind == kind
            ):
                verdicts[pair] = msgspec.structs.replace(
                    lacking.pop(pair), score=float(score), job=record.job
                )
    return verdicts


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
        raise InputError(
            f"Neither {first.name} nor {second.name} is a person. "
            f"To see what joins them, run: {command_line('tiefinder', 'connect', a, b)}"
        )
    return first, second


def leads_of_pair(context: Context, first: Entity, second: Entity) -> pd.DataFrame:
    return _between(context, first, second).frame()


def pair_leads(context: Context, first: Entity, second: Entity) -> list[dict[str, Any]]:
    return rows_of(_between(context, first, second))


def _between(context: Context, first: Entity, second: Entity) -> LeadTable:
    leads = read_lead_table(context.store, context.layout, node=first.node)
    return where(leads, (leads["a_key"] == second.key) | (leads["b_key"] == second.key))


def guess_of_pair(context: Context, person: Entity, group: Entity, job: str | None) -> dict[Any, Any] | None:
    """The lead that stands for this person's pairs with this group's people: that job's, or the best."""
    if group.is_person:
        return None
    leads = read_lead_table(context.store, context.layout, node=person.node, job=job)
    leads = GraphState(context).standing(leads, current_runs(stored_runs(context.store.read)))
    leads = where(leads, [pair == (person.key, group.key) for pair in guessed_pairs(leads)])
    found = rows_of(fold_guesses(context.layout, leads, least=1))
    if not found:
        return None
    guess = unpacked(leads["guess_key"][0])
    seen = datetime.fromtimestamp(found[0]["first_seen"], UTC)
    return found[0] | {"is_proposed": guess.is_proposed, "relation": guess.relation, "first_seen": seen}


def pair_to_explain(context: Context, a: str, b: str, job: str | None) -> tuple[Entity, Entity]:
    """As `find_pair`. A guess gives the pair whose score it has, unless a job scores such groups itself."""
    first, second = find_pair(context, a, b)
    muted = muted_keys(context.store.read, context.layout)
    if end := next((each for each in (first, second) if each.key in muted), None):
        raise muted_error(context, end.key, end.name)
    if guess := guess_of_pair(context, first, second, job):
        relation = kind_name(guess["relation"])
        if job or relation not in map(kind_name, current_runs(stored_runs(context.store.read))):
            typical = typical_of(guess["ties"])
            notice(f"{guess['guess']}: this lead has the score of its middle tie, with {typical['name']}.")
            return find_pair(context, first.key, typical["key"])
    return first, second


def _completed(
    verdict: Verdict, note: str | None, lead: Mapping[Any, Any] | None, earlier: Verdict | None
) -> Verdict:
    """With its note and its lead's score and reason. What it lacks, it has from the `earlier` verdict."""
    if lead:
        verdict = msgspec.structs.replace(
            verdict, score=float(lead["score"]), why=lead["why"], job=lead["job"]
        )
    elif earlier and earlier.kind == verdict.kind:
        verdict = msgspec.structs.replace(verdict, score=earlier.score, why=earlier.why, job=earlier.job)
    return msgspec.structs.replace(verdict, note=earlier.note if earlier and note is None else note or "")


def _review_ties(
    context: Context, guess: dict[Any, Any], given: Verdict, action: str, note: str | None
) -> Verdict | None:
    """One verdict for each of the guess's pairs, but for those that were confirmed or rejected singly."""
    verdicts = context.verdicts()
    ties = {frozenset((given.a_key, tie["key"])): tie for tie in guess["ties"]}
    moments = Counter(verdicts[pair].at for pair in ties if pair in verdicts)
    changes: dict[Pair, Verdict | None] = {}
    for pair, tie in ties.items():
        old = verdicts.get(pair)
        if old and old.verdict != "unsure" and moments[old.at] == 1:
            continue
        if ACTIONS[action]:
            (a, a_name), (b, b_name) = sorted([(given.a_key, given.a_name), (tie["key"], tie["name"])])
            verdict = Verdict(a, b, a_name, b_name, ACTIONS[action], tie["kind"], given.by, given.at)
            changes[pair] = _completed(verdict, note, tie | {"job": guess["job"]}, old)
        elif old:
            changes[pair] = None
    if not changes:
        cause = (
            "each pair has a verdict of its own" if ACTIONS[action] else "there is no verdict on all to undo"
        )
        raise InputError(f"Of {given.a_name} and {given.b_name}, {cause}. Name two people.")
    keep_verdicts(context, changes, given.by)
    b_name = f"{given.b_name} (pairs: {len(changes):,})"
    given = _completed(given, note, guess, None)
    return msgspec.structs.replace(given, verdict=ACTIONS[action], b_name=b_name) if ACTIONS[action] else None


def _undo_as_listed(context: Context, a: str, b: str, by: str) -> bool:
    """Go by the names and ids in the verdict itself, whose people may have left the graph."""
    verdicts = context.verdicts()
    ends = {
        end for each in verdicts.values() for end in ((each.a_key, each.a_name), (each.b_key, each.b_name))
    }
    listed = Directory.remembered(context.layout, ends)
    meant = product(listed.fitting(a), listed.fitting(b))
    pairs = {frozenset((first.key, second.key)) for first, second in meant} & verdicts.keys()
    if len(pairs) > 1:
        raise several_verdicts(a, b)
    if pairs:
        keep_verdicts(context, dict.fromkeys(pairs), by)
    return bool(pairs)


def _proposed_kind(
    leads: list[dict[Any, Any]],
    first: Entity,
    second: Entity,
    earlier: Verdict | None,
    guess: dict[Any, Any] | None,
) -> str:
    if leads:
        return str(leads[0]["kind"])
    if earlier:
        return earlier.kind
    if guess:
        return str(guess["kind"])
    if not second.is_person:
        raise InputError(f"No lead joins {first.name} to {second.name}, so there is nothing to review.")
    return KNOWS
