"""Reading a reason back: what it rests on."""

import re

from tiefinder.model.features.words import ATTRIBUTE, parts, plain

# A reason that rests on a chain, which the loss of any tie may break.
CHAIN = re.compile(r"[Aa] chain of \d+ |join them in \d+ steps")
# As in leads that schema 1 stored.
UNNAMED_CHAIN = re.compile(r"(?:chain of \d+ \w+ joins them|join them in \d+ steps)(?![,:])")
# Each of their matches holds one of these, which the server finds faster.
CHAIN_PIECES = ("join them in ", *(f"chain of {digit}" for digit in range(1, 10)))


def property_of(attribute: str) -> str:
    return parts(ATTRIBUTE, attribute)[0]


def speaks_of(text: str, field: str) -> bool:
    """Whether a reason may be about this property."""
    return plain(field) in plain(text)
