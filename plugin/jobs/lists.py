"""A list that the user gives to choose by. Unlike a source, it may be one of our exports."""

from pathlib import Path
from typing import NoReturn

import pandas as pd

from tiefinder.errors import InputError
from tiefinder.loaders.content import read_text
from tiefinder.loaders.exports import ExportError, json_pairs
from tiefinder.loaders.reading import is_table, read_source
from tiefinder.loaders.tabular.files.dataframe import frame_grid
from tiefinder.loaders.tabular.files.detect import read_file_grids
from tiefinder.loaders.tabular.grid import Grid


def list_grids(path: Path) -> list[Grid]:
    """A table as it is, and the ends of the ties or leads in any other file."""
    try:
        if is_table(path):
            return read_file_grids(path)
        tables = read_source(path)
        ends = tables.entities["id"].to_numpy()[tables.relationships[["from_entity", "to_entity"]]].tolist()
    except ExportError as error:
        ends = list(error.pairs or json_pairs(read_text(path)))
    except InputError as error:
        refuse_list(error, "give a table of ids or names, as CSV or xlsx")
    return [frame_grid(pd.DataFrame(ends, columns=["a_id", "b_id"]), path.name, str(path))]


def refuse_list(error: InputError, advice: str) -> NoReturn:
    """With this advice, where a load's names options that the commands which take a list lack."""
    cause, _, for_a_load = str(error).rpartition("; ")
    if " --" in for_a_load:
        raise InputError(f"{cause}; {advice}") from error
    raise error
