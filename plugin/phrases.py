"""Finding names in running text, in time that does not grow with the number of names."""

import re
import unicodedata
from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import lru_cache

# Chinese and Japanese have no spaces, so each of their characters counts as a word.
_UNSPACED = "\u3040-\u30ff\u3400-\u9fff"
_WORD = re.compile(rf"[{_UNSPACED}]|(?:[^\W_{_UNSPACED}]|[\u0300-\u036f\u064b-\u0652])+")


@lru_cache(maxsize=1 << 16)
def folded(text: str) -> str:
    """Without letter case or accents, which nobody types the same way twice."""
    if text.isascii():
        return text.lower()
    parts = unicodedata.normalize("NFKD", text.casefold())
    return "".join(part for part in parts if not unicodedata.combining(part))


def words_in(text: str) -> list[str]:
    return [folded(word) for word in _WORD.findall(text)]


def phrase_of(words: Sequence[str]) -> str:
    """The same whether the surname comes first or last."""
    return " ".join(sorted(words))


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
        return any(self._spans(text))

    def replaced(self, text: str, mark: str) -> str:
        for start, end in reversed(list(self._spans(text))):
            text = text[:start] + mark + text[end:]
        return text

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
