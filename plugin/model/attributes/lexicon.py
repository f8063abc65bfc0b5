"""What names and values say, by the words in lexicon.toml."""

import re
import tomllib
from collections.abc import Callable, Collection, Iterable, Sequence
from functools import cache, cached_property
from importlib.resources import files
from itertools import takewhile
from typing import Any

_CASE_CHANGE = re.compile(r"(?<=[a-z])(?=[A-Z])|(?<=[A-Z])(?=[A-Z][a-z])")
_WORD = re.compile(r"[^\W\d_]+|\d+")


def words_of(name: str) -> list[str]:
    """The words of a name in any spelling: `ethnicGroup`, `ETHNIC_GROUP` or `Ethnic group`."""
    return _WORD.findall(_CASE_CHANGE.sub(" ", name).casefold())


class Terms:
    """Words, phrases and beginnings. Only whole words match: `Essex` and `trace` are innocent."""

    def __init__(self, *lists: str) -> None:
        terms = " ".join(lists).split()
        self._whole = {term for term in terms if not term.endswith("*")}
        self._stems = tuple(term[:-1] for term in terms if term.endswith("*"))
        self._openers = {term.partition("_")[0] for term in terms if "_" in term}
        self._stem_starts = {stem[:3] for stem in self._stems}

    def __contains__(self, term: str) -> bool:
        return term in self._whole or (term[:3] in self._stem_starts and term.startswith(self._stems))

    def places(self, words: Sequence[str]) -> set[int]:
        """Which of these words are in a term."""
        found = set()
        for at, word in enumerate(words):
            if word in self:
                found.add(at)
            elif word in self._openers:
                for end in (at + 2, at + 3):
                    if "_".join(words[at:end]) in self:
                        found.update(range(at, min(end, len(words))))
                        break
        return found


class Objection:
    """One section of the lexicon, which describes its keys."""

    def __init__(
        self, section: dict[str, Any], fillers: str, is_body: Callable[[Sequence[str]], bool]
    ) -> None:
        def terms(*keys: str, more: str = "") -> Terms:
            return Terms(more, *(section.get(key, "") for key in keys))

        self._is_body, self._spared = is_body, section.get("spared", ())
        self._anywhere, self._values = terms("anywhere", "values"), terms("values")
        self._heads, self._numeric = terms("heads", "doubtful"), terms("numeric")
        self._relation_heads = terms("relations") if "relations" in section else self._heads
        self._in_name = terms("heads", "doubtful", "numeric", "beside", more=fillers)
        self._doubtful, self._hints = terms("doubtful"), terms("doubtful", "hints")
        self._in_value = terms("values", "doubtful", "hints", more=fillers)
        self._in_prose = terms("anywhere", "values", "doubtful", "prose")
        self.has_values = "values" in section
        self.pattern = re.compile(section.get("pattern", "(?!)"), re.IGNORECASE)

    def fits_name(self, name: str, numeric: bool = False, of_relation: bool = False) -> bool:
        words, heads = words_of(name), self._relation_heads if of_relation else self._heads
        if name in self._spared:
            return False
        if self._anywhere.places(words) or name.casefold() in self._anywhere:
            return True
        is_headed = heads.places(words) or (numeric and self._numeric.places(words))
        return bool(is_headed) and all(word in self._in_name for word in words)

    def fits_value(self, words: Sequence[str], plain: bool) -> bool:
        """In a `plain` column, such as one of surnames or employers, a value must say nothing else."""
        found = self._values.places(words)
        if not found:
            return not plain and any(word in self._doubtful for word in words) and self._is_all_known(words)
        rest = [word for at, word in enumerate(words) if at not in found]
        if plain:
            return self._is_all_known(rest) and not all(word in self._doubtful for word in words)
        return self._is_all_known(rest) or not self._is_body(rest)

    def may_fit_value(self, words: Sequence[str]) -> bool:
        """As `Indian` or `Roma` does, among values that fit beyond doubt."""
        return bool(self._hints.places(words)) and self._is_all_known(words)

    def fits_keyword(self, word: str) -> bool:
        return word in self._in_prose

    def _is_all_known(self, words: Iterable[str]) -> bool:
        return all(word in self._in_value or word.isdecimal() for word in words)


class Lexicon:
    def __init__(self) -> None:
        self._lists = tomllib.loads((files(__package__) / "lexicon.toml").read_text(encoding="utf-8"))
        self.hostile, self.seats, self._bodies, self._cared_for, self._plain, self._colours = (
            Terms(self._lists[key])
            for key in ("hostile", "seats", "bodies", "cared_for", "plain_columns", "colours")
        )

    @cached_property
    def objections(self) -> dict[str, Objection]:
        sections = self._lists["objections"].items()
        return {name: Objection(each, self._lists["fillers"], self.is_body) for name, each in sections}

    def is_body(self, words: Sequence[str]) -> bool:
        return bool(self._bodies.places(words)) and not self._cared_for.places(words)

    def is_plain_column(self, name: str, values: Collection[str]) -> bool:
        colours = {folded for value in values if (folded := value.casefold()) in self._colours}
        # By what it holds: `town_of_birth` is a town, and `family_background` no family.
        words = [word for word in takewhile("of".__ne__, words_of(name)) if not word.isdecimal()]
        return bool(self._plain.places(words[-1:])) or len(colours) > 1


@cache
def lexicon() -> Lexicon:
    return Lexicon()


def is_hostile(kind: str) -> bool:
    """Whether a tie of this kind, such as ENEMY_OF, says that two people are at odds."""
    return bool(lexicon().hostile.places(words_of(kind)))
