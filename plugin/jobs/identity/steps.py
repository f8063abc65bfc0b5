"""`match --merge-above`: many merges as one step, which one command undoes."""

import msgspec
import pandas as pd

from tiefinder.jobs.context import Context


class Step(msgspec.Struct, frozen=True):
    # Empty if nothing was merged.
    id: str
    merged: int
    # One sentence for each match that would have joined two records marked different.
    skipped: list[str]

    def lines(self) -> list[str]:
        """What to tell the user, with the command that undoes it."""
        raise NotImplementedError


def check_merge_above(context: Context, score: float) -> None:
    """Call it before matching, so that a bad score or a mapped graph is refused at once."""
    raise NotImplementedError


def merge_above(context: Context, matches: pd.DataFrame, score: float) -> Step:
    """Merge the `matches` (a_key, b_key, a_name, b_name, score) with at least this score, best first.

    It takes the lock itself, so call it after the matches are published and the lock is released.
    """
    raise NotImplementedError


def undo_step(context: Context, step: str) -> int:
    """Part the records that this step merged, and return how many merges that took back."""
    raise NotImplementedError
