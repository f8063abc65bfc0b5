"""Reading a reason back: what it rests on."""

import re

from tiefinder.model.features.words import ATTRIBUTE, parts, plain

# A reason that rests on a chain, which the loss of any tie may break. Earlier versions named nobody on it.
UNNAMED_CHAIN = re.compile(r"[Aa] chain of \d+ |join them in \d+ steps")
# Each of its matches holds one of these, which the server finds faster.
UNNAMED_CHAIN_PIECES = ("join them in ", *(f"chain of {digit}" for digit in range(1, 10)))


def property_of(attribute: str) -> str:
    return parts(ATTRIBUTE, attribute)[0]


def speaks_of(text: str, field: str) -> bool:
    """Whether a reason may be about this property."""
    return plain(field) in plain(text)
