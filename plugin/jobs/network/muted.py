"""The muted as others' records mention them: an employer or an address is often an attribute's value too."""

from __future__ import annotations

import re
from collections.abc import Collection
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import compress
from typing import TYPE_CHECKING, Any, Self

from tiefinder.errors import InputError
from tiefinder.graph.browse.lookup import directory_of
from tiefinder.graph.results.muted import muted_keys
from tiefinder.graph.schema.keys import is_bare_number
from tiefinder.jobs.context import Context
from tiefinder.phrases import Phrases, phrase_of, words_in
from tiefinder.shell import command_line

if TYPE_CHECKING:
    from tiefinder.graph.pull.pull import Pulled

_SEPARATOR = re.compile(r"\s*[;|]\s*")


@dataclass(frozen=True)
class Muted:
    """Those who are in the graph."""

    nodes: list[int]
    # How many of them are people.
    people: int
    # By key: the name, then the other names, and the id unless it is a running number.
    names: dict[str, list[str]]

    @classmethod
    def read(cls, context: Context, keys: Collection[str] | None = None) -> Self:
        """With `keys`, as if just those were muted."""
        keys = muted_keys(context.store.read, context.layout) if keys is None else keys
        found = directory_of(context.store, context.layout, keys)
        names = {
            each.key: [*found.names_of(each), *[each.id] * (not is_bare_number(each.id))]
            for each in found.entities
        }
        people = sum(each.is_person for each in found.entities)
        return cls([each.node for each in found.entities], people, names)

    @property
    def all_names(self) -> list[str]:
        return [name for names in self.names.values() for name in names]

    def cited_in(self, text: str) -> bool:
        return Phrases.of(self.all_names).occur_in(text)

    def is_named_by(self, value: object) -> bool:
        """As a whole. `Acme Holdings` is not `Acme`, and a number is more likely an age than an id."""
        return isinstance(value, str) and phrase_of(words_in(value)) in self._phrases

    def without_mentions(self, pulled: Pulled) -> Pulled:
        if not self.names:
            return pulled
        nodes, fields, values = pulled.properties
        texts = {each: self._unnamed(each) for each in {each for each in values if isinstance(each, str)}}
        left = [texts[each] if isinstance(each, str) else self._unnamed(each) for each in values]
        kept = [each is not None for each in left]
        entries = [*compress(nodes, kept)], [*compress(fields, kept)], [*compress(left, kept)]
        return replace(pulled, properties=entries)

    def _unnamed(self, value: Any) -> Any:
        """What is left of one value, or of several in a list or a cell. None if nothing is."""
        if isinstance(value, list):
            return [each for each in value if not self.is_named_by(each)] or None
        if self.is_named_by(value):
            return None
        parts = _SEPARATOR.split(value) if isinstance(value, str) else []
        if len(parts) > 1 and any(map(self.is_named_by, parts)):
            return "; ".join(each for each in parts if not self.is_named_by(each)) or None
        return value

    @cached_property
    def _phrases(self) -> set[str]:
        return {phrase_of(words_in(name)) for name in self.all_names if not is_bare_number(name)} - {""}


def muted_error(context: Context, key: str, name: str, place: str = "") -> InputError:
    undo = command_line("tiefinder", "review", "undo", context.layout.id_in(key))
    return InputError(
        f"{place}{name} is muted, and so has no scores or leads. To change that, run `{undo}`, "
        "and then `tiefinder score`."
    )
