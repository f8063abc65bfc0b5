"""FollowTheMoney entities, as Aleph and OpenSanctions export them.

The followthemoney package is not used: it needs PyICU, which has to be compiled against a system library.
"""

import re
from collections import Counter
from contextlib import suppress
from datetime import date
from itertools import product
from pathlib import Path
from typing import Any

import pandas as pd

from tiefinder.errors import InputError
from tiefinder.loaders.builder import TablesBuilder
from tiefinder.loaders.content import head_text
from tiefinder.loaders.formats import Format, Request
from tiefinder.loaders.ftm import schemata as ftm
from tiefinder.loaders.ftm.entities import EntityReader, FtmEntity
from tiefinder.loaders.ftm.types import edge_ends, edge_schema, entity_types
from tiefinder.loaders.records.mail import MOST_RECIPIENTS
from tiefinder.loaders.tables import Tables
from tiefinder.loaders.times import parse_times
from tiefinder.loaders.typed_values import finite_number, one_line, own_properties
from tiefinder.loaders.vocabulary import (
    EVENT,
    LOCATED_AT,
    LOCATION,
    MASS_MAILED,
    PARTICIPATED_IN,
    PERSON,
    kind_name,
)

SIGNS = (
    re.compile(r"\A\s*+(?:\[\s*+)?\{"),
    re.compile(r'"schema"\s*:\s*"[A-Z]'),
    re.compile(r'"properties"\s*:\s*\{'),
)
TIMES = {"date": "time", "startDate": "start", "endDate": "end"}
MAX_PAIRS = 1000


class FtmReader:
    def __init__(self, request: Request) -> None:
        self._request = request
        self._entities = EntityReader(request.path).read()
        for entity in self._entities.values():
            _drop_body(entity)
        self._types = entity_types(request.path, self._entities)
        listed = zip(request.known.keys.to_pylist(), request.known.types.to_pylist(), strict=True)
        for id_, type_ in listed:
            if id_ not in self._entities and self._types.get(id_) in (PERSON, ftm.LEGAL_ENTITY):
                self._types[id_] = type_
        self._builder = TablesBuilder(request.path)
        self._positions: dict[str, int] = {}
        # For each fact so far, the entity that gives its dates.
        self._dated: list[FtmEntity | None] = []

    def read(self) -> Tables:
        for id_, type_ in self._types.items():
            self._add_entity(id_, type_)
        for entity in self._entities.values():
            if schema := edge_schema(entity):
                self._add_edge(entity, schema)
            else:
                self._add_properties(entity)
        tables = self._builder.build()
        for name, role in TIMES.items():
            if (moments := self._times(name)).notna().any():
                tables.relationships[role] = moments
        tables.notes += self._notes()
        return tables

    def _add_entity(self, id_: str, type_: str) -> None:
        entity = self._entities.get(id_)
        if entity is None or edge_schema(entity):
            position = self._builder.entity(type_, id_, [type_], declared=False)
        else:
            labels = {type_, *entity.schemata.difference(ftm.VAGUE)}
            position = self._builder.entity(type_, id_, labels, _name(entity))
        self._positions[id_] = position

    def _fact(
        self,
        ends: tuple[int, int],
        type_: str,
        line: int,
        values: dict[str, Any],
        dated: FtmEntity | None = None,
    ) -> None:
        self._builder.fact(*ends, type_, line, values)
        self._dated.append(dated)

    def _add_edge(self, entity: FtmEntity, name: str) -> None:
        schema = ftm.EDGES[name]
        for source, target in edge_ends(entity, name):
            sources, targets = entity.get(source), entity.get(target)
            is_mailing = name in ftm.MESSAGES and len(targets) > 1
            if len(sources) * len(targets) > MAX_PAIRS and not (is_mailing and len(sources) <= 2):
                cause = f"one {name} joins more than the limit of {MAX_PAIRS:,} pairs; give each pair its own"
                raise InputError(f"{self._request.path}, line {entity.line}: {cause}")
            values = _edge_values(entity, (source, target))
            values |= {"ftm_id": entity.id, "term": name, "directed": schema.directed}
            type_ = schema.fact or _fact_name(name)
            if is_mailing:
                values["weight"] = 1 / len(targets)
                type_ = MASS_MAILED if len(targets) > MOST_RECIPIENTS else type_
            for one, other in product(sources, targets):
                line = entity.properties[target][other]
                self._fact((self._positions[one], self._positions[other]), type_, line, values, entity)

    def _add_properties(self, entity: FtmEntity) -> None:
        position, name = self._positions[entity.id], _name(entity)
        for property_, texts in entity.properties.items():
            for text, value in zip(texts, _typed(property_, list(texts)), strict=True):
                if property_ in ftm.REFERENCES and text in self._positions:
                    self._add_reference(entity, property_, self._positions[text], texts[text])
                elif property_ != "name":
                    self._builder.value(position, property_, value)
                elif one_line(text) != name and text not in entity.properties.get("alias", ()):
                    self._builder.value(position, "alias", text)
        if "addressEntity" not in entity.properties and self._types[entity.id] != LOCATION:
            self._add_written_addresses(entity)

    def _add_reference(self, entity: FtmEntity, name: str, other: int, line: int) -> None:
        position = self._positions[entity.id]
        if name == "addressEntity":
            self._fact((position, other), LOCATED_AT, line, {"term": name})
        elif name in ftm.EVENT_ROLES and self._types[entity.id] == EVENT:
            self._fact((other, position), PARTICIPATED_IN, line, {"term": name}, entity)
        else:
            self._fact((position, other), _fact_name(name), line, {"term": name})

    def _add_written_addresses(self, entity: FtmEntity) -> None:
        written = entity.properties.get("address", {})
        for address, line in {
            text: line for each, line in written.items() if (text := one_line(each))
        }.items():
            location = self._builder.entity(LOCATION, address, [LOCATION], address)
            self._fact((self._positions[entity.id], location), LOCATED_AT, line, {"term": "address"})

    def _times(self, name: str) -> pd.Series:
        """Where sources disagree on a date, the widest span is taken."""
        stated = [
            (row, entity, text)
            for row, entity in enumerate(self._dated)
            if entity
            for text in entity.get(name)
        ]

        def place(position: int) -> str:
            return f"{self._request.path}, line {stated[position][1].line}"

        moments = parse_times(
            [text for *_, text in stated], self._request.options, place, end=name == "endDate"
        )
        by_fact = moments.groupby(pd.Series([row for row, *_ in stated], dtype="int64"))
        return (by_fact.max() if name == "endDate" else by_fact.min()).reindex(range(len(self._dated)))

    def _notes(self) -> list[str]:
        missing = Counter(type_ for id_, type_ in self._types.items() if id_ not in self._entities)
        halves = sum(type_ in ftm.EDGES and type_ not in ftm.MESSAGES for type_ in self._types.values())
        notes = [f"Relationships that lack an end, kept as entities: {halves:,}."] if halves else []
        if missing:
            counts = ", ".join(f"{count:,} {type_}" for type_, count in missing.most_common())
            notes.append(f"Referred to but not described in this file, and taken as: {counts}.")
        return notes


def _drop_body(entity: FtmEntity) -> None:
    if entity.schemata & ftm.MESSAGES:
        for name in ftm.BODIES:
            # A message with no subject has its text as its caption.
            if entity.caption in entity.properties.pop(name, ()):
                entity.caption = None


def _name(entity: FtmEntity) -> str | None:
    parts = [texts[0] for part in ("firstName", "middleName", "lastName") if (texts := entity.get(part))]
    names = [entity.caption, *entity.get("name"), " ".join(parts), *entity.get("full"), *entity.get("title")]
    return next(filter(None, map(one_line, filter(None, names))), None)


def _fact_name(name: str) -> str:
    return kind_name(re.sub(r"(?<=[a-z])(?=[A-Z])", "_", name))


def _edge_values(entity: FtmEntity, ends: tuple[str, str]) -> dict[str, Any]:
    """All but the ends, and but a lone date, which becomes one of the fact's times."""
    return own_properties(
        (name, value)
        for name, texts in entity.properties.items()
        if name not in ends and not (name in TIMES and len(texts) == 1 and next(iter(texts))[0].isdigit())
        for value in _typed(name, list(texts))
    )


def _typed(name: str, texts: list[str]) -> list[Any]:
    """Every value is text in the file. A date that gives only its year or month stays so."""
    if name in ftm.NUMBERS and None not in (numbers := list(map(finite_number, texts))):
        return numbers
    if name.endswith(("Date", "date")) and all(
        len(text) == len("2024-01-31") and text[4] == "-" for text in texts
    ):
        with suppress(ValueError):
            return list(map(date.fromisoformat, texts))
    return texts


def recognises(_: Path, head: bytes) -> bool:
    text = head_text(head)
    return all(sign.search(text) for sign in SIGNS)


def read(request: Request) -> Tables:
    return FtmReader(request).read()


FORMAT = Format(
    ("followthemoney", "ftm"), (".ftm", ".ijson", ".ftm.json", ".jsonl", ".ndjson"), recognises, read
)
