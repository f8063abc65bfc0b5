"""What each source says of an entity, kept apart on its node, and the node that they add up to."""

from __future__ import annotations

import math
import re
from collections.abc import Iterable, Sequence
from datetime import date, datetime
from functools import lru_cache
from itertools import repeat
from typing import Any, NamedTuple

import msgspec

from tiefinder.deferred import pd
from tiefinder.graph.schema.keys import internal_key, key_parts
from tiefinder.graph.schema.name_terms import TERMS, terms_of_node
from tiefinder.loaders.tables import Tables

ENTITY_LABEL = "TiefinderEntity"
LONGEST_NAME = 1000

# A value's name, its JSON form, which of _FORMS restores it, and the source's datatype.
Value = tuple[str, Any, str | None, str | None]
_FORMS: dict[str, Any] = {"date": date.fromisoformat, "datetime": datetime.fromisoformat, "float": float}


class Description(msgspec.Struct, array_like=True, omit_defaults=True, gc=False):
    """Stored in `_stated` as a JSON array of these fields, so their order is part of the schema."""

    source: str
    key: str
    name: str | None
    labels: tuple[str, ...]
    declared: bool
    values: list[Value]
    # Whether the source records all of this person's ties. Here it is merged and erased with the rest.
    watched: bool = False

    def text(self) -> str:
        return _encode(self).decode()


class MergedNode(NamedTuple):
    labels: tuple[str, ...]
    properties: dict[str, Any]


_encode = msgspec.json.Encoder().encode
parse_description = msgspec.json.Decoder(Description).decode


def describe(tables: Tables, source: str, namespace: str | None) -> list[Description]:
    """One description for each row of `tables.entities`, in order."""
    entities, values = tables.entities, tables.values
    scopes, ids, labels, declared = (
        entities[name].tolist() for name in ("scope", "id", "labels", "declared")
    )
    keys = map(internal_key, scopes, ids, repeat(source), repeat(namespace))
    held: list[list[Value]] = [[] for _ in ids]
    columns = [values[name].tolist() for name in ("entity", "name", "value")]
    for entity, name, value, datatype in zip(*columns, _texts(values["datatype"]), strict=True):
        held[entity].append(
            (name, value, None, datatype) if type(value) is str else (name, *_json_form(value), datatype)
        )
    return list(map(Description, repeat(source), keys, _texts(entities["name"]), labels, declared, held))


def merged(key: str, descriptions: Sequence[Description]) -> MergedNode:
    """The node under `key`. It depends on the set of descriptions, not on the order they came in."""
    if len(descriptions) > 1:
        descriptions = sorted(descriptions, key=lambda each: (each.key != key, each.source, each.key))
    id_ = key_parts(key)[1]
    name = next((each.name for each in descriptions if each.name), id_)
    stated: dict[str, list[Any]] = {}
    for each in descriptions:
        if each.key != key or each.name not in (None, name):
            stated.setdefault("aliases", []).append(each.name or key_parts(each.key)[1])
        for field, value, form, _ in each.values:
            stated.setdefault(field, []).append(_FORMS[form](value) if form else value)
    properties = {
        "_key": key,
        "id": id_,
        "name": name,
        "_sources": sorted({each.source for each in descriptions}),
        "_stated": [each.text() for each in descriptions],
    }
    if watching := {each.source for each in descriptions if each.watched}:
        properties["_watched"] = sorted(watching)
    for field, values in stated.items():
        value = values[0] if len(values) == 1 else as_property(values)
        if field not in ("id", "name") or value != properties[field]:
            properties[property_name(field, ("id", "name"))] = value
    properties[TERMS] = terms_of_node(properties)
    return MergedNode(stored_labels(descriptions), properties)


def name_of(key: str, descriptions: Sequence[Description]) -> str:
    return str(merged(key, descriptions).properties["name"])


def stored_labels(descriptions: Iterable[Description]) -> tuple[str, ...]:
    return _stored_labels(tuple([each.labels for each in descriptions]))


def as_property(values: Iterable[Any]) -> Any:
    """One value as a scalar, several as a list. Neo4j's lists hold one type, so mixed ones become text."""
    distinct = list({(type(value), value): value for value in values}.values())
    types = {(type(value), getattr(value, "tzinfo", None) is None) for value in distinct}
    if types == {(int, True), (float, True)} and all(float(value) == value for value in distinct):
        distinct = list({float(value) for value in distinct})
    elif len(types) > 1:
        distinct = list({value.isoformat() if isinstance(value, date) else str(value) for value in distinct})
    return distinct[0] if len(distinct) == 1 else sorted(distinct)


def token_name(name: str) -> str:
    """A name that Neo4j accepts for a label, type or property."""
    return re.sub(r"[\x00-\x1f]", " ", name)[:LONGEST_NAME] or "unnamed"


@lru_cache(maxsize=4096)
def property_name(name: str, taken: tuple[str, ...]) -> str:
    """Names that begin with an underscore are tiefinder's own, and so are those taken."""
    if name.startswith("_"):
        return token_name(f"source{name}")
    return f"{name}_" if name in taken else token_name(name)


@lru_cache(maxsize=4096)
def _stored_labels(stated: tuple[tuple[str, ...], ...]) -> tuple[str, ...]:
    labels = {
        f"Source{label}" if label.startswith("Tiefinder") else label for each in stated for label in each
    }
    return (ENTITY_LABEL, *sorted(map(token_name, labels)))


def _json_form(value: Any) -> tuple[Any, str | None]:
    if isinstance(value, date):
        return value.isoformat(), "datetime" if isinstance(value, datetime) else "date"
    if isinstance(value, float) and not math.isfinite(value):
        return str(value), "float"
    if isinstance(value, int) and value.bit_length() > 63:
        return str(value), None
    return value, None


def _texts(column: pd.Series) -> list[str | None]:
    return list(column.to_numpy(object, na_value=None))
