"""The entities of a FollowTheMoney file, each put together from its fragments and nested copies."""

import json
import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from tiefinder.errors import InputError
from tiefinder.loaders.content import MAX_NESTING, read_text
from tiefinder.loaders.ftm.schemata import EDGES, REFERENCES

BETWEEN = re.compile(r"[\s,]*+")
SURROGATE = re.compile(r"\\u[dD][89a-fA-F]")
# A nested entity takes an object, its properties and a list.
MAX_DEPTH = MAX_NESTING // 3
TOO_DEEP = f"the JSON is nested past the limit of {MAX_NESTING}; export one entity a line"
OWN_KEYS = ("id", "schema", "properties", "caption")


@dataclass(slots=True)
class FtmEntity:
    id: str
    line: int
    caption: str | None = None
    schemata: set[str] = field(default_factory=set)
    # Each property's distinct values, in order, with the line of the first fragment that has each.
    properties: dict[str, dict[str, int]] = field(default_factory=dict)

    def get(self, name: str) -> list[str]:
        return list(self.properties.get(name, ()))


class EntityReader:
    def __init__(self, path: Path) -> None:
        self._path = path
        self._line = 1
        self._entities: dict[str, FtmEntity] = {}

    def read(self) -> dict[str, FtmEntity]:
        for document in self._documents(read_text(self._path).rstrip()):
            self._add(document, 1)
        return self._entities

    def _error(self, cause: str) -> InputError:
        return InputError(f"{self._path}, line {self._line}: {cause}")

    def _documents(self, text: str) -> Iterator[Any]:
        """The items of one array, or objects one after another, on one line each or several."""
        if "\n" not in text:
            text = text.replace("\r", "\n")
        position, stop, counted = 0, len(text), 0
        if text.lstrip().startswith("["):
            position, stop = text.index("[") + 1, stop - 1
            if not text.endswith("]"):
                self._line += text.count("\n")
                raise self._error("the array has no closing ']', so the file is cut off; copy it again")
        while (position := _after_separators(text, position)) < stop:
            self._line += text.count("\n", counted, position)
            counted = position
            document, position = self._decode(text, position)
            yield document
        if position > stop:
            raise self._error("the array has no closing ']', so the file is cut off; copy it again")

    def _decode(self, text: str, position: int) -> tuple[Any, int]:
        try:
            document, end = DECODER.raw_decode(text, position)
            if SURROGATE.search(text, position, end):
                json.dumps(document, ensure_ascii=False).encode()
        except json.JSONDecodeError as error:
            raise self._error(
                f"the JSON is broken or cut off ({error}); mend it or export it again"
            ) from None
        except UnicodeEncodeError:
            raise self._error("a \\u escape gives half of a character; mend or remove it") from None
        except RecursionError:
            raise self._error(TOO_DEEP) from None
        return document, end

    def _add(self, document: Any, depth: int) -> FtmEntity:
        if depth > MAX_DEPTH:
            raise self._error(TOO_DEEP)
        if not _is_entity(document):
            raise self._error('expected an entity: an object with an "id", a "schema" and its "properties"')
        id_ = document["id"].strip()
        entity = self._entities.setdefault(id_, FtmEntity(id_, self._line))
        entity.schemata.add(document["schema"].strip())
        if isinstance(caption := document.get("caption"), str) and caption.strip() != document["schema"]:
            entity.caption = entity.caption or caption.strip()
        context = [(name, value) for name, value in document.items() if name not in OWN_KEYS]
        for name, values in [*(document.get("properties") or {}).items(), *context]:
            for value in values if isinstance(values, list) else [values]:
                if name and (text := self._text(entity, name, value, depth)):
                    entity.properties.setdefault(name, {}).setdefault(text, self._line)
        return entity

    def _text(self, entity: FtmEntity, name: str, value: Any, depth: int) -> str | None:
        if isinstance(value, str):
            return value.strip()
        if isinstance(value, dict) and "schema" in value:
            nested = self._add(value, depth + 1)
            return nested.id if name in REFERENCES or not _points_back(nested, entity) else None
        if _depth(value) + 3 * depth > MAX_NESTING:
            raise self._error(TOO_DEEP)
        return None if value is None else json.dumps(value, ensure_ascii=False)


# Numbers stay as written: an id may be one, of any length.
DECODER = json.JSONDecoder(parse_int=str, parse_float=str, parse_constant=lambda _: None)


def _after_separators(text: str, position: int) -> int:
    match = BETWEEN.match(text, position)
    return match.end() if match else position


def _is_entity(document: Any) -> bool:
    return (
        isinstance(document, dict)
        and all(isinstance(document.get(key), str) and document[key].strip() for key in ("id", "schema"))
        and isinstance(document.get("properties") or {}, dict)
    )


def _points_back(nested: FtmEntity, parent: FtmEntity) -> bool:
    """Nested exports also list a person's memberships and sanctions, which state the link themselves."""
    if not nested.schemata.isdisjoint(EDGES):
        return True
    return any(parent.id in values for name, values in nested.properties.items() if name in REFERENCES)


def _depth(value: Any) -> int:
    depth, level = 0, [value]
    while level := [found for found in level if isinstance(found, dict | list)]:
        depth += 1
        level = [item for found in level for item in (found.values() if isinstance(found, dict) else found)]
    return depth
