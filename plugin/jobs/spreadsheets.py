"""Tables that people open in a spreadsheet, where a name must stay text."""

import re
from pathlib import Path

import pandas as pd

from tiefinder.errors import InputError

XLSX_ROWS = 1_048_575
# A spreadsheet takes a cell that begins so for a formula.
_FORMULA = r"^(?=\s*[=+\-@]|[\t\r])"


def write_csv(table: pd.DataFrame, path: Path) -> None:
    """With an apostrophe before any formula, and the byte order mark by which Excel knows UTF-8."""
    escaped = table.astype(object).replace(_FORMULA, "'", regex=True)
    escaped.to_csv(path, index=False, encoding="utf-8-sig")


def unescaped(cell: str) -> str:
    """A cell of such a CSV as it was."""
    return cell[1:] if cell.startswith("'") and re.match(_FORMULA, cell[1:]) else cell


def write_xlsx(table: pd.DataFrame, path: Path, title: str = "Leads") -> None:
    import xlsxwriter

    if len(table) > XLSX_ROWS:
        raise InputError(
            f"A sheet holds {XLSX_ROWS:,} rows, not {len(table):,}. Use --limit, or write a .csv."
        )
    options = {"constant_memory": True, "remove_timezone": True, "default_date_format": "yyyy-mm-dd hh:mm"}
    with path.open("wb") as file, xlsxwriter.Workbook(file, options) as workbook:
        sheet = workbook.add_worksheet(title)
        # Otherwise text that looks like a formula or a link would become one.
        sheet.add_write_handler(str, lambda sheet, *cell: sheet.write_string(*cell))
        sheet.write_row(0, 0, list(table.columns), workbook.add_format({"bold": True}))
        cells = table.astype(object).where(table.notna(), None)
        for number, row in enumerate(cells.itertuples(index=False), 1):
            sheet.write_row(number, 0, row)
        for column, name in enumerate(table.columns):
            sheet.set_column(column, column, 80 if name == "why" else 24 if "_" in name else 12)
        sheet.freeze_panes(1, 0)
        sheet.autofilter(0, 0, len(table), len(table.columns) - 1)
