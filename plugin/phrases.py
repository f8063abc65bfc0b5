"""Names as they are typed and in running text, found in time that does not grow with their number."""

import re
import unicodedata
from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property, lru_cache

# Letters that Unicode does not take apart, and those that Arabic and Persian keyboards give differently.
PLAIN_LETTERS = {"ß": "ss", "æ": "ae", "œ": "oe", "þ": "th", "ø": "o", "ł": "l", "đ": "d", "ð": "d", "ı": "i"}
PLAIN_LETTERS |= {"ħ": "h", "ς": "σ", "ٱ": "ا", "ى": "ي", "ی": "ي", "ک": "ك", "ة": "ه"}
APOSTROPHES = "'’‘`ʼʻʿʾ"
# Latin accents, the optional points of Hebrew and Arabic, and tatweel. Other scripts' marks are letters.
_ACCENTS = re.compile("[\u0300-\u036f\u05b0-\u05bd\u05bf-\u05c7\u0640\u064b-\u065f\u0670]")
_PLAIN = str.maketrans(PLAIN_LETTERS)
_LEFT_OUT = [str.maketrans("", "", marks) for marks in (APOSTROPHES, APOSTROPHES + ".")]
_MARKS = "".join(mark for mark in map(chr, range(0x300, 0x3100)) if unicodedata.category(mark)[0] == "M")
# Chinese and Japanese have no spaces, so in running text each of their characters counts as a word.
_UNSPACED = "\u3040-\u30ff\u3400-\u9fff"
_WORD = re.compile(rf"[{_UNSPACED}][\u3099\u309a]?|(?:[^\W_{_UNSPACED}{APOSTROPHES}]|[{_MARKS}])+")
_PUNCTUATION = re.compile(rf"[^\w\s{_MARKS}]|[_{APOSTROPHES}]")
_NEEDLESS_SPACE = re.compile(rf"(?<=[{_UNSPACED}])\s+(?=[{_UNSPACED}])")
_NUMBER = re.compile(r"\d+")


@lru_cache(maxsize=1 << 16)
def folded(text: str) -> str:
    """Without letter case or accents, which nobody types the same way twice."""
    if text.isascii():
        return text.lower()
    return _ACCENTS.sub("", unicodedata.normalize("NFKD", text)).lower().translate(_PLAIN)


def typed_words(text: str) -> list[str]:
    """What a search looks for. A name fits if its `searchable` form holds them all."""
    return _PUNCTUATION.sub(" ", folded(text)).split() or text.split()


def searchable(name: str) -> str:
    text = folded(name)
    return f"{text} {_PUNCTUATION.sub('', _NEEDLESS_SPACE.sub('', text))}"


def searched_words(name: str) -> list[str]:
    """The words of its `searchable` form, case-folded."""
    return _PUNCTUATION.sub(" ", searchable(name)).casefold().split()


def loose_forms(name: str) -> set[str]:
    """Two names share one if only case, accents, punctuation or the order of words differ.

    Punctuation may stand for a space or for nothing, and an apostrophe or a full stop may be left out
    while a hyphen is typed as a space. Numbers keep their order, as 1-2 is not 2-1.
    """
    numbers = _NUMBER.findall(folded(name))
    return {f"{phrase_of(form.split())}{numbers}" for form in spellings(name) if any(map(str.isalpha, form))}


def spellings(name: str) -> set[str]:
    """Folded, with each way of reading its punctuation. All have the same letters."""
    text = folded(name)
    forms = {_PUNCTUATION.sub(" ", _NEEDLESS_SPACE.sub("", text)), _PUNCTUATION.sub("", text)}
    if len(forms) > 1:
        forms |= {_PUNCTUATION.sub(" ", text.translate(left_out)) for left_out in _LEFT_OUT}
    return forms


def words_in(text: str) -> list[str]:
    return [folded(word) for word in _WORD.findall(text)]


def phrase_of(words: Sequence[str]) -> str:
    """The same whether the surname comes first or last."""
    return " ".join(sorted(words))


def listing(names: Sequence[str], most: int, separator: str = ", ") -> str:
    """The first few, and how many are not shown."""
    return separator.join(names[:most]) + (f" and {len(names) - most:,} more" if len(names) > most else "")


@dataclass(frozen=True)
class Phrases:
    """Given by tests rather than as a list, so that they can be kept as digests."""

    has_word: Callable[[str], bool]
    has_phrase: Callable[[str], bool]
    # How many words they have.
    lengths: Collection[int]

    @classmethod
    def of(cls, names: Iterable[str]) -> "Phrases":
        split = [words for name in names if (words := words_in(name))]
        known, phrases = {word for words in split for word in words}, set(map(phrase_of, split))
        return cls(known.__contains__, phrases.__contains__, set(map(len, split)))

    def occur_in(self, text: str) -> bool:
        return any(map(self._holds_word, text.split())) and any(self._spans(text))

    def replaced(self, text: str, mark: str) -> str:
        for start, end in reversed(list(self._spans(text))):
            text = text[:start] + mark + text[end:]
        return text

    @cached_property
    def _holds_word(self) -> Callable[[str], bool]:
        """A run's reasons are many, and made of the same few pieces."""
        return lru_cache(1 << 16)(lambda piece: any(map(self.has_word, words_in(piece))))

    def _spans(self, text: str) -> Iterator[tuple[int, int]]:
        words, after = words_in(text), 0
        starts = [at for at, word in enumerate(words) if self.has_word(word)]
        places = [found.span() for found in _WORD.finditer(text)] if starts else []
        for at in starts:
            for length in sorted(self.lengths, reverse=True):
                end = at + length
                if at >= after and end <= len(words) and self.has_phrase(phrase_of(words[at:end])):
                    after = end
                    yield places[at][0], places[end - 1][1]
