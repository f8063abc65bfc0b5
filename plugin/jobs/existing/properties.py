"""Guessing which properties are the key, the name, the attributes, the weight and the time.

Each function returns its candidates with the best first.
"""

from collections.abc import Callable, Collection, Sequence

import numpy as np

from tiefinder.graph.browse.survey import Property
from tiefinder.graph.pull.attributes import Entries
from tiefinder.loaders.lexicon import COLUMNS, HINTS, ROLES, is_among, mentions, rank, role_of
from tiefinder.model.attributes.lexicon import lexicon
from tiefinder.model.attributes.matrix import UNSHARED, attribute_matrix

# Text this long on average is prose, whose words are evidence though no two values are equal.
PROSE = 60
_KEYS, _NAMES = COLUMNS["id"] + HINTS["key"], COLUMNS["name"] + HINTS["name"]
_ROLES = {"weight": ROLES["weight"], "time": ROLES["time"] + ROLES["start"] + HINTS["time"]}
_TIMES = {"DATE", "LOCAL DATETIME", "ZONED DATETIME"}
_NUMBERS = {"INTEGER", "FLOAT"}


def keys(properties: Sequence[Property], constrained: Collection[str]) -> list[Property]:
    computed = lexicon().objections["computed"]
    usable = [each for each in properties if set(each.types) <= {"STRING", "INTEGER"}]
    usable = [each for each in usable if not computed.fits_name(each.name, numeric=True)]
    return sorted(
        usable,
        key=lambda each: (
            not is_unique(each),
            each.name not in constrained,
            not mentions(each.name, _KEYS),
            # Names change, and two people may come to share one.
            not mentions(each.name, HINTS["number"]) or mentions(each.name, HINTS["phone"]),
            rank(each.name, _KEYS + _NAMES),
            -each.different,
        ),
    )


def is_unique(each: Property) -> bool:
    """No value repeats, and nearly all have one."""
    return each.different == each.filled >= 0.9 * each.sampled


def names(properties: Sequence[Property]) -> list[Property]:
    usable = [each for each in properties if each.types == ["STRING"] and mentions(each.name, _NAMES)]
    return sorted(usable, key=lambda each: (each.filled < each.sampled / 2, rank(each.name, _NAMES)))


def name_parts(properties: Sequence[Property], values: Callable[[str], Sequence[object]]) -> list[str]:
    """The given name and the surname, where they are kept apart and no property holds the whole name."""
    texts = [each.name for each in properties if each.types == ["STRING"] and each.filled >= each.sampled / 2]
    given, surname = (
        next((name for name in texts if is_among(name, COLUMNS[part])), None)
        for part in ("given_name", "surname")
    )
    if not surname:
        return []
    for other in (name for name in texts if is_among(name, COLUMNS["name"]) and name not in (given, surname)):
        sample = values(other)
        if sum(" " in str(value).strip() for value in sample) > len(sample) / 2:
            return []
        # Beside a surname, a name of one word is the given name.
        given = given or other
    return [given, surname] if given else []


def attributes(properties: Sequence[Property], sample: Entries) -> dict[str, str | None]:
    """Each with the reason, if any, why `score` would leave it out or gain nothing by it."""
    nodes, names, values = sample
    people, rows = np.unique(np.array(nodes, int), return_inverse=True)
    left_out = attribute_matrix(len(people), rows.tolist(), names, values).left_out
    return {
        each.name: left_out.get(each.name, UNSHARED if _is_unshared(each) else None) for each in properties
    }


def _is_unshared(each: Property) -> bool:
    return each.different == each.filled and each.length < PROSE and "LIST<STRING>" not in each.types


def weights(properties: Sequence[Property]) -> list[Property]:
    usable = [each for each in properties if set(each.types) <= _NUMBERS and _role(each.name) == "weight"]
    return sorted(usable, key=lambda each: rank(each.name, _ROLES["weight"]))


def times(properties: Sequence[Property]) -> list[Property]:
    usable = [
        each
        for each in properties
        if (set(each.types) <= _TIMES and _role(each.name) != "end")
        or (set(each.types) <= _NUMBERS and _role(each.name) in ("time", "start"))
    ]
    return sorted(usable, key=lambda each: rank(each.name, _ROLES["time"]))


def _role(name: str) -> str | None:
    """By the whole name, or else by a word in it, as in `callCount`."""
    parts = (role for role, listed in _ROLES.items() if mentions(name, {*listed} - {*COLUMNS["vague"]}))
    return role_of(name) or next(parts, None)
