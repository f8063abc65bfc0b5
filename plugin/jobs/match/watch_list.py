"""Reading a list that is to be screened: any source of people or companies, or bare names, one a line."""

import csv
import re
from pathlib import Path

import numpy as np
import pandas as pd

from tiefinder.errors import InputError
from tiefinder.jobs.lists import refuse_list
from tiefinder.jobs.spreadsheets import unescaped
from tiefinder.loaders.content import read_head, read_text
from tiefinder.loaders.lexicon import COLUMNS, is_among
from tiefinder.loaders.options import ReadOptions
from tiefinder.loaders.reading import is_table, read_source
from tiefinder.loaders.tables import FACT_COLUMNS, Tables
from tiefinder.loaders.tabular.detect.header import HEADING_ROWS
from tiefinder.loaders.tabular.files.detect import PARQUET, ZIP
from tiefinder.loaders.tabular.words import is_key_name
from tiefinder.loaders.typed_values import one_line
from tiefinder.loaders.vocabulary import PERSON
from tiefinder.progress import notice

_SEPARATOR = r"[,;\t|]"


def read_watch_list(path: Path, layouts: str | None) -> tuple[Tables, np.ndarray]:
    """Also a mask of the entries that were read as people, though the list does not say that they are."""
    if not is_table(path):
        tables = read_source(path)
        return tables, np.zeros(len(tables.entities), bool)
    if names := _bare_names(path):
        return _as_tables(names), np.ones(len(set(names)), bool)
    try:
        tables = read_source(path, ReadOptions(shape="people", layouts=layouts))
    except InputError as error:
        refuse_list(error, "give one entry a row, under headings such as id and name")
    # Without the sentences that name a load's options.
    for note in tables.notes[1:]:
        notice(re.sub(r"(?<=\.) [^.]* --.*", "", note))
    # By default a table's rows are taken for people, which only a date of birth bears out.
    is_either = np.array([tuple(labels) == (PERSON,) for labels in tables.entities["labels"]], bool)
    values = tables.values
    births = [field for field in values["name"].unique() if is_among(field, COLUMNS["birth"])]
    is_either[values["entity"][values["name"].isin(births)].to_numpy(int)] = False
    return tables, is_either


def _bare_names(path: Path) -> list[str]:
    """Empty for a table of several columns. Read as one, `Venmoor, Orla` would be two cells."""
    if read_head(path).startswith((ZIP, PARQUET)):
        return []
    lines = (line.strip().strip(",;") for line in read_text(path).splitlines())
    names = [_unquoted(line) for line in lines if line and not line.startswith(("#", "```"))]
    head = [[cell.strip(' "') for cell in re.split(_SEPARATOR, name)] for name in names[:HEADING_ROWS]]
    if (at := next((at for at, row in enumerate(head) if any(map(_is_heading, row))), None)) is not None:
        return (
            names[at + 1 :]
            if len(head[at]) == 1 and not any(map(_is_heading, _cells(head[at + 1 :])))
            else []
        )
    return [] if any(re.search(rf"{_SEPARATOR}.*\d|\d.*{_SEPARATOR}", name) for name in names) else names


def _cells(rows: list[list[str]]) -> list[str]:
    return [cell for row in rows if len(row) > 1 for cell in row]


def _is_heading(cell: str) -> bool:
    return is_key_name(cell) or is_among(cell, (*COLUMNS["given_name"], *COLUMNS["surname"]))


def _unquoted(line: str) -> str:
    cells = next(csv.reader([line])) if line.startswith('"') else []
    return one_line(unescaped(cells[0] if len(cells) == 1 else line))


def _as_tables(names: list[str]) -> Tables:
    names = list(dict.fromkeys(names))
    entities = {"scope": PERSON, "id": names, "name": names, "labels": [(PERSON,)] * len(names)}
    return Tables(
        pd.DataFrame(entities).assign(declared=True),
        pd.DataFrame(columns=["entity", "name", "value", "datatype"]),
        pd.DataFrame(columns=FACT_COLUMNS),
    )
