"""Cutting the people whose ties are to be derived into transactions, most of which can run two at a time.

Two transactions deadlock if one deletes ties, or adds a tie to someone whom the other stamps. And one that
reads a person's relationships while the other's commit rearranges them can miss some. Neither happens to
people who have no ties to clear, and share no group with those of the other transaction.
"""

from typing import NamedTuple

import pandas as pd

TIES_A_TRANSACTION = 20_000


class Turns(NamedTuple):
    """The people of each transaction."""

    # Each may run beside the one before it.
    overlapping: list[pd.Index]
    alone: list[pd.Index]


def take_turns(work: pd.Series, new: pd.Index, members: pd.DataFrame) -> Turns:
    """`work` is by person, and the `new` have no ties to clear. `members` has people, groups and sizes."""
    if members["groups"].isin(members["people"]).any():  # a group that is a person gets ties too
        new = new[:0]
    members = members[members["people"].isin(work.index)]
    # A commit's cost goes by the nodes that it touches, so a group's members are kept together.
    grouped = pd.Index(members.sort_values(["sizes", "groups"], ascending=False)["people"].unique())
    work = work.reindex(grouped.append(work.index.difference(grouped)))
    turn = _alternating(_numbered(work[grouped[grouped.isin(new)]]))
    members = members[members["people"].isin(turn.index)]
    # One number for a group in a turn, and one less for the same group in the turn before.
    visits = members["groups"] * (len(turn) + 2) + members["people"].map(turn)
    kept = turn.drop(members["people"][(visits - 1).isin(visits)].unique())
    others = _numbered(work.drop(kept.index))
    # A turn that is left empty stays, to keep apart those on either side.
    return Turns(_people(kept, turn.nunique()), _people(others, others.nunique()))


def _numbered(work: pd.Series) -> pd.Series:
    """Each person's transaction. The numbers run from 0 without a gap."""
    return pd.Series(pd.factorize(work.cumsum() // TIES_A_TRANSACTION)[0], work.index)


def _alternating(turn: pd.Series) -> pd.Series:
    """From the first half and the second by turns, as neighbours are the likeliest to share a group."""
    half = (turn.nunique() + 1) // 2
    return turn % half * 2 + turn // half


def _people(turn: pd.Series, count: int) -> list[pd.Index]:
    places = turn.groupby(turn).indices
    return [turn.index[places.get(number, [])] for number in range(count)]
