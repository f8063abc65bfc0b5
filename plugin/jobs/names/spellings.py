"""Whether two names are likely spellings of one person.

The rules are narrow on purpose: relatives share a surname, and running ids differ by one character.
"""

import re
from collections.abc import Iterator, Sequence
from functools import lru_cache
from typing import NamedTuple

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc
from rapidfuzz import fuzz, process
from rapidfuzz.distance import OSA

from tiefinder.phrases import APOSTROPHES, folded

_ASIDE = r"""\([^)]*\)|\[[^]]*\]|["“][^"”]*["”]|\s(alias|a\.?k\.?a\.?|@)\s.*|^(dr|prof|mr)\.?\s"""
_SEPARATORS = r"[^\pL\pN\pM]+"
# What tells namesakes apart, wherever it stands.
_GENERATIONS = ("jr", "sr", "jnr", "snr", "junior", "senior", "elder", "younger", "ii", "iii", "iv")
_MARKS = re.compile(rf"\d+|\b(?:{'|'.join(_GENERATIONS)})\b")
_SOUNDS = (("ph", "f"), ("y", "i"), ("ck", "k"))
_UNSOUNDED = re.compile(r"(?<=[aeo])h(?![aeiou])|(.)(?=\1)")
_VOWELS = frozenset("aeiouаеиоуя")
# Out of 100. No pair that the rules accept is far below it, and it spares them nearly all the others.
_FAINT_LIKENESS = 65
_MOST_WORDS = 12


class Spelling(NamedTuple):
    # In lower case, without accents or punctuation. `core` also lacks asides: brackets, aliases and titles.
    whole: str
    core: str

    @property
    def marks(self) -> list[str]:
        return _MARKS.findall(self.whole)


def likely_same_person(first: Sequence[str], second: Sequence[str]) -> np.ndarray:
    """One answer for each pair of names."""
    codes, names = pd.factorize(np.array([*first, *second], dtype=object))
    spellings, pairs = read_spellings(names.tolist()), codes.reshape(2, -1)
    return np.array([reason is not None for reason in likenesses(spellings, *pairs)], dtype=bool)


def likely_corrected(first: Sequence[str], second: Sequence[str]) -> np.ndarray:
    """Looser, for two names that one source gave to one id: each word mended, spelt out or added."""
    pairs = zip(read_spellings(first), read_spellings(second), strict=True)
    return likely_same_person(first, second) | np.array([_corrected(*pair) for pair in pairs], dtype=bool)


def read_spellings(names: Sequence[str]) -> list[Spelling]:
    text = pa.array(list(map(folded, names)), pa.large_string())
    text = pc.replace_substring_regex(text, f"[{APOSTROPHES}]", "")
    whole, core = (
        pc.utf8_trim_whitespace(pc.replace_substring_regex(each, _SEPARATORS, " ")).to_pylist()
        for each in (text, pc.replace_substring_regex(text, _ASIDE, " "))
    )
    return [Spelling(full, short or full) for full, short in zip(whole, core, strict=True)]


def likenesses(spellings: Sequence[Spelling], first: np.ndarray, second: np.ndarray) -> list[str | None]:
    """For each pair of places in `spellings`, how the two differ if they are likely one person's."""
    cores = np.array([each.core for each in spellings], dtype=object)
    digits = pc.replace_substring_regex(pa.array(cores, pa.large_string()), r"\D+", "")
    numbers = digits.dictionary_encode().indices.to_numpy()
    places = np.flatnonzero(numbers[first] == numbers[second])
    a, b = cores[first[places]], cores[second[places]]
    scores = [process.cpdist(a, b, scorer=scorer) for scorer in (fuzz.ratio, fuzz.token_sort_ratio)]
    reasons: list[str | None] = [None] * len(first)
    for at in places[np.maximum(*scores) >= _FAINT_LIKENESS].tolist():
        reasons[at] = _likeness(spellings[first[at]], spellings[second[at]])
    return reasons


@lru_cache(maxsize=1 << 16)
def sounded(word: str) -> str:
    """The same for Jon and John, Sara and Sarah, or Mohamed and Mohammed."""
    if len(word) < 4:
        return word
    for letters, sound in _SOUNDS:
        word = word.replace(letters, sound)
    return _UNSOUNDED.sub("", word)


def without_initials(words: list[str]) -> list[str]:
    return [word for at, word in enumerate(words) if len(word) > 1 or at in (0, len(words) - 1)]


def _likeness(a: Spelling, b: Spelling) -> str | None:
    if a.marks != b.marks or not any(map(str.isalpha, a.core)):
        return None
    if a.whole.replace(" ", "") == b.whole.replace(" ", ""):
        return "only case, accents, spacing or punctuation differ"
    if a.whole.split() in _turns(b.whole.split()):
        return "the same words in another order"
    # Two different asides are there to tell two people apart.
    if a.whole != a.core and b.whole != b.core and _aside(a) != _aside(b):
        return None
    one, other = a.core.split(), b.core.split()
    if one in _turns(other) or "".join(one) == "".join(other):
        return "one adds an alias, title or remark"
    if a.marks and any(map(str.isdigit, a.core)):
        return None
    if without_initials(one) == other or without_initials(other) == one:
        return "one adds a middle initial"
    return "a small difference in spelling" if _respelled(one, other) else None


def _corrected(a: Spelling, b: Spelling) -> bool:
    fewer, more = sorted((a.core.split(), b.core.split()), key=len)
    for word in fewer[:_MOST_WORDS]:
        if (partner := next((other for other in more if _is_mended(word, other)), None)) is None:
            return False
        more.remove(partner)
    # Jun and Sen are names too, but not when they are all that was added.
    added = "".join(b.core.split()).removeprefix("".join(a.core.split()))
    dropped = "".join(a.core.split()).removeprefix("".join(b.core.split()))
    return a.marks == b.marks and bool(fewer) and {added, dropped}.isdisjoint((*_GENERATIONS, "jun", "sen"))


def _is_mended(a: str, b: str) -> bool:
    short, long = sorted((a, b), key=len)
    slips = 0 if len(short) < 3 else 1 if len(long) < 6 else 2
    return long.startswith(short) or OSA.distance(a, b) <= slips or sounded(a) == sounded(b)


def _aside(spelling: Spelling) -> set[str]:
    return set(spelling.whole.split()) - {*spelling.core.split(), "alias", "aka"}


def _respelled(one: list[str], other: list[str]) -> bool:
    if len(one) != len(other) or (len(one) == 1 and max(len(one[0]), len(other[0])) < 8):
        return False
    first = list(map(sounded, one))
    for second in _turns(list(map(sounded, other))):
        odd = [pair for pair in zip(first, second, strict=True) if pair[0] != pair[1]]
        if not odd or (len(odd) == 1 and _is_slip(*odd[0], alone=len(one) == 1)):
            return True
    return False


def _turns(words: list[str]) -> Iterator[list[str]]:
    """With the surname moved to the other end. Swapped given names or surnames are another person's."""
    return (words[cut:] + words[:cut] for cut in range(min(len(words), _MOST_WORDS)))


def _is_slip(a: str, b: str, alone: bool) -> bool:
    """One edit that is unlikely to make another name, as Mario and Maria or Jason and Mason are."""
    if OSA.distance(a, b) != 1 or a[0] != b[0]:
        return False
    if a[-1] != b[-1] and (alone or _VOWELS & {a[-1], b[-1]}):
        return False
    if sorted(a) == sorted(b):
        return len(a) >= 4
    replaced = {letter for x, y in zip(a, b, strict=False) if x != y for letter in (x, y)}
    return max(len(a), len(b)) >= (6 if len(a) != len(b) or replaced <= _VOWELS else 7)
