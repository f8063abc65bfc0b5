"""Storing a verdict from the page, unless the pair has one that the page has not shown."""

import threading
from collections.abc import Callable
from datetime import datetime
from typing import Any

from msgspec import UNSET, Struct, UnsetType

from tiefinder.graph.results.identities import Identity
from tiefinder.graph.results.verdicts import Verdict


class Shown(Struct):
    """What tells one state of a verdict from another."""

    at: datetime
    note: str


# The verdict that the page shows: None if it shows none, and unset if the caller does not ask.
Seen = Shown | UnsetType | None

# Two tabs must not both find that a pair has no verdict.
_saving = threading.Lock()


def save_unless_changed(
    read: Callable[[], Verdict | Identity | None],
    write: Callable[[], object],
    wanted: str | None,
    note: str,
    seen: Seen,
) -> dict[str, Any]:
    """The pair's `verdict` afterwards, and whether a `conflict` kept the `wanted` one out. None undoes."""
    with _saving:
        current = read()
        if seen is not UNSET:
            # As when the answer to an earlier try was lost.
            if (current and (current.verdict, current.note)) == (wanted and (wanted, note)):
                return {"verdict": current, "conflict": False}
            if (current and Shown(current.at, current.note)) != seen:
                return {"verdict": current, "conflict": True}
        write()
        return {"verdict": read(), "conflict": False}
