"""The lists in words.toml, and those that libraries keep."""

import re
import tomllib
from functools import cache
from importlib.resources import files

from anyascii import anyascii

_LISTS = tomllib.loads((files(__package__) / "words.toml").read_text("utf-8"))


@cache
def listed(section: str, name: str) -> dict[str, str]:
    """Each word, with the first of those that mean the same."""
    groups = [group.split("/") for group in _LISTS[section][name].split()]
    return {word: group[0] for group in groups for word in group}


@cache
def legal_forms() -> dict[str, str]:
    """By their letters alone."""
    from cleanco.clean import get_unique_terms

    forms = {re.sub("[^a-z]", "", anyascii(term).lower()) for term in get_unique_terms()}
    forms -= listed("organizations", "places").keys()
    return {form: form for form in forms if len(form) > 1} | listed("organizations", "forms")


@cache
def full_forms(of_people: bool) -> dict[str, set[str]]:
    """What each known word may stand for. A full form stands for itself."""
    found: dict[str, set[str]] = {}
    pairs = list(listed("people" if of_people else "organizations", "alike").items())
    if of_people:
        from nicknames import NickNamer

        pairs += [(short, full) for full, shorts in NickNamer().nickname_lookup.items() for short in shorts]
    for short, full in pairs:
        found.setdefault(short, set()).add(full)
        found.setdefault(full, set()).add(full)
    return found
