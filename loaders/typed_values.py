"""Text as the number or truth value that a file declares it to be, where it really is one."""

import html
import math
import re
from typing import Any

from tiefinder.loaders.accents import composed
from tiefinder.loaders.scalars import BOOLEANS, INTEGER, REAL, integer

INTEGER_TYPES = {"int", "integer", "long", "short", "byte", "biginteger"}
REAL_TYPES = {"float", "double", "bigdecimal"}
NO_NUMBER = {"nan", "na", "null", "none"}
LIST_ITEM = re.compile(r"""(?:^|,)\s*+(?:"((?:[^"\\]|\\.)*+)"|'([^']*+)'|([^,]++))""")
REFERENCE = re.compile(r"&#?\w{1,32};")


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
