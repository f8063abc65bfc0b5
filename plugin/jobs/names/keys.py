"""Blocking keys: numbers that two names share if they may be one person's."""

from collections.abc import Iterator

import numpy as np
import pandas as pd

from tiefinder.jobs.names.table import NameTable
from tiefinder.model.sparse.ranges import leading, members, starts

# Rows, and a key for each.
Keys = tuple[np.ndarray, np.ndarray]
# A word is paired with this many that follow it.
_REACH = 3
_PIECE = 3


def word_keys(table: NameTable) -> Iterator[Keys]:
    chosen = table.significant | table.is_run
    yield table.row[chosen], _folded(table)[table.word[chosen]]


def name_keys(table: NameTable) -> Iterator[Keys]:
    """Two words make a key by their sum, so that their order does not matter."""
    words, folded = table.vocabulary, _folded(table)
    row, word = table.row[table.significant], table.word[table.significant]
    for gap in range(1, _REACH + 1):
        at = np.flatnonzero(row[gap:] == row[:-gap])
        yield row[at], folded[word[at]] + folded[word[at + gap]]

    # A word alone is a key only where it is all that some name has.
    alone = np.bincount(row, minlength=len(table)) == 1
    for rows, keys in word_keys(table):
        wanted = np.isin(keys, folded[word[alone[row]]])
        yield rows[wanted], keys[wanted]

    runs = np.flatnonzero(table.is_run)
    at, token = members(table.tokens, table.row[runs])
    beside = table.significant[token] & (table.span[token] & table.span[runs[at]] == 0)
    yield table.row[token[beside]], folded[table.word[token[beside]]] + folded[table.word[runs[at[beside]]]]

    named = ~table.is_minor & ~table.is_run
    row, word = table.row[named], table.word[named]
    opens = leading(row)
    closes = np.roll(opens, -1)
    row, first, last = row[opens & ~closes], word[opens & ~closes], word[closes & ~opens]
    skeletons, initials = _hashed(words.skeletons + "-"), pd.util.hash_array(words.first).view(np.int64)
    yield row, skeletons[first] + skeletons[last]
    # For slips in both words, or in a first letter.
    for pieces in (
        [f"{word[:_PIECE]}>" for word in words.sounds],
        [f"<{word[-_PIECE:]}" for word in words.sounds],
    ):
        piece = _hashed(np.array(pieces, dtype=object))
        yield row, piece[first] + piece[last]
    forms = [sorted(words.full_forms.get(at, ())) for at in range(len(words))]
    form_keys = _hashed(np.array([f"{form}=" for each in forms for form in each], dtype=object))
    form_starts = starts(np.array([len(each) for each in forms], dtype=np.int64))
    for one, other in ((first, last), (last, first)):
        # An initial stands in for a word that is misspelt, too.
        whole = ~words.is_initial[other]
        yield row[whole], initials[one[whole]] + folded[other[whole]]
    at, form = members(form_starts, first)
    yield row[at], form_keys[form] + folded[last[at]]


def _folded(table: NameTable) -> np.ndarray:
    """Each word by its sound, or by its consonants if some name gives only those."""
    words = table.vocabulary
    unvowelled = np.isin(words.skeleton, words.skeleton[words.abjad])
    return _hashed(np.where(unvowelled, words.skeletons, words.sounds))


def _hashed(texts: np.ndarray) -> np.ndarray:
    return pd.util.hash_array(texts, categorize=False).view(np.int64)
