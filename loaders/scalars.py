"""Values whose type a file declares. Each reader raises ValueError where the text is not of that type."""

import math
import re
from datetime import UTC, datetime
from decimal import Decimal

INTEGER = re.compile(r"[+-]?[0-9]+")
REAL = re.compile(r"[+-]?(?:[0-9]+(?:\.[0-9]*)?|\.[0-9]+)(?:[eE][+-]?[0-9]{1,4})?|[+-]?INF|NaN")
BOOLEANS = {"true": True, "1": True, "false": False, "0": False}
DIGITS_OF_A_FLOAT = 17


def integer(text: str) -> int | str:
    """Past 64 bits, which is all that Neo4j holds, the digits stay text."""
    if not INTEGER.fullmatch(text):
        raise ValueError(text)
    return int(text) if len(text) <= 40 and -(2**63) <= int(text) < 2**63 else text


def real(text: str) -> float | str:
    """What a float cannot hold stays text."""
    if not REAL.fullmatch(text):
        raise ValueError(text)
    number = float(text)
    if not math.isfinite(number):
        return text
    digits = "".join(map(str, Decimal(text).as_tuple().digits)).rstrip("0")
    return number if len(digits) <= DIGITS_OF_A_FLOAT else text


def boolean(text: str) -> bool:
    if text.lower() not in BOOLEANS:
        raise ValueError(text)
    return BOOLEANS[text.lower()]


def moment(text: str) -> datetime:
    """A time with no offset is taken as UTC."""
    read = datetime.fromisoformat(text)
    return read if read.tzinfo else read.replace(tzinfo=UTC)
