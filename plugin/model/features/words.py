"""Plain words for the names of relations and attributes."""

import re
from functools import lru_cache

ATTRIBUTE = re.compile(r"(.*?)(?:: (.+)| mentions (\S+))?", re.DOTALL)


def plain(name: str) -> str:
    return name.replace("_", " ").lower()


def shared_attributes(names: list[str]) -> str:
    """One attribute or two, as the object of "they share"."""
    parsed = [_attribute(name) for name in names]
    (first, _, word), (last, _, other_word) = parsed[0], parsed[-1]
    if len(parsed) == 2 and first == last and word and other_word:
        return f'the words "{word}" and "{other_word}" in their {first}'
    return " and ".join([phrase for _, phrase, _ in parsed])


@lru_cache(maxsize=1 << 16)
def _attribute(name: str) -> tuple[str, str, str]:
    """Its property, a phrase for it, and the keyword if it is one."""
    field, value, word = parts(ATTRIBUTE, name)
    field = field.replace("_", " ")
    if word:
        return field, f'the word "{word}" in their {field}', word
    return field, f'the {field} "{value}"' if value else f'the attribute "{name}"', ""


def parts(pattern: re.Pattern[str], text: str) -> tuple[str, ...]:
    match = pattern.fullmatch(text)
    assert match, "all but the first part are optional"
    return match.groups("")
