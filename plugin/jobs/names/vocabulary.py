"""The distinct words of a set of names: how each sounds, and how alike two of them are."""

import re
from collections import defaultdict
from collections.abc import Sequence
from itertools import permutations
from unicodedata import normalize

import numpy as np
import pandas as pd
from anyascii import anyascii
from rapidfuzz import process
from rapidfuzz.distance import OSA, Hamming, Prefix

from tiefinder.jobs.names.findings import Found
from tiefinder.jobs.names.lists import full_forms, listed
from tiefinder.jobs.names.reading import CODE, SYLLABLES

# The ways in which languages write one sound.
_SOUNDS = {
    **{"shch": "sh", "tsch": "ch", "sch": "sh", "tch": "ch", "chr": "kr", "ch": "ch", "dzh": "j", "dj": "j"},
    **{"zh": "j", "ph": "f", "ck": "k", "kh": "h", "th": "t", "dh": "d", "gh": "g", "ce": "se", "ci": "si"},
    **{"c": "k", "q": "k", "x": "ks", "ou": "u", "oo": "u", "ee": "i", "y": "i"},
}
_SOUNDED = re.compile("|".join(_SOUNDS))
_UNSOUNDED = re.compile(r"(?<=[aeo])h(?![aeiou])|(.)(?=\1)|(?<=^m)a(?=k...)")
_NO_VOWELS = str.maketrans("g", "k", "aeiouw")
# Arabic and Hebrew leave most vowels out. Their letters that carry one have no Latin form.
_ABJAD, _CARRIERS = re.compile("[\u0590-\u06ff]"), str.maketrans("اعאעכ", "aaaaq")
_SYLLABLE = re.compile(f"[{SYLLABLES}]")
_NOT_LATIN = re.compile("[^a-z0-9]")
_FEMININE = re.compile(r"(\w{3,})o \1a|(\w{3,}) \2a|(\w+sk)i \3aia")


class Vocabulary:
    """Each array has one entry for each word."""

    def __init__(self, words: Sequence[str], of_people: bool) -> None:
        self.of_people = of_people
        self.written = np.array(words, dtype=object)
        self.latin = np.array([_latin(word) for word in words], dtype=object)
        self.is_code = np.array([word[0] == CODE for word in words], dtype=bool)
        self.is_number = np.array(
            [word[0].isdigit() and not word[-1].isalpha() for word in words], dtype=bool
        )
        self.foreign = self.written != self.latin
        self.abjad, self.syllable = np.zeros((2, len(words)), dtype=bool)
        for flags, script in ((self.abjad, _ABJAD), (self.syllable, _SYLLABLE)):
            flags[self.foreign] = [
                bool(script.match(normalize("NFC", word))) for word in self.written[self.foreign]
            ]
        self._exact = self.is_code | self.is_number
        heard = [
            (word, word) if exact else _heard(word)
            for word, exact in zip(self.latin, self._exact, strict=True)
        ]
        self.sounds, self.skeletons = np.array(heard, dtype=object).reshape(-1, 2).T
        self.sound, self.skeleton = pd.factorize(self.sounds)[0], pd.factorize(self.skeletons)[0]
        self.length = np.fromiter(map(len, self.latin), np.int16, len(words))
        self.is_initial = (self.length == 1) & ~self._exact & ~self.syllable
        self.first = np.array([ord(word[0]) for word in self.latin], dtype=np.int32)
        self._letters = np.array([sum({1 << (ord(c) & 31) for c in word}) for word in self.sounds], np.uint32)
        forms = full_forms(of_people)
        self.full_forms = {at: forms[word] for at, word in enumerate(self.latin) if word in forms}
        self.known = np.zeros(len(words), dtype=bool)
        self.known[list(self.full_forms)] = True
        self._unlike = self.within("people", "unlike")
        self._nicknames = self._related()

    def __len__(self) -> int:
        return len(self.latin)

    def within(self, section: str, name: str) -> np.ndarray:
        """A mask of the words that are in this list."""
        words = listed(section, name)
        return np.array([word in words for word in self.latin], dtype=bool)

    def may_pair(self, a: np.ndarray, b: np.ndarray) -> np.ndarray:
        """A quick test, which spares `likeness` most pairs of words."""
        close = np.bitwise_count(self._letters[a] ^ self._letters[b]) <= 3
        known = self.known[a] & self.known[b]
        return np.asarray(
            close | known | (self.first[a] == self.first[b]) | (self.skeleton[a] == self.skeleton[b])
        )

    def differ_in_a_letter(self, a: np.ndarray, b: np.ndarray) -> np.ndarray:
        """One is put for another, as in Jayden and Kayden. None is added, dropped or moved."""
        replaced = process.cpdist(self.latin[a], self.latin[b], scorer=Hamming.distance)
        return np.asarray((replaced == 1) & (self.length[a] == self.length[b]))

    def likeness(self, a: np.ndarray, b: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """For pairs of different words: the bits that the difference costs (inf if unlike), and `Found`."""
        x, y = self.latin[a], self.latin[b]
        short, long = np.minimum(self.length[a], self.length[b]), np.maximum(self.length[a], self.length[b])
        typed = process.cpdist(x, y, scorer=OSA.distance, score_cutoff=3)
        heard = process.cpdist(self.sounds[a], self.sounds[b], scorer=OSA.distance, score_cutoff=3)
        edits = np.minimum(typed, heard)
        begins = process.cpdist(x, y, scorer=Prefix.similarity) == short
        near = ((edits == 1) & (short >= 3)) | ((edits == 2) & (long >= 6) & (short >= 4))
        script = self.foreign[a] != self.foreign[b]
        syllables = self.syllable[a] & self.syllable[b]
        same_first = self.first[a] == self.first[b]
        nickname = np.isin(a.astype(np.int64) * len(self) + b, self._nicknames)
        skeleton = self.skeleton[a] == self.skeleton[b]
        unvowelled = skeleton & (self.abjad[a] != self.abjad[b]) & (short > 1)
        transcribed = skeleton & (short > 1) & (script | ((short >= 5) & (heard <= 2)))
        feminine, slip = np.zeros((2, len(a)), dtype=bool)
        for at in np.flatnonzero(near & (heard > 0)).tolist():
            one, other = self.sounds[a[at]], self.sounds[b[at]]
            feminine[at] = _FEMININE.fullmatch(f"{one} {other}") or _FEMININE.fullmatch(f"{other} {one}")
            slip[at] = _is_slip(one, other) if heard[at] == 1 else typed[at] == 1 and _is_slip(x[at], y[at])
        rivals = (self.known[a] & self.known[b]) | (self._unlike[a] & self._unlike[b] & (edits > 1))
        cases: list[tuple[np.ndarray, float | np.ndarray, Found]] = [
            (self._exact[a] | self._exact[b], np.inf, Found(0)),
            (syllables & (typed == 0), 5, Found.LOOSE),
            (syllables, np.inf, Found(0)),
            (
                (short == 1) & begins & (long > 1) & self.of_people & ~self.syllable[a] & ~self.syllable[b],
                1,
                Found.INITIAL,
            ),
            (typed == 0, 0.5, Found.RESPELT),
            (short == 1, np.inf, Found(0)),
            (
                (heard == 0) & ((short >= 6) | script | ((typed == 1) & same_first & (long > 3))),
                1,
                Found.RESPELT,
            ),
            (heard == 0, 2, Found.LOOSE),
            (unvowelled, 2, Found.LOOSE),
            (feminine & self.of_people, 0, Found.RIVAL),
            (nickname & slip, 2, Found.SLIP),
            (nickname & (near | begins), 2, Found.NICKNAME),
            (nickname, 2.5, Found.NICKNAME | Found.UNLIKE),
            (near & (rivals | (long <= 3)) & ~script, 0, Found.RIVAL),
            (slip, 2.5, Found.SLIP),
            (near & (edits == 1), np.where(long > 5, 3, 4), Found.LOOSE),
            (transcribed, 3.5, Found.LOOSE),
            (begins, np.where(short >= 3, 4.5, 7), Found.SHORTENED),
            (near, np.where(short >= 7, 4, 6), Found.LOOSE),
        ]
        when = [case[0] for case in cases]
        found = np.select(when, [case[2].value for case in cases]) | script * Found.SCRIPT.value
        return np.select(when, [case[1] for case in cases], np.inf), found

    def _related(self) -> np.ndarray:
        """The pairs of words that may stand for one name, each as one number."""
        by_form = defaultdict(list)
        for at, forms in self.full_forms.items():
            for form in forms:
                by_form[form].append(at)
        pairs = {a * len(self) + b for words in by_form.values() for a, b in permutations(words, 2)}
        return np.fromiter(pairs, np.int64, len(pairs))


def _latin(word: str) -> str:
    if word.isascii():
        return word
    return _NOT_LATIN.sub("", anyascii(normalize("NFC", word.translate(_CARRIERS))).lower()) or word


def _heard(word: str) -> tuple[str, str]:
    """Its sound, the same for Jon and John, and its consonants, the same for Yusuf and Youssef."""
    sound = _UNSOUNDED.sub("", _SOUNDED.sub(lambda found: _SOUNDS[found[0]], word))
    start = "a" if sound[0] in "aeiou" else sound[0].replace("w", "v").replace("g", "k")
    # Writing without vowels cannot show whether an h is silent.
    rest = sound[1:].translate(_NO_VOWELS).replace("h", "")
    return sound.replace("w", "v"), start + _UNSOUNDED.sub("", rest)


def _is_slip(a: str, b: str) -> bool:
    """Whether their one edit is unlikely to make another name, as that of Marta and Maria does."""
    vowels = set("aeiou")
    if a[0] != b[0] or (a[-1] != b[-1] and vowels & {a[-1], b[-1]}):
        return False
    if sorted(a) == sorted(b):
        return len(a) >= 4
    replaced = {letter for x, y in zip(a, b, strict=False) if x != y for letter in (x, y)}
    return max(len(a), len(b)) >= (6 if len(a) != len(b) or replaced <= vowels else 7)
