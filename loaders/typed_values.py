"""Text as the number or truth value that a file declares it to be, where it really is one.

`integer`, `real`, `boolean` and `moment` raise ValueError where the text is not of that type.
"""

import html
import math
import re
from collections.abc import Iterable
from datetime import UTC, datetime
from decimal import Decimal
from typing import Any

from tiefinder.loaders.accents import composed
from tiefinder.loaders.tables import RESERVED

INTEGER = re.compile(r"[+-]?[0-9]+")
REAL = re.compile(r"[+-]?(?:[0-9]+(?:\.[0-9]*)?|\.[0-9]+)(?:[eE][+-]?[0-9]{1,4})?|[+-]?INF|NaN")
BOOLEANS = {"true": True, "1": True, "false": False, "0": False}
DIGITS_OF_A_FLOAT = 17
INTEGER_TYPES = {"int", "integer", "long", "short", "byte", "biginteger"}
REAL_TYPES = {"float", "double", "bigdecimal"}
NO_NUMBER = {"nan", "na", "null", "none"}
LIST_ITEM = re.compile(r"""(?:^|,)\s*+(?:"((?:[^"\\]|\\.|(?!))*+)"|'([^']*+)'|([^,]++))""")
REFERENCE = re.compile(r"&#?\w{1,32};")


def integer(text: str) -> int | str:
    """Past 64 bits, which is all that Neo4j holds, the digits stay text."""
    if not INTEGER.fullmatch(text):
        raise ValueError(text)
    return int(text) if len(text) <= 40 and -(2**63) <= int(text) < 2**63 else text


def real(text: str) -> float | str:
    """What a float cannot hold stays text."""
    if not REAL.fullmatch(text):
        raise ValueError(text)
    if (number := finite_number(text)) is None:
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


def finite_number(text: str) -> float | None:
    return number if REAL.fullmatch(text) and math.isfinite(number := float(text)) else None


def number_or_text(text: str) -> int | float | str:
    if INTEGER.fullmatch(text):
        return integer(text)
    return text if (number := finite_number(text)) is None else number


def typed(text: str | None, type_: str) -> Any:
    """None for a missing value. Text that does not fit its declared type stays text."""
    text = (text or "").strip()
    if not text:
        return None
    if type_ in ("boolean", "bool"):
        return BOOLEANS.get(text.lower(), text)
    if type_ not in INTEGER_TYPES and type_ not in REAL_TYPES:
        return text
    if text.lower() in NO_NUMBER:
        return None
    value = number_or_text(text)
    return float(value) if type_ in REAL_TYPES and isinstance(value, int) else value


def list_items(text: str) -> list[str]:
    """The items of `["a", "b"]` or `[a, b]`, or of `a|b`, `a;b` or `a,b` as older GEXF has them."""
    text = text.strip()
    if not (text.startswith("[") and text.endswith("]")):
        return text.split("|") if "|" in text else re.split("[,;]", text)
    items = LIST_ITEM.findall(text[1:-1].strip())
    return [re.sub(r'\\(["\\])', r"\1", double) or single or bare for double, single, bare in items]


def by_name(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    """One value stays a scalar; several become a list, of text unless all have one type."""
    if len(single := dict(pairs)) == len(pairs):
        return single
    lists: dict[str, list[Any]] = {}
    for name, value in pairs:
        lists.setdefault(name, []).append(value)
    return {name: _scalar_or_list(values) for name, values in lists.items()}


def own_properties(pairs: Iterable[tuple[str, Any]]) -> dict[str, Any]:
    """The same for those of a fact, which must keep clear of our names."""
    return by_name([(f"{name}_" if name in RESERVED else name, value) for name, value in pairs])


def _scalar_or_list(values: list[Any]) -> Any:
    if len(values) == 1:
        return values[0]
    return values if len(set(map(type, values))) == 1 else list(map(str, values))


def one_line(value: object) -> str:
    """A name as it is shown and compared: no-break spaces, line breaks and padding make no other name."""
    return " ".join(composed(str(value)).replace("\0", " ").split())


def unescape(text: str) -> str:
    """GML and Pajek write other characters than ASCII as HTML does. A bare ampersand stays."""
    return REFERENCE.sub(lambda reference: html.unescape(reference[0]), text) if "&" in text else text
