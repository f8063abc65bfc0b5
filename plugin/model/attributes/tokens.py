"""Turning the values of one property into tokens: categories, keywords, bins and flags.

Each function returns a values-by-tokens matrix of counts, and what to write after the property's name.
"""

import math
import re
import unicodedata
from collections.abc import Callable, Iterable, Sequence
from datetime import date

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from scipy.sparse import csr_array, hstack

from tiefinder.model.sparse.matrices import counts

Tokens = tuple[csr_array, list[str]]

# What comes between a property's name and a keyword.
MENTIONS = " mentions "
BINS = 10
LONGEST_CATEGORY = 60
_TRUE = frozenset({"true", "yes"})
BLANK = frozenset({"", "-", "--", "?", "n/a", "na", "nan", "null", "unknown"})
NOTHING = BLANK | {"false", "no", "none"}
_STOP_WORDS = """
    about after also and any are been before being between both but can could did does during each for from
    had has have how into its may more most not now off once one only other our out over own said same since
    some such than that the their them then there these they this those through under until very was were
    what when where which while who whom whose why will with would you your
"""
_STOP = frozenset(_STOP_WORDS.split())
# Not \w, which would cut words at the vowel signs of Indic scripts.
_WORD = re.compile(r"[^\s!-/:-@\[-`{-\xbf\u060c\u0964\u2000-\u206f\u3000-\u303f]{3,}")


def text_tokens(texts: Sequence[str]) -> Tokens:
    """Short texts are categories. Long ones give keywords, as do all where most are long."""
    column = pa.array(texts, pa.large_string())
    long = pc.utf8_length(column).to_numpy() > LONGEST_CATEGORY
    long |= long.mean() > 0.5
    chunks = pc.utf8_split_whitespace(column.filter(long))
    owners = np.flatnonzero(long)[pc.list_parent_indices(chunks).to_numpy()]
    keywords, words = _tally(owners, chunks.flatten(), len(texts), _keywords)
    categories, labels = _tally(np.flatnonzero(~long), column.filter(~long), len(texts), _category)
    return hstack([keywords, categories], format="csr"), words + labels


def number_tokens(numbers: Sequence[float], are_codes: bool) -> Tokens:
    """A property of only 0 and 1 is a flag. Codes are categories, and quantities are binned."""
    values = np.array(numbers)
    if np.isin(values, (0, 1)).all():
        return csr_array(values.astype(np.float32)[:, None]), [""]
    return _binned(values, math.inf if are_codes else BINS, _spell_number)


def date_tokens(dates: Sequence[date]) -> Tokens:
    days = np.array([day.toordinal() for day in dates])
    return _binned(days, BINS, lambda day: date.fromordinal(int(day)).isoformat())


def _binned(values: np.ndarray, most: float, spell: Callable[[float], str]) -> Tokens:
    """At most `most` bins of about equal size, each named by its least and greatest value."""
    distinct, which, times = np.unique(values, return_inverse=True, return_counts=True)
    bins = np.arange(len(distinct))
    if len(distinct) > most:
        # Few values get few bins, or each would hold one person and be dropped.
        wanted = min(most, math.isqrt(len(values)))
        bins = (np.cumsum(times) - times) * wanted // len(values)
    _, first, bins = np.unique(bins, return_index=True, return_inverse=True)
    ends = zip(
        distinct[first].tolist(), distinct[np.append(first[1:], len(distinct)) - 1].tolist(), strict=True
    )
    labels = [f": {spell(low)}" if low == high else f": {spell(low)} to {spell(high)}" for low, high in ends]
    return counts(np.arange(len(values)), bins[which], (len(values), len(labels))), labels


def _spell_number(number: float) -> str:
    return str(int(number)) if number == int(number) else f"{number:.6g}"


def _tally(owners: np.ndarray, texts: pa.Array, size: int, read: Callable[[str], Iterable[str]]) -> Tokens:
    """Count the tokens of each owner's texts, calling `read` only once for each distinct text."""
    encoded = texts.dictionary_encode()
    columns: dict[str, int] = {}
    found = [
        (row, columns.setdefault(label, len(columns)))
        for row, text in enumerate(encoded.dictionary.to_pylist())
        for label in read(text)
    ]
    rows, labels = np.array(found, dtype=np.int64).reshape(-1, 2).T
    distinct = len(encoded.dictionary)
    held = counts(owners, encoded.indices.to_numpy(), (size, distinct))
    return held @ counts(rows, labels, (distinct, len(columns))), list(columns)


def _folded(text: str) -> str:
    return " ".join(unicodedata.normalize("NFKC", text).casefold().split())


def _category(text: str) -> list[str]:
    value = _folded(text)
    if value in NOTHING:
        return []
    return [""] if value in _TRUE else [f": {value}"]


def _keywords(chunk: str) -> list[str]:
    return [MENTIONS + word for word in _WORD.findall(_folded(chunk)) if word not in _STOP]
