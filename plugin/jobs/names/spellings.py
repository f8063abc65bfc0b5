"""Whether two names alone are enough to take two records for one person.

Narrow on purpose: relatives share a surname, and running ids differ by one character.
"""

import re
from collections.abc import Sequence

import numpy as np
import pandas as pd

from tiefinder.jobs.names.alignment import Aligner
from tiefinder.jobs.names.findings import Found, has
from tiefinder.jobs.names.table import NameTable

_HARMLESS = (
    Found.RESPELT
    | Found.SLIP
    | Found.SCRIPT
    | Found.JOINED
    | Found.TURNED
    | Found.MIDDLE_INITIAL
    | Found.ONE_WORD
    | Found.ASIDE
)
_NO_CORRECTION = (
    Found.UNPAIRED
    | Found.UNLIKE
    | Found.MISSING
    | Found.ONE_MARK
    | Found.ONE_ORDINAL
    | Found.MARKS_DIFFER
    | Found.SEXES_DIFFER
)
# A lone word that is shorter is too easily another name.
_LONG_WORD = 8
_BATCH = 100_000


def likely_same_person(first: Sequence[str], second: Sequence[str]) -> np.ndarray:
    """One answer for each pair of names: whether they are the same, or spellings of one."""
    return _compared(first, second)[0]


def likely_corrected(first: Sequence[str], second: Sequence[str]) -> np.ndarray:
    """Looser, for two names that one source gave to one id: each word mended, spelt out or added."""
    same, found = _compared(first, second)
    mended = ~has(found, _NO_CORRECTION)
    for at in np.flatnonzero(mended & ~same).tolist():
        mended[at] = not _adds_generation(first[at], second[at])
    return np.asarray(same | mended)


def _compared(first: Sequence[str], second: Sequence[str]) -> tuple[np.ndarray, np.ndarray]:
    codes, names = pd.factorize(np.array([*first, *second], dtype=object))
    table = NameTable(names, of_people=True)
    a, b = table.rows[codes].reshape(2, -1)
    aligner, words = Aligner(table), table.vocabulary
    found, slips = np.zeros((2, len(a)), dtype=np.int64)
    for start in range(0, len(a), _BATCH):
        part = slice(start, start + _BATCH)
        paired, found[part] = aligner.align(a[part], b[part])
        np.add.at(slips[part], paired.pair, has(paired.found, Found.SLIP))
    lone = has(found, Found.ONE_WORD) & (table.among(words.length >= _LONG_WORD)[[a, b]] == 0).all(axis=0)
    doubtful = has(found, Found.RESPELT | Found.SLIP) & (lone | (table.numbers[a] > 0))
    # Equal numbers are no names.
    lettered = table.among(np.array([any(map(str.isalpha, word)) for word in words.latin], dtype=bool))[a] > 0
    return ~has(found, ~_HARMLESS) & (slips <= 1) & ~doubtful & lettered, found


def _adds_generation(a: str, b: str) -> bool:
    """Jun and Sen are names too, but not when they are all that was added."""
    short, long = sorted((re.sub(r"[\W_]", "", name.lower()) for name in (a, b)), key=len)
    return long.removeprefix(short) in ("jun", "sen", "jr", "sr")
