"""`review` by ids and names, for both sorts of verdict: on a tie, and on who is who."""

import pandas as pd

from tiefinder.errors import InputError
from tiefinder.graph.results.identities import Identity
from tiefinder.graph.results.verdicts import Verdict
from tiefinder.jobs.context import Context
from tiefinder.jobs.identity.decide import VERDICTS, decide, find_identity, list_identities, undo_identity
from tiefinder.jobs.identity.records import find_records
from tiefinder.jobs.identity.steps import undo_step
from tiefinder.jobs.leads.review import ACTIONS, list_verdicts, review
from tiefinder.progress import notice


def judge(
    context: Context, action: str, a: str | None, b: str | None, note: str, by: str | None, step: str | None
) -> Verdict | Identity | None:
    if action not in (*ACTIONS, *VERDICTS):
        raise InputError(f"A review is one of {', '.join([*VERDICTS, *ACTIONS])}, not {action!r}.")
    if step is not None and action == "undo" and a is None and b is None:
        notice(f"Merges taken back: {undo_step(context, step):,}.")
        return None
    if step is not None or a is None or b is None:
        raise InputError("Name two records or, to undo a `match --merge-above`, give only --step ID.")
    if action in VERDICTS:
        return decide(context, action, *find_records(context, a, b), note, by, patience=None)
    if action != "undo" or not (identity := find_identity(context, a, b)):
        return review(context, action, a, b, note, by)
    # Of a pair's two verdicts, the later is undone first.
    tie = context.verdicts().get(identity.nodes(context.aliases()))
    if tie and tie.at > identity.at:
        review(context, "undo", tie.a_key, tie.b_key)
    else:
        undo_identity(context, identity.a_key, identity.b_key, patience=None)
    if tie:
        left = identity if tie.at > identity.at else tie
        notice(f"The earlier verdict on this pair, {left.verdict}, stands. Undo again to take that back too.")
    return None


def all_verdicts(context: Context) -> pd.DataFrame:
    """Those on ties, then those on who is who, which have no `kind`."""
    ties, identities = list_verdicts(context).assign(step=""), list_identities(context).assign(kind="")
    found = [each for each in (ties, identities[ties.columns]) if len(each)]
    verdicts = pd.concat(found, ignore_index=True) if found else ties
    return verdicts.assign(at=pd.to_datetime(verdicts["at"], utc=True))
