"""A list of people, as users save one: ids or names, one a line or in a table."""

import csv
import re
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path

from tiefinder.errors import InputError
from tiefinder.jobs.lists import list_grids
from tiefinder.jobs.spreadsheets import unescaped
from tiefinder.loaders.content import read_text
from tiefinder.loaders.options import ReadOptions
from tiefinder.loaders.tabular.detect.table_bounds import find_table
from tiefinder.loaders.tabular.files.detect import read_file_grids
from tiefinder.memory import room_for


def list_rows(people: str | Path | Iterable[str]) -> list[list[str]]:
    """For each entry, the texts that may name its person."""
    if not isinstance(people, str | Path):
        return _filled([str(each)] for each in people)
    with room_for(people):
        return _filled(_rows(Path(people)))


def _filled(rows: Iterable[list[str]]) -> list[list[str]]:
    return [cells for row in rows if (cells := [cell.strip() for cell in row if cell.strip()])]


def _rows(path: Path) -> list[list[str]]:
    if ends := _ends_of_leads(path):
        return [[unescaped(end)] for end in dict.fromkeys(ends)]
    if path.suffix.lower() == ".xlsx":
        grid = read_file_grids(path)[0]
        return [[cell or "" for cell in grid.row(at)] for at in range(len(grid.rows))]
    # The whole line comes first, since a name may hold a comma.
    lines = re.split(r"\r\n?|\n", read_text(path))
    return [
        [line, *(cell for mark in ",;\t" for cell in next(csv.reader([line], delimiter=mark)))]
        for line in lines
    ]


def _ends_of_leads(path: Path) -> list[str]:
    """Everyone in an export. Read as any other list, its ranks would pass for ids."""
    with suppress(InputError):
        for grid in list_grids(path):
            sheet = find_table(grid, ReadOptions(shape="ties", header="yes"))
            for ends in (("a_id", "b_id"), ("a_name", "b_name")):
                if set(ends) <= set(sheet.names):
                    return [cell for name in ends for cell in sheet.column(name).drop_null().to_pylist()]
    return []
