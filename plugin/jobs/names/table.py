"""Distinct names, read and laid out as arrays."""

from array import array
from collections.abc import Iterator, Sequence

import numpy as np

from tiefinder.jobs.names.reading import Notes, read
from tiefinder.jobs.names.vocabulary import Vocabulary
from tiefinder.model.sparse.ranges import spread, starts


class NameTable:
    """A row for each name, and one more after it for each alias that is written into it.

    A row's tokens are its words, then each run of them that another name writes as one word.
    Sets of a row's words are bits by their places.
    """

    def __init__(self, names: Sequence[str], of_people: bool) -> None:
        known: dict[str, int] = {}
        noted = {Notes(): 0}
        rows, words, sizes, minor, notes = (array("i") for _ in range(5))
        for name in names:
            readings = read(name, of_people)
            rows.append(len(readings))
            for reading in readings:
                words.extend([known.setdefault(word, len(known)) for word in reading.words])
                sizes.append(len(reading.words))
                minor.append(reading.minor)
                notes.append(noted.setdefault(reading.notes, len(noted)))
        self.vocabulary = Vocabulary(list(known), of_people)
        # (names + 1,): where each name's rows start.
        self.rows = starts(np.asarray(rows))
        # (rows,): a number for each of the notes, 0 for none.
        self.notes = {
            field: _numbered(texts)[np.asarray(notes)]
            for field, texts in zip(Notes._fields, zip(*noted, strict=True), strict=True)
        }
        self.is_woman = np.array([each.sex == "woman" for each in noted])[np.asarray(notes)]
        self.size = np.asarray(sizes)
        row, place = spread(self.size)
        word, span = np.asarray(words), (1 << place).astype(np.int32)
        self.numbers = self._places(row, span, self.vocabulary.is_number[word])
        self.initials = self._places(row, span, self.vocabulary.is_initial[word])
        # The words that are neither particles nor numbers.
        self.major = ((1 << self.size) - 1) & ~np.asarray(minor) & ~self.numbers
        self.is_code = self._places(row, span, self.vocabulary.is_code[word]) > 0
        joined = np.array(list(self._joined(row, place, word)), dtype=np.int32).reshape(-1, 3).T
        row, word, span = (np.concatenate(each) for each in zip((row, word, span), joined, strict=True))
        order = np.argsort(row, kind="stable")
        # (tokens,): each one's row, word and places.
        self.row, self.word, self.span = row[order], word[order], span[order]
        # (rows + 1,): where each row's tokens start.
        self.tokens = starts(np.bincount(row, minlength=len(self)))
        self.is_minor = self.span & (self.major | self.numbers)[self.row] == 0
        self.is_run = np.bitwise_count(self.span) > 1
        # The tokens that a name is known by: no particle, initial or run.
        self.significant = ~self.is_minor & ~self.is_run & ~self.vocabulary.is_initial[self.word]

    def __len__(self) -> int:
        return len(self.size)

    def among(self, words: np.ndarray) -> np.ndarray:
        """For each row, the places of its words that are in this mask of the vocabulary."""
        return self._places(self.row, self.span, words[self.word] & ~self.is_run)

    def _places(self, row: np.ndarray, span: np.ndarray, chosen: np.ndarray) -> np.ndarray:
        return np.bincount(row[chosen], span[chosen], len(self)).astype(np.int32)

    def _joined(self, row: np.ndarray, place: np.ndarray, word: np.ndarray) -> Iterator[tuple[int, int, int]]:
        words = self.vocabulary
        plain = np.flatnonzero(~words.is_number).tolist()
        whole = {texts[at]: at for texts in (words.sounds, words.latin) for at in plain}
        for size in (2, 3):
            first = np.flatnonzero(place + size <= self.size[row])
            runs = [word[first + step] for step in range(size)]
            spelt, heard = (
                map("".join, zip(*(texts[run] for run in runs), strict=True))
                for texts in (words.latin, words.sounds)
            )
            for at, letters, sound in zip(first.tolist(), spelt, heard, strict=True):
                found = whole.get(letters, whole.get(sound))
                # Jo and an initial E do not make Joe, but W. S. makes WS.
                if found is not None and (len(letters) > 3 or len(letters) == size):
                    yield row[at], found, ((1 << size) - 1) << place[at]


def _numbered(texts: Sequence[str]) -> np.ndarray:
    numbers = {"": 0}
    return np.array([numbers.setdefault(text, len(numbers)) for text in texts], dtype=np.int32)
