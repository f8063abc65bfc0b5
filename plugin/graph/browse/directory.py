"""The one rule for whom a text means."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import NamedTuple

from tiefinder.errors import InputError
from tiefinder.graph.schema.layout import Layout
from tiefinder.loaders.accents import composed
from tiefinder.loaders.dialling import international_forms
from tiefinder.phrases import listing, loose_forms

MOST_LISTED = 8


class Entity(NamedTuple):
    node: int
    key: str
    id: str
    name: str
    is_person: bool


@dataclass(frozen=True)
class Directory:
    entities: Sequence[Entity]
    # By key: their other names, and the ids of those who were merged into them.
    aliases: Mapping[str, Sequence[str]] = field(default_factory=dict)

    @classmethod
    def remembered(cls, layout: Layout, named: Iterable[tuple[str, str]]) -> "Directory":
        """Of keys and names that were kept outside the graph, and so have no node."""
        return cls([Entity(-1, key, layout.id_in(key), name, True) for key, name in sorted(named)])

    def fitting(self, text: str) -> list[Entity]:
        """Those who fit it as written, or else those who fit it loosely."""
        return self.as_written(text) or self.loosely(text)

    def as_written(self, text: str) -> list[Entity]:
        """By id or key, or by a name or alias in any letter case. An id wins among people or among groups."""
        text = composed(text.strip())
        by_id, by_name = self._ids.get(text, []), self._names.get(text.casefold(), [])
        settled = {each.is_person for each in by_id}
        return [*by_id, *(each for each in by_name if each.is_person not in settled)]

    def loosely(self, text: str) -> list[Entity]:
        forms = (text.strip().lower(), *loose_forms(text))
        found = {each for form in forms for each in self._loose.get(form, [])}
        if not found and self._has_phones:
            found = {each for form in international_forms(text) for each in self._loose.get(form, [])}
        return sorted(found)

    def names_of(self, entity: Entity) -> list[str]:
        return [name for name in (entity.name, *self.aliases.get(entity.key, ())) if name]

    @cached_property
    def _has_phones(self) -> bool:
        return any(form.startswith("+") for form in self._loose)

    @cached_property
    def _ids(self) -> dict[str, list[Entity]]:
        return self._index(lambda each: {each.key, composed(each.id)})

    @cached_property
    def _names(self) -> dict[str, list[Entity]]:
        return self._index(lambda each: {composed(name).casefold() for name in self.names_of(each)})

    @cached_property
    def _loose(self) -> dict[str, list[Entity]]:
        return self._index(lambda each: {str(each.id).lower()}.union(*map(loose_forms, self.names_of(each))))

    def _index(self, texts_of: Callable[[Entity], Iterable[str]]) -> dict[str, list[Entity]]:
        index: dict[str, list[Entity]] = {}
        for entity in self.entities:
            for text in texts_of(entity):
                index.setdefault(text, []).append(entity)
        return index


def the_one(text: str, fitting: Sequence[Entity], place: str = "") -> Entity:
    """A person wins over a group. Of several, none is picked."""
    fitting = [each for each in fitting if each.is_person] or fitting
    if len({each.key for each in fitting}) > 1:
        raise InputError(f"{place}{text!r} fits several. Give one of these instead: {choices(fitting)}")
    return fitting[0]


def choices(entities: Sequence[Entity]) -> str:
    """What to type for each, with the name where that differs."""
    entities = sorted({each.key: each for each in entities}.values(), key=lambda each: each.key)
    same_id = len({each.id for each in entities}) < len(entities)
    listed = [
        f"{each.key if same_id else each.id}{'' if each.name in ('', each.id) else f' ({each.name})'}"
        for each in entities
    ]
    return listing(listed, MOST_LISTED, "; ")
