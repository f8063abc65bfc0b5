"""The queue of leads: filtered, searched and cut into pages."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cache
from typing import Annotated, Any, Literal

import msgspec
import numpy as np
import pandas as pd

from tiefinder.graph.results.verdicts import Pair, Verdict
from tiefinder.jobs.desk.spreading import PAGE, spread
from tiefinder.phrases import searchable, typed_words

_SHOWN = ["a_key", "a_name", "b_key", "b_name", "kind", "score", "job", "new", "same_person"]
# All the IRIs of a source begin alike, so a search goes by what follows.
_IRI_BASE = re.compile(r"\w+://\S*[/#](?=[^\s/#])")


class Filters(msgspec.Struct, frozen=True):
    search: Annotated[str, msgspec.Meta(max_length=500)] = ""
    kind: str = ""
    # A key.
    person: str = ""
    score: Annotated[float, msgspec.Meta(ge=0, le=1)] = 0
    new: bool = False
    verdict: Literal["none", "confirmed", "rejected", "unsure", "all"] = "none"


@dataclass(frozen=True)
class Listing:
    """The pairs that matched when it was made. It stays as it is, so that turning a page skips nobody."""

    table: pd.DataFrame
    rows: np.ndarray
    # Each row's two people as numbers, where they are to be spread over the pages.
    people: np.ndarray | None

    def page(self, number: int, verdicts: Mapping[Pair, Verdict]) -> dict[str, Any]:
        """With the verdicts as they are now."""
        pages = max(1, -(-len(self.rows) // PAGE))
        number = min(number, pages)
        order = (
            range(len(self.rows))
            if self.people is None
            else spread(zip(*self.people.tolist(), strict=True), number)
        )
        places = sorted(order[(number - 1) * PAGE : number * PAGE])
        leads = self.table.iloc[self.rows[places]][_SHOWN].to_dict("records")
        for lead in leads:
            lead["verdict"] = verdicts.get(frozenset((lead["a_key"], lead["b_key"])))
        return {"leads": leads, "page": number, "pages": pages, "total": len(self.rows)}


def as_table(leads: pd.DataFrame, aliases: Mapping[str, Sequence[str]] | None = None) -> pd.DataFrame:
    """What the queue shows, with a name for each pair and the words that a search looks in."""

    @cache
    def words(key: str, id_: str, name: str) -> str:
        return searchable(_IRI_BASE.sub("", " ".join([name, id_, *(aliases or {}).get(key, ())])))

    ends = [map(words, *(leads[f"{end}_{part}"].tolist() for part in ("key", "id", "name"))) for end in "ab"]
    pairs = map(_pair_name, zip(leads["a_key"].tolist(), leads["b_key"].tolist(), strict=True))
    return leads[_SHOWN].assign(
        pair=pd.array(list(pairs), dtype="string[pyarrow]"),
        words=pd.array(list(map(" ".join, zip(*ends, strict=True))), dtype="string[pyarrow]"),
    )


def list_leads(table: pd.DataFrame, verdicts: Mapping[Pair, Verdict], filters: Filters) -> Listing:
    """One row for each pair, as a verdict is on the pair: its best lead among those that match."""
    table, listed = _as_judged(table, {} if filters.verdict == "none" else verdicts)
    rows = np.flatnonzero(listed & _matching(table, verdicts, filters))
    rows = rows[~table["pair"].iloc[rows].duplicated().to_numpy()]
    if filters.person:
        return Listing(table, rows, None)
    people, _ = pd.factorize(pd.concat([table["a_key"].iloc[rows], table["b_key"].iloc[rows]]))
    return Listing(table, rows, people.reshape(2, -1))


def _matching(table: pd.DataFrame, verdicts: Mapping[Pair, Verdict], filters: Filters) -> np.ndarray:
    words = typed_words(_IRI_BASE.sub("", filters.search))
    tests = [table["words"].str.contains(word, regex=False) for word in words]
    if filters.kind:
        tests.append(table["kind"] == filters.kind)
    if filters.person:
        tests.append((table["a_key"] == filters.person) | (table["b_key"] == filters.person))
    if filters.score:
        # Scores are shown to two places, and one shown as 0.50 is expected among those of at least 0.5.
        tests.append(table["score"].astype(float).round(2) >= filters.score)
    if filters.new:
        tests.append(table["new"])
    if filters.verdict != "all":
        pairs = [
            _pair_name(pair) for pair, each in verdicts.items() if filters.verdict in ("none", each.verdict)
        ]
        tests.append(table["pair"].isin(pairs) ^ (filters.verdict == "none"))
    return np.all([np.ones(len(table), bool), *(test.to_numpy(bool) for test in tests)], axis=0)


def _as_judged(table: pd.DataFrame, verdicts: Mapping[Pair, Verdict]) -> tuple[pd.DataFrame, np.ndarray]:
    """The table with a row for each verdict whose lead is gone, and which rows to list.

    A pair with a verdict is listed as the kind that was judged, and as no other.
    """
    kinds = {_pair_name(pair): each.kind for pair, each in verdicts.items()}
    judged = table[table["pair"].isin(list(kinds))]
    same_kind = judged["kind"].to_numpy(object) == judged["pair"].map(kinds).to_numpy(object)
    current = set(judged["pair"][same_kind])
    if former := [each for pair, each in verdicts.items() if _pair_name(pair) not in current]:
        leads = pd.DataFrame(map(msgspec.structs.asdict, reversed(former)))
        leads = leads.assign(a_id="", b_id="", score=np.nan, job="", new=False, same_person=False)
        table = pd.concat([table, as_table(leads)], ignore_index=True)
    return table, ~table.index.isin(judged.index[~same_kind])


def _pair_name(keys: Pair | tuple[str, str]) -> str:
    return "\0".join(sorted(keys))
