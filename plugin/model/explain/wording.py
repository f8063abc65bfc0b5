"""Plain words for the names of relations and attributes."""

import re
from functools import lru_cache
from typing import NamedTuple


class Wording(NamedTuple):
    # "Both {verb} the same 3 {things}{ending}".
    verb: str
    things: str
    ending: str = ""


_BUILT_IN = {
    "member of": Wording("belong to", "groups"),
    "in family": Wording("belong to", "families"),
    "participated in": Wording("took part in", "events"),
    "used facility": Wording("used", "facilities"),
    "located at": Wording("are recorded at", "places"),
    "has resource": Wording("have", "resources"),
    "has knowledge": Wording("have knowledge of", "subjects"),
    "assigned to": Wording("are assigned to", "tasks"),
}
# A relation whose groups are of several sorts is split, under keys that end in " (KIND)" or " (other)".
_GROUP_KEY = re.compile(r"(.*?)(?: \(([^()]+)\))?", re.DOTALL)
# A reason that rests on a chain of ties without naming who is on it.
UNNAMED_CHAIN = re.compile(r"(?i)a chain of \d+ |join them in \d+ steps")
_ATTRIBUTE = re.compile(r"(.*?)(?:: (.+)| mentions (\S+))?", re.DOTALL)


def plain(name: str) -> str:
    return name.replace("_", " ").lower()


def split_key(key: str) -> tuple[str, str]:
    """The relation in a key of Network.groups, and the sort of group, if the key names one."""
    relation, sort = _parts(_GROUP_KEY, plain(key))
    return relation, sort


def wording_of(key: str) -> Wording:
    relation, _ = split_key(key)
    return _BUILT_IN.get(relation) or Wording("are linked to", "things", f' by "{relation}"')


def groups_title(key: str) -> str:
    relation, sort = split_key(key)
    things = _BUILT_IN[relation].things if relation in _BUILT_IN else f'"{relation}" links'
    if sort == "other":
        return f"Other shared {things}"
    return f"Shared {things} ({sort})" if sort else f"Shared {things}"


def shared_attributes(names: list[str]) -> str:
    """One attribute or two, as the object of "they share"."""
    parsed = [_attribute(name) for name in names]
    (first, _, word), (last, _, other_word) = parsed[0], parsed[-1]
    if len(parsed) == 2 and first == last and word and other_word:
        return f'the words "{word}" and "{other_word}" in their {first}'
    return " and ".join([phrase for _, phrase, _ in parsed])


def property_of(attribute: str) -> str:
    return _parts(_ATTRIBUTE, attribute)[0]


def speaks_of(text: str, field: str) -> bool:
    """Whether a reason may be about this property."""
    return plain(field) in plain(text)


@lru_cache(maxsize=1 << 16)
def _attribute(name: str) -> tuple[str, str, str]:
    """Its property, a phrase for it, and the keyword if it is one."""
    field, value, word = _parts(_ATTRIBUTE, name)
    field = field.replace("_", " ")
    if word:
        return field, f'the word "{word}" in their {field}', word
    return field, f'the {field} "{value}"' if value else f'the attribute "{name}"', ""


def _parts(pattern: re.Pattern[str], text: str) -> tuple[str, ...]:
    match = pattern.fullmatch(text)
    assert match, "all but the first part are optional"
    return match.groups("")
