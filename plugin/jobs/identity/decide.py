"""One verdict on whether two records are one person, or one organization."""

import pandas as pd

from tiefinder.graph.results.identities import Identity
from tiefinder.jobs.context import Context


def decide(
    context: Context, verdict: str, a_key: str, b_key: str, note: str = "", by: str | None = None
) -> Identity:
    """`verdict` is same or different. The result's `a_key` is the record that stays. Refusals: InputError."""
    raise NotImplementedError


def undo_identity(context: Context, a_key: str, b_key: str) -> Identity:
    """Take back the verdict on the two keys that `decide` was given or returned, and return it."""
    raise NotImplementedError


def list_identities(context: Context) -> pd.DataFrame:
    """The fields of each `Identity`, oldest first, and `in_force`: whether both records are in the graph."""
    raise NotImplementedError
