"""The analyst's verdicts on who is who. Like those on ties they refer to keys, so they outlive reloads."""

from collections.abc import Mapping
from datetime import datetime
from typing import Literal

import msgspec

from tiefinder.cypher import statement
from tiefinder.graph.client.store import Run
from tiefinder.graph.results.verdicts import Pair


class Identity(msgspec.Struct, frozen=True):
    # Of two that are the same, `a` keeps its id and name and `b` gives way.
    a_key: str
    b_key: str
    a_name: str
    b_name: str
    verdict: Literal["same", "different"]
    by: str
    at: datetime
    note: str = ""
    # The `match --merge-above` that made it. Empty if someone judged this very pair.
    step: str = ""


def stored_identities(run: Run) -> list[Identity]:
    """Oldest first, with the keys that the two records had when they were judged."""
    return [
        msgspec.convert(stored | {"at": stored["at"].to_native()}, Identity)
        for (stored,) in run(statement("results/identities/all"))
    ]


def different_pairs(run: Run, aliases: Mapping[str, str]) -> set[Pair]:
    """The keys of today's nodes that must never be merged, nor proposed again."""
    return {
        frozenset(aliases.get(key, key) for key in (each.a_key, each.b_key))
        for each in stored_identities(run)
        if each.verdict == "different"
    }
