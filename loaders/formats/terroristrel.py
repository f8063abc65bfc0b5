"""The TerroristRel folder: one file for each kind of tie, each labelling the same pairs of people."""

import re
from collections import Counter
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple
from urllib.parse import unquote

import numpy as np

from tiefinder.errors import InputError
from tiefinder.loaders.builder import TablesBuilder
from tiefinder.loaders.content import read_text
from tiefinder.loaders.formats import Format, Request
from tiefinder.loaders.graphs.vertex_lists import numbered_lines
from tiefinder.loaders.tables import IRI_SCOPE, Tables
from tiefinder.loaders.vocabulary import COLLEAGUE, CONGREGATE, CONTACT, FAMILY, PERSON

KINDS = (COLLEAGUE, CONGREGATE, CONTACT, FAMILY)
ATTRIBUTES = 612
# Names hold underscores too, so only one that starts an IRI parts the two people.
BETWEEN_PEOPLE = re.compile(r"_(?=https?://)")

Pair = tuple[str, str]


@dataclass(frozen=True)
class Rows:
    """The rows of the four files, aligned, in the order of the colleague file."""

    people: list[str]  # IRIs, sorted
    pairs: np.ndarray  # (rows, 2) positions in `people`, in the id's order
    labels: dict[str, np.ndarray]  # for each kind, (rows,) bool
    lines: dict[str, np.ndarray]  # for each kind, (rows,) the line in that kind's file
    attributes: np.ndarray  # (people, 612) bool


class _Row(NamedTuple):
    line: int
    positive: bool
    bits: np.ndarray


def read_rows(folder: Path) -> Rows:
    files = {kind: _read_file(_file(folder, kind), kind) for kind in KINDS}
    pairs = list(files[COLLEAGUE])
    people = sorted({person for pair in pairs for person in pair})
    positions = {person: position for position, person in enumerate(people)}
    attributes = np.zeros((len(people), ATTRIBUTES), dtype=bool)
    for kind, rows in files.items():
        if odd := sorted(rows.keys() ^ pairs):
            raise InputError(
                f"{_file(folder, kind)}: the pair {'_'.join(odd[0])} is in only one of this file and"
                f" {_file(folder, COLLEAGUE).name}; the four files must list the same pairs"
            )
        for pair, row in rows.items():
            attributes[[positions[person] for person in pair]] |= row.bits
    return Rows(
        people=people,
        pairs=np.array([[positions[person] for person in pair] for pair in pairs]),
        labels={kind: np.array([rows[pair].positive for pair in pairs]) for kind, rows in files.items()},
        lines={kind: np.array([rows[pair].line for pair in pairs]) for kind, rows in files.items()},
        attributes=attributes,
    )


def _file(folder: Path, kind: str) -> Path:
    return folder / f"TerroristRel_{kind.capitalize()}.nodes"


def _read_file(path: Path, kind: str) -> dict[Pair, _Row]:
    rows: dict[Pair, _Row] = {}
    for line, text in numbered_lines(read_text(path)):
        if fields := text.split():
            pair, row = _read_row(fields, kind.lower(), path, line)
            if rows.setdefault(pair, row) is not row:
                raise InputError(f"{path}, line {line}: repeats the pair of line {rows[pair].line}")
    if not rows:
        raise InputError(f"{path}: the file is empty")
    return rows


def _read_row(fields: list[str], label: str, path: Path, line: int) -> tuple[Pair, _Row]:
    people, bits = BETWEEN_PEOPLE.split(fields[0]), fields[1:-1]
    if len(people) != 2 or not all(people):
        raise InputError(f"{path}, line {line}: the id must be two IRIs joined by '_'")
    if len(bits) != 2 * ATTRIBUTES or not set(bits) <= {"0", "1"}:
        raise InputError(f"{path}, line {line}: expected an id, {2 * ATTRIBUTES:,} bits (0 or 1) and a label")
    if fields[-1].lower() not in (label, f"non-{label}"):
        raise InputError(f"{path}, line {line}: the label must be {label} or non-{label}")
    is_set = np.frombuffer("".join(bits).encode(), dtype="S1") == b"1"
    return (people[0], people[1]), _Row(line, fields[-1].lower() == label, is_set.reshape(2, ATTRIBUTES))


def _names(people: list[str]) -> list[str]:
    """The IRI's fragment. Where that is empty or shared, the document tells people apart."""
    parts = [person.partition("#") for person in people]
    names = [unquote(fragment).replace("_", " ").strip() for _, _, fragment in parts]
    counts = Counter(names)
    return [
        name if name and counts[name] == 1 else f"{name or 'Unnamed'} ({document.split('/document/')[-1]})"
        for name, (document, _, _) in zip(names, parts, strict=True)
    ]


def _read(request: Request) -> Tables:
    if not request.path.is_dir():
        raise InputError(f"{request.path}: is one part of TerroristRel; load the folder that holds all four")
    rows, builder = read_rows(request.path), TablesBuilder(request.path)
    for person, name, bits in zip(rows.people, _names(rows.people), rows.attributes, strict=True):
        entity = builder.entity(IRI_SCOPE, person, [PERSON], name)
        for bit in np.flatnonzero(bits):
            builder.value(entity, "attributes", f"a{bit + 1:03}")
    for kind, positive in rows.labels.items():
        for (first, second), line in zip(rows.pairs[positive], rows.lines[kind][positive], strict=True):
            builder.fact(first, second, kind, line, {"sheet": _file(request.path, kind).name})
    return builder.build()


def _recognises(path: Path, head: bytes) -> bool:
    return any(_file(path, kind).exists() or path == _file(path.parent, kind) for kind in KINDS)


FORMAT = Format(names=("terroristrel",), suffixes=(), recognises=_recognises, read=_read)
