"""Companies House's snapshot of persons with significant control: a JSON record a line, read as a table."""

import re
from pathlib import Path

import pandas as pd
import pyarrow as pa

from tiefinder.errors import InputError
from tiefinder.loaders.content import head_text, read_text
from tiefinder.loaders.formats import Format, Request
from tiefinder.loaders.lines import filled_lines
from tiefinder.loaders.tables import Tables
from tiefinder.loaders.tabular.files.dataframe import frame_grid
from tiefinder.loaders.tabular.source import read_grids

OPENING = re.compile(r'\s*\{\s*"company_number"\s*:\s*"\w+"\s*,\s*"data"\s*:')


def recognises(_: Path, head: bytes) -> bool:
    return bool(OPENING.match(head_text(head)))


def read(request: Request) -> Tables:
    from pyarrow.json import read_json

    path, data = request.path, read_text(request.path).encode()
    try:
        table = read_json(pa.BufferReader(data))
    except pa.ArrowException as error:
        raise InputError(f"{path}: is not one JSON record a line ({error}); is it cut off?") from error
    while any(pa.types.is_struct(column.type) for column in table.columns):
        table = table.flatten()
    grid = frame_grid(table.to_pandas(types_mapper=pd.ArrowDtype), path.name, str(path))
    if len(lines := filled_lines(data)) == len(grid.rows):
        grid.rows, grid.row_word, grid.cited_as = lines, "line", "line"
    return read_grids(str(path), [grid], request.options, request.known)


FORMAT = Format(names=("psc",), suffixes=(), recognises=recognises, read=read)
