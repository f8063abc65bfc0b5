"""The queue of matches, and the verdicts on them."""

from collections import Counter
from collections.abc import Mapping, Sequence
from functools import cached_property
from typing import Any

import msgspec
import numpy as np
import pandas as pd

from tiefinder.errors import InputError
from tiefinder.graph.browse.lookup import Entity
from tiefinder.graph.publish.matches import read_matches
from tiefinder.graph.results.identities import Identity, stored_identities
from tiefinder.jobs.context import Context
from tiefinder.jobs.desk.queue import Filters, Listing, as_table, fitting, pair_name
from tiefinder.jobs.desk.saving import Seen, save_unless_changed
from tiefinder.jobs.identity.decide import decide, undo_identity

MOST_OF_A_PERSON = 20
_ENDS = ["a_key", "a_name", "b_key", "b_name"]
_REASONS = ["why", "agreements", "conflicts"]


class Decided:
    """What the verdicts and aliases of this moment say of any two keys."""

    def __init__(self, context: Context) -> None:
        self.homes = context.aliases()
        self.verdicts = {
            pair_name((each.a_key, each.b_key)): each for each in stored_identities(context.store.read)
        }

    def home(self, key: str) -> str:
        return self.homes.get(key, key)

    def today(self, a: str, b: str) -> str:
        """The name of the pair of nodes that hold these two keys."""
        return pair_name((self.home(a), self.home(b)))

    def verdict(self, a: str, b: str) -> Identity | None:
        return self.verdicts.get(pair_name((a, b)))

    def settled(self, a: str, b: str) -> str | None:
        """The verdict that holds for the pair, even if it only follows from others."""
        if self.home(a) == self.home(b):
            return "same"
        return "different" if self.today(a, b) in self._apart else None

    def counts(self) -> Counter[str]:
        return Counter(each.verdict for each in self.verdicts.values())

    @cached_property
    def _apart(self) -> set[str]:
        return {
            self.today(each.a_key, each.b_key)
            for each in self.verdicts.values()
            if each.verdict == "different"
        }


def match_table(matches: pd.DataFrame, aliases: Mapping[str, Sequence[str]] | None = None) -> pd.DataFrame:
    table = as_table(matches.assign(kind=matches["type"], job="", new=False, same_person=False), aliases)
    return table.assign(**{name: matches[name] for name in _REASONS})


def list_matches(table: pd.DataFrame, decided: Decided, filters: Filters) -> Listing:
    """Best first. Decided pairs come before them, the latest first, even if no longer proposed."""
    keys = [table[end].astype(object) for end in ("a_key", "b_key")]
    touched = {*decided.homes, *decided.homes.values()}
    touched.update(key for each in decided.verdicts.values() for key in (each.a_key, each.b_key))
    is_open, met = np.full(len(table), filters.verdict in ("none", "all")), set()
    near = np.flatnonzero(keys[0].isin(touched) | keys[1].isin(touched))
    for row, a, b in zip(near, *(end.iloc[near].tolist() for end in keys), strict=True):
        # A merge can make two proposals one.
        is_open[row] &= not (decided.verdict(a, b) or decided.settled(a, b) or decided.today(a, b) in met)
        met.add(decided.today(a, b))
    if judged := [each for each in decided.verdicts.values() if filters.verdict in ("all", each.verdict)]:
        table = pd.concat([_judged_rows(table, judged), table], ignore_index=True)
        is_open = np.concatenate([np.ones(len(judged), bool), is_open])
    listed = is_open & fitting(table, msgspec.structs.replace(filters, person=""))
    if filters.person:
        home = decided.home(filters.person)
        own = {home, *(key for key, its in decided.homes.items() if its == home)}
        listed &= (table["a_key"].isin(own) | table["b_key"].isin(own)).to_numpy()
    return Listing(table, np.flatnonzero(listed), None)


def match_rows(page: pd.DataFrame, decided: Decided) -> list[dict[str, Any]]:
    return [
        {name: row[name] for name in (*_ENDS, "a_mark", "b_mark", "kind", "score")}
        | {
            "conflicts": len(row["conflicts"]),
            "verdict": decided.verdict(row["a_key"], row["b_key"]),
            "settled": decided.settled(row["a_key"], row["b_key"]),
        }
        for row in page.to_dict("records")
    ]


def proposal(table: pd.DataFrame, a: str, b: str) -> dict[Any, Any] | None:
    found = table.loc[table["pair"] == pair_name((a, b)), ["score", *_REASONS]]
    return next(iter(found.to_dict("records")), None)


def open_matches(context: Context, entity: Entity, decided: Decided) -> list[dict[Any, Any]]:
    found = read_matches(context.store, context.layout, node=entity.node).to_dict("records")
    return [each for each in found if not decided.settled(each["a_key"], each["b_key"])][:MOST_OF_A_PERSON]


def judge_match(context: Context, action: str, a: str, b: str, note: str, seen: Seen) -> dict[str, Any]:
    """`a` and `b` are the records on screen, or those of the verdict on screen."""

    def write() -> None:
        decided = Decided(context)
        if not decided.verdict(a, b) and (decided.home(a), decided.home(b)) != (a, b):
            raise InputError("One of the two has just been merged with another record. Open the pair again.")
        if action == "undo":
            undo_identity(context, a, b)
        else:
            decide(context, action, a, b, note)

    wanted = None if action == "undo" else action
    return save_unless_changed(lambda: Decided(context).verdict(a, b), write, wanted, note, seen)


def _judged_rows(table: pd.DataFrame, judged: list[Identity]) -> pd.DataFrame:
    ends = pd.DataFrame([[getattr(each, name) for name in _ENDS] for each in reversed(judged)], columns=_ENDS)
    rows = match_table(
        ends.assign(a_id="", b_id="", score=np.nan, type="", why="", agreements="", conflicts="")
    )
    proposed = table[table["pair"].isin(rows["pair"])].drop_duplicates("pair").set_index("pair")
    proposed = proposed.reindex(rows["pair"])
    return rows.assign(
        score=proposed["score"].to_numpy(), kind=proposed["kind"].to_numpy(object, na_value="")
    )
