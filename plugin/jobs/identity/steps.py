"""`match --merge-above`: many merges as one step, which one command undoes."""

import getpass
import secrets
from datetime import UTC, datetime, timedelta

import msgspec
import pandas as pd

from tiefinder.errors import InputError
from tiefinder.graph.load.regrouping import Groups, marked_different
from tiefinder.graph.results.identities import Identity, stored_identities
from tiefinder.jobs.context import Context
from tiefinder.jobs.identity.merging import merging, require_mergeable, write_merges
from tiefinder.jobs.identity.records import read_nodes
from tiefinder.progress import notice

MOST_SKIPPED_SHOWN = 10


class Step(msgspec.Struct, frozen=True):
    # Empty if nothing was merged.
    id: str
    merged: int
    # One sentence for each match that would have joined two records marked different.
    skipped: list[str]

    def lines(self) -> list[str]:
        """What to tell the user, with the command that undoes it."""
        unshown = len(self.skipped) - MOST_SKIPPED_SHOWN
        done = f"Records merged into others: {self.merged:,}. To undo that, run {_undo_command(self.id)}."
        return [
            *self.skipped[:MOST_SKIPPED_SHOWN],
            *([f"More that were left apart for such a reason: {unshown:,}."] if unshown > 0 else []),
            done if self.merged else "Nothing was merged.",
        ]


def check_merge_above(context: Context, score: float) -> None:
    """Call it before matching, so that a bad score or a mapped graph is refused at once."""
    if not 0 < score <= 1:
        example = f"For {score:g}%, give {score / 100:g}." if 50 <= score <= 100 else "Try 0.99."
        raise InputError(f"--merge-above takes a score above 0 and at most 1, not {score:g}. {example}")
    require_mergeable(context)


def merge_above(context: Context, matches: pd.DataFrame, score: float) -> Step:
    """Merge the `matches` (a_key, b_key, a_name, b_name, score) with at least this score, best first.

    It takes the lock itself, so call it after the matches are published and the lock is released.
    """
    check_merge_above(context, score)
    sure = matches[matches["score"] >= score]
    sure = sure.sort_values(["score", "a_key", "b_key"], ascending=[False, True, True])
    step = f"{datetime.now(UTC):%Y%m%d-%H%M%S}-{secrets.token_hex(2)}"
    with merging(context) as lock:
        merges, skipped = _merges(context, sure, step)
        try:
            write_merges(context, lock, "added", merges)
        except BaseException:
            notice(f"The step was cut short. {_undo_command(step)} takes back whatever it merged.")
            raise
    return Step(step if merges else "", len(merges), skipped)


def undo_step(context: Context, step: str) -> int:
    """Part the records that this step merged, and return how many merges that took back."""
    with merging(context) as lock:
        if not (merges := stored_identities(context.store.read, step=step) if step else []):
            raise InputError(f"No merge is left of a step {step!r}. `tiefinder review list` shows the steps.")
        write_merges(context, lock, "dropped", merges[::-1])
    return len(merges)


def _merges(context: Context, matches: pd.DataFrame, step: str) -> tuple[list[Identity], list[str]]:
    """One verdict for each match that joins two nodes, and a sentence for each that may not."""
    groups = Groups(context.aliases(), stored_identities(context.store.read, verdict="different"))
    nodes = read_nodes(context, {groups.home(key) for end in ("a_key", "b_key") for key in matches[end]})
    by, now, merges, skipped = getpass.getuser(), datetime.now(UTC), list[Identity](), []
    for row in matches[["a_key", "b_key", "a_name", "b_name", "score"]].to_numpy(object):
        a_key, b_key, a_name, b_name, score = row
        a, b = nodes.get(groups.home(a_key)), nodes.get(groups.home(b_key))
        if not a or not b or a is b or not a.may_be(b):
            continue
        if obstacle := groups.obstacle(a_key, b_key):
            skipped.append(f"{a_name} and {b_name} were not merged, as {marked_different(obstacle)}.")
            continue
        if b.worth > a.worth:
            a_key, b_key, a_name, b_name = b_key, a_key, b_name, a_name
        groups.join(b_key, a_key)
        at = now + timedelta(microseconds=len(merges))
        merges.append(Identity(a_key, b_key, a_name, b_name, "same", by, at, f"Scored {score:.3f}.", step))
    return merges, skipped


def _undo_command(step: str) -> str:
    return f"`tiefinder review undo --step {step}`"
