"""Builds Tables one entity and one fact at a time, for formats that are read element by element."""

from collections.abc import Iterable
from pathlib import Path
from typing import Any

import pandas as pd

from tiefinder.errors import InputError
from tiefinder.loaders.accents import composed
from tiefinder.loaders.tables import COLUMN, FACT_COLUMNS, TIME_ROLES, Tables

MAX_CELLS = 100_000_000


def check_width(path: Path, facts: int, names: int) -> None:
    """Every attribute becomes a column, so a name of its own on each edge would take quadratic memory."""
    if facts * names > MAX_CELLS:
        raise InputError(
            f"{path}: {facts:,} ties times {names:,} attribute names is past the limit of {MAX_CELLS:,};"
            " export fewer attributes, or split the file"
        )


class TablesBuilder:
    def __init__(self, path: Path) -> None:
        self._path = path
        self._property_names: set[str] = set()
        self.notes: list[str] = []
        self._positions: dict[tuple[str, str], int] = {}
        self._entities: list[dict[str, Any]] = []
        self._values: list[tuple[int, str, Any, str | None]] = []
        self._facts: list[tuple[int, int, str, int]] = []
        self._fact_properties: list[dict[str, Any]] = []

    def entity(
        self, scope: str, key: str, labels: Iterable[str], name: str | None = None, declared: bool = True
    ) -> int:
        """Return the entity's position, adding it or adding to what is known of it."""
        key = composed(key)
        position = self._positions.setdefault((scope, key), len(self._entities))
        if position == len(self._entities):
            self._entities.append({"scope": scope, "id": key, "name": None, "labels": (), "declared": False})
        known = self._entities[position]
        known["labels"] = tuple(sorted({*known["labels"], *map(composed, labels)}))
        known["name"] = known["name"] or composed(name)
        known["declared"] |= declared
        return position

    def value(self, entity: int, name: str, value: Any, datatype: str | None = None) -> None:
        self._values.append((entity, composed(name), composed(value), datatype))

    def fact(
        self, from_entity: int, to_entity: int, type_: str, row: int, properties: dict[str, Any]
    ) -> None:
        self._facts.append((from_entity, to_entity, composed(type_), row))
        self._fact_properties.append(properties)
        self._property_names.update(properties)
        check_width(self._path, len(self._facts), len(self._property_names))

    def build(self) -> Tables:
        facts = pd.DataFrame(self._facts, columns=list(FACT_COLUMNS))
        facts = facts.astype({"from_entity": "int64", "to_entity": "int64", "row": "int64"})
        # As objects, so that a column of integers with gaps does not turn into floats.
        properties = pd.DataFrame(self._fact_properties, dtype=object)
        for name in properties.columns.intersection(TIME_ROLES):
            properties[name] = pd.to_datetime(properties[name], utc=True).dt.as_unit("us")
        for name in properties.columns.difference([*TIME_ROLES, "weight", "directed"]):
            properties[name] = pd.Series([*map(composed, properties[name])], dtype=object)
        if "weight" in properties:
            properties["weight"] = properties["weight"].astype(float)
        if COLUMN in properties:
            properties[COLUMN] = properties[COLUMN].astype("Int64")
        properties.columns = [f"{name}_" if name in facts else composed(name) for name in properties]
        values = pd.DataFrame(self._values, columns=["entity", "name", "value", "datatype"], dtype=object)
        return Tables(
            entities=pd.DataFrame(self._entities, columns=["scope", "id", "name", "labels", "declared"]),
            values=values.astype({"entity": "int64"}),
            relationships=pd.concat([facts, properties], axis=1),
            notes=self.notes,
        )
