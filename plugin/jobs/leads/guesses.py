"""One guess is one lead: the pairs that rest on one missing membership, as one row with one verdict."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping
from typing import Any

from tiefinder.deferred import np
from tiefinder.graph.publish.guess import guess_numbers, unpacked
from tiefinder.graph.publish.lead_table import Leads, put, rows_of, where
from tiefinder.graph.results.verdicts import Pair, Verdict
from tiefinder.graph.schema.layout import Layout

NAMES_SHOWN = 4


def fold_guesses(layout: Layout, leads: Leads, limit: int | None = None, least: int = 2) -> Leads:
    """Of leads given best first, each guess once: its person, its group, and its pairs under `ties`.

    A guess with fewer than `least` pairs here is left as pairs, which have no `ties`.
    """
    numbers = guess_numbers(leads, "job", "verdict")
    kept = np.flatnonzero(once_each(numbers))[:limit]
    folded = where(leads, np.isin(np.arange(len(leads)), kept)).assign(ties=np.full(len(kept), None))
    wanted = (
        (numbers >= 0) & np.isin(numbers, numbers[kept]) & (np.bincount(numbers + 1)[numbers + 1] >= least)
    )
    pairs = defaultdict(list)
    for number, lead in zip(numbers[wanted], rows_of(where(leads, wanted)), strict=True):
        pairs[number].append(lead)
    places = np.flatnonzero(np.isin(numbers[kept], list(pairs)))
    rows = [_as_one(layout, pairs[number]) for number in numbers[kept][places]]
    for name in rows[0] if rows else ():
        put(folded, name, places, [row[name] for row in rows])
    return folded


def once_each(guesses: np.ndarray) -> np.ndarray:
    """Which leads to keep, given the (m,) numbers of their guesses or -1, best first.

    A guess is ranked and scored as its middle pair, since its best would flatter it.
    """
    _, sizes = np.unique(guesses, return_counts=True)
    kept = guesses < 0
    kept[np.argsort(guesses, kind="stable")[np.cumsum(sizes) - sizes + sizes // 2]] = True
    return kept


def typical_of(pairs: list[dict[Any, Any]]) -> dict[Any, Any]:
    """The pair whose score and rank a guess has."""
    return pairs[len(pairs) // 2]


def shared_verdict(person: str, others: Iterable[str], verdicts: Mapping[Pair, Verdict]) -> Verdict | None:
    """Where no membership is proposed, a verdict goes to the pairs. Once all have one, that of the most."""
    found = [verdicts.get(frozenset((person, other))) for other in others]
    moments = Counter(each and each.at for each in found)
    return None if None in moments else max(found, key=lambda each: moments[each and each.at], default=None)


def _as_one(layout: Layout, pairs: list[dict[Any, Any]]) -> dict[str, Any]:
    typical = typical_of(pairs)
    guess = unpacked(typical["guess_key"])
    person = {f"a_{part}": typical[f"{'ba'[guess.is_first]}_{part}"] for part in ("key", "id", "name")}
    ties = [
        {part: each[f"{'ab'[unpacked(each['guess_key']).is_first]}_{part}"] for part in ("key", "id", "name")}
        | {name: each[name] for name in ("kind", "score", "rank", "why")}
        for each in pairs
    ]
    names = [tie["name"] for tie in ties]
    if len(names) > NAMES_SHOWN + 1:
        names[NAMES_SHOWN:] = [f"{len(ties) - NAMES_SHOWN:,} more"]
    fellows = " and ".join(filter(None, (", ".join(names[:-1]), names[-1])))
    why = (
        f"If so, {len(ties):,} ties would follow, with {fellows}."
        if guess.is_proposed
        else f"These are {len(ties):,} possible ties on like evidence, with {fellows}. "
        f"Nothing here says that {person['a_name']} had any part in {guess.group_name}."
    )
    return person | {
        "b_key": guess.group_key,
        "b_id": layout.id_in(guess.group_key),
        "b_name": guess.counterpart,
        "kind": guess.relation if guess.is_proposed else typical["kind"],
        "why": f"{why} As to {typical_of(ties)['name']}: {typical['why']}",
        "same_person": False,
        "guess_key": None,
        "ties": ties,
    }
