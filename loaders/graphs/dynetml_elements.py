"""Finding and reading single DyNetML elements, in whichever generation's spelling."""

import re
from collections.abc import Callable, Iterator
from contextlib import suppress
from datetime import date
from pathlib import Path

from lxml.etree import _Element as Element

from tiefinder.errors import InputError
from tiefinder.loaders.lexicon import type_of
from tiefinder.loaders.safe_xml import local_name
from tiefinder.loaders.typed_values import boolean, finite_number, moment, number_or_text
from tiefinder.loaders.vocabulary import PERSON, scope_of

PERIODS = ("metanetwork", "metamatrix")
NUMERIC_TYPES = ("double", "number", "categorynumber", "integer")
READERS: dict[str, Callable[[str], object]] = {
    **dict.fromkeys(NUMERIC_TYPES, number_or_text),
    **dict.fromkeys(("binary", "boolean"), boolean),
    "date": lambda text: date.fromisoformat(text) if len(text) <= 10 else moment(text),
}


def label_of(node_type: str | None) -> str:
    word = (node_type or "").strip()
    return scope_of(type_of(word) or word.capitalize() or PERSON)


def children(parent: Element, *names: str) -> Iterator[Element]:
    return (child for child in parent.iterchildren("*") if local_name(child).lower() in names)


def _inside(parent: Element, wrappers: tuple[str, ...], *names: str) -> Iterator[Element]:
    """Children of these names, with or without a wrapper around them."""
    return (child for holder in (parent, *children(parent, *wrappers)) for child in children(holder, *names))


def groups_of(period: Element) -> Iterator[Element]:
    return _inside(period, ("nodes",), "nodeset", "nodeclass")


def relations_of(period: Element) -> Iterator[Element]:
    return _inside(period, ("networks", "graphs"), "network", "graph")


def required(element: Element, attribute: str, path: Path) -> str:
    if text := element.get(attribute, "").strip():
        return text
    raise InputError(
        f"{path}, line {element.sourceline}: a <{local_name(element)}> has no {attribute}; give it one"
    )


def declared_types(*holders: Element) -> dict[str, str]:
    """The type of each property. A later holder's word stands."""
    identities = (
        one for holder in holders for one in _inside(holder, ("propertyidentities",), "propertyidentity")
    )
    return {one.get("id", ""): one.get("type", "") for one in identities}


def properties(element: Element, types: dict[str, str]) -> Iterator[tuple[str, object, str | None]]:
    """Each name, value and type. A value that does not fit its type stays text."""
    for one in _inside(element, ("properties",), "property"):
        name = one.get("id") or one.get("name", "")
        type_ = one.get("type") or types.get(name, "")
        text = one.get("value", "true" if type_.lower() == "binary" else one.text or "")
        value: object = text
        with suppress(KeyError, ValueError):
            value = READERS[type_.lower()](text.strip())
        if name and text.strip():
            yield name, value, type_ or None


def tie_strength(tie: Element, path: Path) -> dict[str, object] | None:
    """A tie's `weight`, or its `value` if that is text. None where the value says that there is no tie."""
    text = tie.get("value", "").strip()
    if text.lower() in ("", "true", "false"):
        return None if text.lower() == "false" else {}
    if (weight := finite_number(text)) is not None:
        return {"weight": weight} if weight else None
    if tie.get("type", "").lower() in NUMERIC_TYPES or re.fullmatch(r"[+-]?\d[\d.]*,[\d,.]+", text):
        raise InputError(
            f"{path}, line {tie.sourceline}: the value {text[:60]!r} is no number; write it like 1.5"
        )
    return {"value": text}
