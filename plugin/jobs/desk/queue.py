"""The queue of leads: filtered, searched and cut into pages."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cache, reduce
from itertools import chain
from operator import and_
from typing import Annotated, Any, Literal

import msgspec
import numpy as np
import pandas as pd

from tiefinder.graph.publish.guess import guessed_pairs
from tiefinder.graph.results.verdicts import Pair, Verdict
from tiefinder.graph.schema.layout import Layout
from tiefinder.jobs.desk.namesakes import namesake_marks, without_iri_base
from tiefinder.jobs.desk.spreading import PAGE, spread
from tiefinder.jobs.leads.guesses import fold_guesses, shared_verdict
from tiefinder.phrases import searchable, typed_words

_SHOWN = ["a_key", "a_name", "b_key", "b_name", "kind", "score", "job", "new", "same_person"]
_OF_GUESSES = ["guess_key", "fellows", "tie_kind", "within"]
_IDS = ["a_id", "b_id"]
_MARKS = ["a_mark", "b_mark"]


class Filters(msgspec.Struct, frozen=True):
    search: Annotated[str, msgspec.Meta(max_length=500)] = ""
    kind: str = ""
    # A key.
    person: str = ""
    score: Annotated[float, msgspec.Meta(ge=0, le=1)] = 0
    new: bool = False
    verdict: Literal["none", "confirmed", "rejected", "unsure", "same", "different", "all"] = "none"


@dataclass(frozen=True)
class Listing:
    """The pairs that matched when it was made. It stays as it is, so that turning a page skips nobody."""

    table: pd.DataFrame
    rows: np.ndarray
    # Each row's two people as numbers, where they are to be spread over the pages.
    people: np.ndarray | None

    def cut(self, number: int) -> tuple[pd.DataFrame, dict[str, Any]]:
        """The rows of one page, and where it stands."""
        pages = max(1, -(-len(self.rows) // PAGE))
        number = min(number, pages)
        order = (
            range(len(self.rows))
            if self.people is None
            else spread(zip(*self.people.tolist(), strict=True), number)
        )
        places = sorted(order[(number - 1) * PAGE : number * PAGE])
        return self.table.iloc[self.rows[places]], {"page": number, "pages": pages, "total": len(self.rows)}

    def page(self, number: int, verdicts: Mapping[Pair, Verdict]) -> dict[str, Any]:
        """Of leads, with the verdicts as they are now."""
        rows, paging = self.cut(number)
        leads = rows[[*_SHOWN, *_IDS, *_MARKS, *_OF_GUESSES]].to_dict("records")
        for lead in leads:
            lead["verdict"] = _verdict_of(lead, verdicts)
            lead["ties"] = len(lead.pop("fellows") or ())
        return {"leads": leads, **paging}


def with_guess_rows(layout: Layout, leads: pd.DataFrame) -> pd.DataFrame:
    """A row for each guess among its pairs, which name it under `within`."""
    leads = leads.drop(columns="verdict")
    guesses = fold_guesses(layout, leads[leads["guess"].notna()])
    guesses = guesses[guesses["ties"].notna()]
    if guesses.empty:
        return leads
    guesses = guesses.assign(
        fellows=[[tie["key"] for tie in ties] for ties in guesses["ties"]],
        tie_kind=[ties[0]["kind"] for ties in guesses["ties"]],
        within=None,
    )
    within = pd.Series([pair and pair_name(pair) for pair in guessed_pairs(leads)], dtype=object)
    both = pd.concat([guesses, leads.assign(fellows=None, tie_kind=None, within=within)])
    return both.sort_values("score", ascending=False, kind="stable", ignore_index=True)


def as_table(leads: pd.DataFrame, aliases: Mapping[str, Sequence[str]] | None = None) -> pd.DataFrame:
    """What the queue shows, with a name for each pair, and the words and ids that a search looks in."""

    @cache
    def words(key: str, name: str) -> str:
        return searchable(without_iri_base(" ".join([name, *(aliases or {}).get(key, ())])))

    keys, ids, names = ([leads[f"{end}_{part}"].tolist() for end in "ab"] for part in ("key", "id", "name"))
    ends = [map(words, *end) for end in zip(keys, names, strict=True)]
    marks = namesake_marks(dict.fromkeys(zip(chain(*keys), chain(*ids), chain(*names), strict=True)))
    typed_id = cache(_typed_id)
    pairs = map(pair_name, zip(*keys, strict=True))
    absent = {name: None for name in (*_OF_GUESSES, "rank") if name not in leads}
    return leads.assign(**absent)[[*_SHOWN, *_IDS, *_OF_GUESSES, "rank"]].assign(
        pair=pd.array(list(pairs), dtype="string[pyarrow]"),
        words=pd.array(list(map(" ".join, zip(*ends, strict=True))), dtype="string[pyarrow]"),
        a_typed=pd.array(list(map(typed_id, ids[0])), dtype="string[pyarrow]"),
        b_typed=pd.array(list(map(typed_id, ids[1])), dtype="string[pyarrow]"),
        a_mark=pd.array([marks.get(key, "") for key in keys[0]], dtype="string[pyarrow]"),
        b_mark=pd.array([marks.get(key, "") for key in keys[1]], dtype="string[pyarrow]"),
    )


def _typed_id(text: str) -> str:
    return without_iri_base(str(text).strip()).casefold()


def list_leads(table: pd.DataFrame, verdicts: Mapping[Pair, Verdict], filters: Filters) -> Listing:
    """One row for each pair, as a verdict is on the pair: its best lead among those that match.

    A guess stands for its pairs. They are listed if they have a verdict, or if they match and it does not.
    """
    table, listed = _as_judged(table, {} if filters.verdict == "none" else verdicts)
    matching, words = fitting(table, filters), _verdict_words(table, verdicts)
    is_guess = table["fellows"].notna().to_numpy()
    standing_in = table["pair"][is_guess & (matching | words.isin(["confirmed", "rejected"]).to_numpy())]
    listed &= ~(table["within"].isin(set(standing_in)) & words.isna()).to_numpy()
    if filters.verdict != "all":
        listed &= (words.fillna("none") == filters.verdict).to_numpy()
    rows = np.flatnonzero(listed & matching)
    rows = rows[~table["pair"].iloc[rows].duplicated().to_numpy()]
    if filters.person:
        return Listing(table, rows, None)
    people, _ = pd.factorize(pd.concat([table["a_key"].iloc[rows], table["b_key"].iloc[rows]]))
    return Listing(table, rows, people.reshape(2, -1))


def _verdict_of(lead: Mapping[Any, Any], verdicts: Mapping[Pair, Verdict]) -> Verdict | None:
    # A guess that proposes no membership has the kind of its ties, and its verdict is theirs.
    fellows = lead["fellows"] if lead["kind"] == lead["tie_kind"] else ()
    own = verdicts.get(frozenset((lead["a_key"], lead["b_key"])))
    return own or shared_verdict(lead["a_key"], fellows, verdicts)


def _verdict_words(table: pd.DataFrame, verdicts: Mapping[Pair, Verdict]) -> pd.Series:
    words: dict[str, str] = {pair_name(pair): each.verdict for pair, each in verdicts.items()}
    guesses = table[
        table["fellows"].notna() & table["a_key"].isin({key for pair in verdicts for key in pair})
    ]
    for lead in guesses.to_dict("records"):
        if verdict := _verdict_of(lead, verdicts):
            words[lead["pair"]] = verdict.verdict
    return table["pair"].map(words).astype(object)


def fitting(table: pd.DataFrame, filters: Filters) -> np.ndarray:
    tests = [_found_by(table, filters.search)] if filters.search.strip() else []
    if filters.kind:
        tests.append((table["kind"] == filters.kind) | (table["tie_kind"] == filters.kind))
    if filters.person:
        tests.append((table["a_key"] == filters.person) | (table["b_key"] == filters.person))
    if filters.score:
        # Scores are shown to two places, and one shown as 0.50 is expected among those of at least 0.5.
        tests.append(table["score"].astype(float).round(2) >= filters.score)
    if filters.new:
        tests.append(table["new"])
    return np.all([np.ones(len(table), bool), *(test.to_numpy(bool) for test in tests)], axis=0)


def _found_by(table: pd.DataFrame, search: str) -> pd.Series:
    """An id counts only when it is typed whole: it is seldom shown, so a hit inside it would be a riddle."""

    def has_id(text: str) -> pd.Series:
        return (table["a_typed"] == _typed_id(text)) | (table["b_typed"] == _typed_id(text))

    def fits(part: str) -> pd.Series:
        words = typed_words(without_iri_base(part))
        return has_id(part) | reduce(and_, (table["words"].str.contains(word, regex=False) for word in words))

    # A dash or a bracket between two names is no word to look for.
    parts = [part for part in search.split() if any(map(str.isalnum, part))] or search.split()
    return has_id(search) | reduce(and_, map(fits, parts))


def _as_judged(table: pd.DataFrame, verdicts: Mapping[Pair, Verdict]) -> tuple[pd.DataFrame, np.ndarray]:
    """The table with a row for each verdict whose lead is gone, and which rows to list.

    A pair with a verdict is listed as the kind that was judged, and as no other.
    """
    kinds = {pair_name(pair): each.kind for pair, each in verdicts.items()}
    judged = table[table["pair"].isin(list(kinds))]
    same_kind = judged["kind"].to_numpy(object) == judged["pair"].map(kinds).to_numpy(object)
    current = set(judged["pair"][same_kind])
    if former := [each for pair, each in verdicts.items() if pair_name(pair) not in current]:
        leads = pd.DataFrame(map(msgspec.structs.asdict, reversed(former)))
        leads = leads.assign(
            a_id="", b_id="", score=leads["score"].astype(float), job="", new=False, same_person=False
        )
        table = pd.concat([table, as_table(leads)], ignore_index=True)
    return table, ~table.index.isin(judged.index[~same_kind])


def pair_name(keys: Pair | tuple[str, str]) -> str:
    return "\0".join(sorted(keys))
