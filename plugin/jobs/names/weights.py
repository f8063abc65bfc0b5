"""Turning how two names differ into bits of evidence: log2 of a likelihood ratio."""

import numpy as np
import pandas as pd

from tiefinder.jobs.names.alignment import Paired
from tiefinder.jobs.names.findings import Found, has
from tiefinder.jobs.names.table import NameTable
from tiefinder.model.sparse.ranges import members

# A few records say little about what is rare, so they count as if they stood among this many more.
_UNSEEN = 2000
# How many of those bear a well-known given name, and a word such as Holdings or van.
_KNOWN, _GENERIC = 8, 300
# Up to about this many records of one name are as likely one person's as namesakes'.
_DUPLICATES = 10
_INITIAL_BITS = 3.5
# A slip is unlikely to give just this word, so it must be rare to be taken for one.
_SLIP_BITS = 2.5
# Names run in families and regions, so words after the rarest tell less than their rarity says.
_FURTHER_WORDS = 0.9
# Relatives share words, so where others conflict those count for this share.
_BESIDE_CONFLICT = 0.7
# A register lets no two companies have one name, so the whole of it says more than its words do.
_REGISTERED_BITS = 4.5
_CONFLICTS = Found.GIVEN_DIFFERS | Found.SURNAME_DIFFERS | Found.MIDDLE_DIFFERS
_COSTS = {
    Found.JOINED: 0.5,
    Found.TURNED: 1.0,
    Found.SHUFFLED: 4.0,
    Found.PARTICLE: 0.5,
    Found.MIDDLE_INITIAL: 1.0,
    Found.MIDDLE_NAME: 1.5,
    Found.DROPPED: 2.5,
    Found.ONE_WORD: 1.0,
    Found.GIVEN_DIFFERS: 4.5,
    Found.SURNAME_DIFFERS: 5.0,
    Found.MIDDLE_DIFFERS: 8.0,
    Found.WIFE: 1.0,
    Found.ONE_MARK: 6.0,
    Found.ASIDES_DIFFER: 1.0,
    Found.FORMS_DIFFER: 4.0,
}
# However rare the words, these leave no more bits than this.
_AT_MOST = {
    _CONFLICTS: 6.0,
    Found.RIVAL: 1.0,
    Found.ONE_MARK: 9.0,
    Found.REMARKS_DIFFER: 2.0,
    Found.SEXES_DIFFER: -3.0,
    Found.MARKS_DIFFER: -5.0,
    Found.DIFFERENT: -6.0,
}


class Weights:
    def __init__(self, table: NameTable, generic: np.ndarray, entity: np.ndarray, row: np.ndarray) -> None:
        """`entity` and `row` say who bears which name, in order of entity."""
        self._table, words = table, table.vocabulary
        among = len(np.unique(entity)) + _UNSEEN
        bearer, token = members(table.tokens, row)
        word = table.word[token]
        spelt = _bearers(entity[bearer], word, len(words))
        heard = _bearers(entity[bearer], words.sound[word], len(words))[words.sound]
        expected = _KNOWN * words.known + _GENERIC * generic
        self._as_spelt, self._as_heard = (
            np.log2(among / (np.maximum(n, 2) + expected)).clip(0) for n in (spelt, heard)
        )
        if words.of_people:
            self._as_heard[words.is_initial] = _INITIAL_BITS
        # John and Smith may go together far more often than each one's rarity says.
        whole = np.zeros(len(table), dtype=np.uint64)
        np.add.at(
            whole,
            table.row[table.significant],
            pd.util.hash_array(words.sound)[table.word[table.significant]],
        )
        name = pd.factorize(whole)[0]
        others = np.maximum(_bearers(entity, name[row], len(table))[name] - 2, 0.1)
        # A name that is plainly common here is judged among these records alone.
        namesakes = (others / (others + _DUPLICATES)) ** 2
        self._whole = np.log2((among - _UNSEEN * namesakes) / (others * namesakes))
        self._whole[whole == 0] = np.inf

    def bits(self, a: np.ndarray, b: np.ndarray, paired: Paired, found: np.ndarray) -> np.ndarray:
        """For pairs of rows, as they were aligned."""
        table = self._table
        paired = paired.take(~has(paired.found, Found.RIVAL))
        x, y = table.word[paired.one], table.word[paired.other]
        earned = np.minimum(self._as_heard[x], self._as_heard[y])
        unlikely = np.maximum(self._as_spelt[x], self._as_spelt[y]) - _SLIP_BITS
        mistyped = has(paired.found, Found.SLIP | Found.LOOSE | Found.SHORTENED) & (paired.cost > 2)
        earned = np.where(mistyped, np.minimum(earned, unlikely), earned)
        earned = np.where(table.is_minor[paired.one] | table.is_minor[paired.other], 0.5, earned)
        rarest = np.zeros(len(a))
        np.maximum.at(rarest, paired.pair, earned)
        bits = rarest + _FURTHER_WORDS * (np.bincount(paired.pair, earned, len(a)) - rarest)
        if not table.vocabulary.of_people:
            bits += _REGISTERED_BITS * ~has(
                found, _CONFLICTS | Found.DROPPED | Found.MIDDLE_NAME | Found.LOOSE
            )
        bits = np.minimum(bits, np.minimum(self._whole[a], self._whole[b]))
        bits -= np.bincount(paired.pair, paired.cost, len(a))
        bits[has(found, _CONFLICTS)] *= _BESIDE_CONFLICT
        for finding, cost in _COSTS.items():
            bits -= cost * has(found, finding)
        for finding, most in _AT_MOST.items():
            np.minimum(bits, most, out=bits, where=has(found, finding))
        return np.where(has(found, Found.MISSING), 0, bits.clip(_AT_MOST[Found.DIFFERENT]))


def _bearers(entity: np.ndarray, item: np.ndarray, items: int) -> np.ndarray:
    """How many entities have each item, in any of their names."""
    return np.bincount(pd.unique(entity.astype(np.int64) * items + item) % max(items, 1), minlength=items)
