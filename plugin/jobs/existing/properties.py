"""Guessing which properties are the key, the name, the attributes, the weight and the time.

Each function returns its candidates with the best first.
"""

from collections.abc import Collection, Sequence

from tiefinder.graph.survey import Property
from tiefinder.jobs.existing import words
from tiefinder.model.sensitive import is_sensitive

# Text this long on average is prose, whose words are evidence though no two values are equal.
PROSE = 60
_TIMES = {"DATE", "LOCAL DATETIME", "ZONED DATETIME"}
_NUMBERS = {"INTEGER", "FLOAT"}


def keys(properties: Sequence[Property], constrained: Collection[str]) -> list[Property]:
    usable = [each for each in properties if set(each.types) <= {"STRING", "INTEGER"}]
    usable = [each for each in usable if not words.mentions(each.name, words.COMPUTED)]
    return sorted(
        usable,
        key=lambda each: (
            not is_unique(each),
            each.name not in constrained,
            not words.mentions(each.name, words.KEY),
            # Names change, and two people may come to share one.
            not words.mentions(each.name, words.NUMBER) or words.mentions(each.name, words.PHONE),
            words.place_among(each.name, f"{words.KEY} {words.NAME}"),
            -each.different,
        ),
    )


def is_unique(each: Property) -> bool:
    """No value repeats, and nearly all have one."""
    return each.different == each.filled >= 0.9 * each.sampled


def names(properties: Sequence[Property]) -> list[Property]:
    usable = [
        each for each in properties if each.types == ["STRING"] and words.mentions(each.name, words.NAME)
    ]
    return sorted(
        usable, key=lambda each: (each.filled < each.sampled / 2, words.place_among(each.name, words.NAME))
    )


def objection_to_attribute(each: Property) -> str | None:
    """Why two people's sharing this property should not count as evidence."""
    if is_sensitive(each.name):
        return "sensitive: also list it under [model] to use it"
    if words.mentions(each.name, words.COMPUTED):
        return "looks computed from the ties"
    if words.mentions(each.name, words.PART_OF_NAME):
        return "a name"
    if not set(each.types) <= {"STRING", "INTEGER", "BOOLEAN", "LIST<STRING>", "LIST<NOTHING>"}:
        return f"holds {', '.join(sorted(each.types))}"
    if each.different == each.filled and each.length < PROSE and "LIST<STRING>" not in each.types:
        return "no two people share a value"
    return None


def weights(properties: Sequence[Property]) -> list[Property]:
    usable = [
        each for each in properties if set(each.types) <= _NUMBERS and words.mentions(each.name, words.WEIGHT)
    ]
    return sorted(usable, key=lambda each: words.place_among(each.name, words.WEIGHT))


def times(properties: Sequence[Property]) -> list[Property]:
    usable = [
        each
        for each in properties
        if set(each.types) <= _TIMES
        or (set(each.types) <= _NUMBERS and words.mentions(each.name, words.TIME))
    ]
    return sorted(usable, key=lambda each: words.place_among(each.name, words.TIME))
