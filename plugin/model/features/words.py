"""Plain words for the names of relations and attributes."""

import re
from functools import lru_cache

ATTRIBUTE = re.compile(r"(.*?)(?:: (.+)| mentions (\S+))?", re.DOTALL)

# What a relation says of its start, where its own name would not read well.
_PREDICATES = {
    **dict.fromkeys(("member of", "in family"), "belongs to"),
    **dict.fromkeys(("owns", "ownership"), "owns"),
    **dict.fromkeys(("paid", "payment"), "paid"),
    **dict.fromkeys(("controls", "control"), "controls"),
    **dict.fromkeys(
        ("registered address", "registered office", "address", "registered at"), "has the address"
    ),
    **dict.fromkeys(("registered agent", "agent"), "has the agent"),
    "located at": "is recorded at",
    "participated in": "took part in",
    "used facility": "used",
    "has resource": "has",
    "has knowledge": "has knowledge of",
}


def plain(name: str) -> str:
    return name.replace("_", " ").lower()


@lru_cache(maxsize=4096)
def predicate(relation: str) -> str:
    """What stands between the two ends of a fact: "owns", "is a director of"."""
    words = plain(re.sub(r"(?<=[a-z])(?=[A-Z])", " ", relation)).strip().removeprefix("is ")
    if words in _PREDICATES:
        return _PREDICATES[words]
    if words.endswith(" of"):
        return f"is {'' if words.startswith(('part ', 'a ', 'an ', 'the ')) else _article(words)}{words}"
    if words.startswith("has "):
        return f"has the {words[4:]}"
    if re.fullmatch(r"\w+ed (at|by|in|to|with)", words):
        return words if words.startswith(("occurred ", "happened ")) else f"is {words}"
    return words if re.fullmatch(r"\w+[^s]s (at|for|in|to|with)", words) else f'is linked by "{words}" to'


def role_predicate(role: str, relation: str) -> str:
    """By the source's own word for a member's part, where that names one."""
    words = plain(role).strip()
    if words.endswith(" of"):
        return predicate(words)
    is_noun = re.fullmatch(r"[\w -]+(er|or|ee|ary|man|ent|ner|ant|ory)", words)
    return predicate(f"{words} of" if is_noun and plain(relation) == "member of" else relation)


def _article(words: str) -> str:
    return "an " if words[0] in "aeiou" else "a "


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
