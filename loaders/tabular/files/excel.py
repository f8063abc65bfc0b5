"""The sheets of an Excel workbook, as grids."""

import io
import zipfile
from pathlib import Path

import numpy as np
from python_calamine import CalamineSheet, CalamineWorkbook, SheetTypeEnum, SheetVisibleEnum

from tiefinder.errors import InputError
from tiefinder.loaders.content import read_bytes
from tiefinder.loaders.tabular.files.excel_limits import check_workbook
from tiefinder.loaders.tabular.grid import Grid, text_column

MAX_SHEET_NAME = 31


def read_workbook(path: Path) -> list[Grid]:
    data = read_bytes(path)
    try:
        with zipfile.ZipFile(io.BytesIO(data)) as archive:
            if "xl/workbook.xml" not in archive.namelist():
                raise InputError(
                    f"{path}: is a zip archive but no xlsx workbook; unpack it, or save it as xlsx"
                )
            check_workbook(path, archive)
        book = CalamineWorkbook.from_filelike(io.BytesIO(data))
        sheets = [sheet for sheet in book.sheets_metadata if sheet.typ == SheetTypeEnum.WorkSheet]
        grids = [_grid(path, book.get_sheet_by_name(sheet.name, load_merged_cells=True)) for sheet in sheets]
        for grid, sheet in zip(grids, sheets, strict=True):
            grid.hidden = sheet.visible != SheetVisibleEnum.Visible
        return grids
    except (InputError, MemoryError, KeyboardInterrupt, SystemExit):
        raise
    # A panic in the parser's Rust code is no Exception, and its class cannot be imported.
    except BaseException as error:
        raise InputError(f"{path}: the workbook is damaged or cut off ({error}); save it again") from error


def _grid(path: Path, sheet: CalamineSheet) -> Grid:
    rows = sheet.to_python()
    top, left = sheet.start or (0, 0)
    for (first, column), (last, last_column) in sheet.merged_cell_ranges or ():
        if column == last_column and first >= top and 0 <= column - left < sheet.width:
            _fill_down(rows, first - top, last - top, column - left)
    used = [number for number, row in enumerate(rows) if row.count("") < len(row)]
    return Grid(
        name=sheet.name,
        origin=f"{path}, sheet {sheet.name!r}",
        columns=[text_column(cells) for cells in zip(*(rows[number] for number in used), strict=True)],
        rows=np.array(used, np.int64) + top + 1,
        in_workbook=True,
        named_as_file=sheet.name == path.stem[:MAX_SHEET_NAME],
    )


def _fill_down(rows: list[list], first: int, last: int, column: int) -> None:
    """A cell merged over several rows belongs to each of them."""
    for number in range(first + 1, min(last + 1, len(rows))):
        if rows[number][column] != "" or rows[first][column] == "":
            break
        rows[number][column] = rows[first][column]
