"""Pairing off the words of two names, and finding how the names differ."""

from typing import NamedTuple

import numpy as np
import pandas as pd

from tiefinder.jobs.names.findings import Found, has
from tiefinder.jobs.names.table import NameTable
from tiefinder.model.sparse.ranges import crossed, leading


class Paired(NamedTuple):
    """One entry for each two tokens that were paired."""

    # Which pair of rows they are from.
    pair: np.ndarray
    one: np.ndarray
    other: np.ndarray
    cost: np.ndarray
    found: np.ndarray

    def take(self, chosen: np.ndarray) -> "Paired":
        return Paired(*(column[chosen] for column in self))


class Aligner:
    def __init__(self, table: NameTable) -> None:
        self._table, words = table, table.vocabulary
        # A mask of the vocabulary.
        self.generic = words.within("organizations", "generic") & (not words.of_people)
        self._in_syllables = table.among(words.syllable) > 0
        self._generic_places = table.among(self.generic)

    def align(self, a: np.ndarray, b: np.ndarray) -> tuple[Paired, np.ndarray]:
        """For pairs of rows: their paired tokens, in order, and each pair's `Found`."""
        paired = self._best(self._alike(a, b), len(a))
        found = np.zeros(len(a), dtype=np.int64)
        np.bitwise_or.at(found, paired.pair, paired.found)
        for finding, where in (self._of_words(a, b, paired) | self._of_notes(a, b)).items():
            found[where] |= finding.value
        return paired, found

    def _alike(self, a: np.ndarray, b: np.ndarray) -> Paired:
        table, words = self._table, self._table.vocabulary
        pair, one, other = crossed(table.tokens, a, b)
        kept = np.flatnonzero(words.may_pair(table.word[one], table.word[other]))
        pair, one, other = pair[kept], one[kept], other[kept]
        x, y = table.word[one], table.word[other]
        cost, found = np.zeros(len(pair)), np.zeros(len(pair), dtype=np.int64)
        differ = np.flatnonzero(x != y)
        codes, distinct = pd.factorize(x[differ].astype(np.int64) * len(words) + y[differ])
        cost[differ], found[differ] = (
            each[codes] for each in words.likeness(*np.divmod(distinct, len(words)))
        )
        runs = table.is_run[one].astype(np.int8) + table.is_run[other]
        found[runs > 0] |= Found.JOINED.value
        # A run stands only for the one word that spells it, or it would swallow a word that differs.
        fits = (runs == 0) | ((runs == 1) & (words.sound[x] == words.sound[y]))
        return Paired(pair, one, other, cost, found).take(np.flatnonzero(fits & np.isfinite(cost)))

    def _best(self, alike: Paired, count: int) -> Paired:
        """The likest first, each word once. Of equals, those that stand at the same place."""
        span = self._table.span
        x, y = span[alike.one], span[alike.other]
        rank = alike.cost + 8 * has(alike.found, Found.RIVAL) + 4 * has(alike.found, Found.INITIAL)
        rank += 0.01 * np.abs(np.log2(x / y)) - 3 * has(alike.found, Found.JOINED)
        waiting = np.argsort(alike.pair * 32.0 + rank, kind="stable")
        used_a, used_b = np.zeros((2, count), dtype=np.int32)
        taken = np.zeros(len(rank), dtype=bool)
        while len(waiting):
            best = waiting[leading(alike.pair[waiting])]
            taken[best] = True
            used_a[alike.pair[best]] |= x[best]
            used_b[alike.pair[best]] |= y[best]
            pair = alike.pair[waiting]
            waiting = waiting[(used_a[pair] & x[waiting]) | (used_b[pair] & y[waiting]) == 0]
        chosen = np.flatnonzero(taken)
        return alike.take(
            chosen[np.argsort((alike.pair[chosen].astype(np.int64) << 16) | x[chosen], kind="stable")]
        )

    def _of_words(self, a: np.ndarray, b: np.ndarray, paired: Paired) -> dict[Found, np.ndarray]:
        """Arrays of two rows hold a set of places for each side."""
        table, rows = self._table, np.stack([a, b])
        spans = table.span[np.stack([paired.one, paired.other])]

        def places(chosen: np.ndarray) -> np.ndarray:
            return np.stack([np.bincount(paired.pair, span * chosen, len(a)) for span in spans]).astype(
                np.int32
            )

        agrees = ~has(paired.found, Found.RIVAL)
        major, agreed, touched = table.major[rows], places(agrees), places(np.ones_like(agrees))
        in_full = places(agrees & ~has(paired.found, Found.INITIAL)) & major & ~table.initials[rows]
        left, first = major & ~agreed, major & -major
        last = (1 << np.frexp(major)[1]) >> 1
        conflict, ends = left.all(axis=0), (left & (first | last)).any(axis=0)
        one_sided = left.any(axis=0) & ~conflict
        different = ~(in_full & ~self._generic_places[rows]).any(axis=0) & left.any(axis=0)
        different |= ~(agreed & major).any(axis=0)
        different |= conflict & self._in_syllables[rows].all(axis=0)
        if table.vocabulary.of_people:
            middle = (
                conflict & ~(left & (first | last)).all(axis=0) & (np.bitwise_count(in_full) > 1).all(axis=0)
            )
            given = conflict & ~middle & (in_full & last).any(axis=0)
            surname = conflict & ~middle & ~given & (in_full & first).any(axis=0)
        else:
            middle = conflict & ~(left & ~self._generic_places[rows]).any(axis=0)
            given = surname = np.zeros_like(conflict)
        is_loose = (paired.found == Found.LOOSE.value) & table.vocabulary.of_people
        is_loose[is_loose] = table.vocabulary.differ_in_a_letter(
            table.word[paired.one[is_loose]], table.word[paired.other[is_loose]]
        )
        loose = places(is_loose)
        is_name = (major > 0) & ~table.is_code[rows]
        spelt_out = (left & ~table.initials[rows]).any(axis=0)
        return {
            **_order(paired.pair[agrees], spans[1][agrees], len(a)),
            Found.PARTICLE: (((1 << table.size[rows]) - 1) & ~major & ~agreed).any(axis=0),
            Found.MIDDLE_INITIAL: one_sided & ~ends & ~spelt_out,
            Found.MIDDLE_NAME: one_sided & ~ends & spelt_out,
            Found.DROPPED: one_sided & ends,
            Found.ONE_WORD: (table.size[rows] == 1).all(axis=0) & is_name[0] & table.vocabulary.of_people,
            Found.UNPAIRED: (major & ~touched).all(axis=0),
            Found.GIVEN_ALIKE: (loose == first).all(axis=0) & (first < last).all(axis=0) & ~conflict,
            Found.GIVEN_DIFFERS: given,
            Found.SURNAME_DIFFERS: surname,
            Found.MIDDLE_DIFFERS: middle,
            Found.DIFFERENT: different | (conflict & ~middle & ~given & ~surname),
            Found.MISSING: ~is_name.all(axis=0) & ~(agreed & major).any(axis=0),
        }

    def _of_notes(self, a: np.ndarray, b: np.ndarray) -> dict[Found, np.ndarray]:
        differ, lone = {}, {}
        for field, notes in self._table.notes.items():
            x, y = notes[a], notes[b]
            lone[field] = (x == 0) != (y == 0)
            differ[field] = (x != y) & ~lone[field]
        women = self._table.is_woman
        return {
            Found.ASIDE: np.any(list(lone.values()), axis=0),
            Found.WIFE: women[a] != women[b],
            Found.ONE_MARK: lone["marks"],
            Found.ONE_ORDINAL: lone["ordinal"],
            Found.MARKS_DIFFER: differ["marks"] | differ["ordinal"],
            Found.REMARKS_DIFFER: differ["remark"],
            Found.ASIDES_DIFFER: differ["aside"] | differ["title"],
            Found.SEXES_DIFFER: differ["sex"],
            Found.FORMS_DIFFER: differ["form"],
        }


def _order(pair: np.ndarray, places: np.ndarray, count: int) -> dict[Found, np.ndarray]:
    """`places` are on the second side, in the order of the first."""
    opens = leading(pair)
    steps_back = np.bincount(pair, ~opens & (np.diff(places, prepend=0) < 0), count)
    wraps = np.zeros(count, dtype=bool)
    wraps[pair[opens]] = places[np.roll(opens, -1)] < places[opens]
    turned = (steps_back == 1) & wraps
    return {Found.TURNED: turned, Found.SHUFFLED: (steps_back > 0) & ~turned}
