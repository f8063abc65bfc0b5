"""A table as an Excel workbook, in which text stays text.

XlsxWriter makes the workbook. The rows are put in here, as it takes longer over them than scoring did.
"""

import io
import re
from collections.abc import Iterator
from datetime import datetime, timedelta
from functools import lru_cache
from html import escape
from itertools import repeat
from numbers import Real
from pathlib import Path
from typing import Any
from zipfile import ZIP_DEFLATED, ZipFile

import numpy as np
import pandas as pd
import xlsxwriter
from xlsxwriter.utility import xl_col_to_name

from tiefinder.errors import InputError

MOST_ROWS, MOST_LETTERS = 1_048_575, 32_767
ROWS_AT_ONCE = 10_000
_SHEET = "xl/worksheets/sheet1.xml"
_DAY_ZERO = datetime(1899, 12, 30)
# Excel spells as _x000B_ what XML cannot hold, and so also the start of any text that looks like that.
_SPELT_OUT = re.compile("[\x00-\x08\x0b-\x1f\ud800-\udfff\ufffe\uffff]|_(?=x[0-9a-fA-F]{4}_)")


def write_xlsx(table: pd.DataFrame, path: Path, title: str) -> None:
    if len(table) > MOST_ROWS:
        raise InputError(
            f"A sheet holds {MOST_ROWS:,} rows, not {len(table):,}. Use --limit, or write a .csv."
        )
    blank, date_style = _without_rows(table, title)
    with ZipFile(blank) as parts, ZipFile(path, "w", ZIP_DEFLATED, compresslevel=1) as workbook:
        for name in parts.namelist():
            with workbook.open(name, "w") as part:
                content = parts.read(name)
                if name == _SHEET:
                    part.write(b"".join(content.partition(b"</row>")[:2]))
                    part.writelines(_rows(table, date_style))
                    content = content[content.index(b"</sheetData>") :]
                part.write(content)


def _without_rows(table: pd.DataFrame, title: str) -> tuple[io.BytesIO, int]:
    """The workbook with only its heading, and the number of its style for dates."""
    file, last = io.BytesIO(), (len(table), len(table.columns) - 1)
    with xlsxwriter.Workbook(file, {"in_memory": True}) as workbook:
        sheet, dates = workbook.add_worksheet(title), workbook.add_format({"num_format": "yyyy-mm-dd hh:mm"})
        # This makes it note how far the sheet reaches, and keep the style.
        sheet.write_blank(*last, None, dates)
        bold = workbook.add_format({"bold": True})
        for column, name in enumerate(table.columns):
            sheet.write_string(0, column, name, bold)
            sheet.set_column(column, column, 80 if name == "why" else 24 if "_" in name else 12)
        sheet.freeze_panes(1, 0)
        sheet.autofilter(0, 0, *last)
    return file, dates.xf_index


def _rows(table: pd.DataFrame, date_style: int) -> Iterator[bytes]:
    cells = "".join(f'<c r="{xl_col_to_name(at)}{{0}}"{{{at + 1}}}' for at in range(len(table.columns)))
    row = f'<row r="{{0}}">{cells}</row>'
    for start in range(0, len(table), ROWS_AT_ONCE):
        part = table.iloc[start : start + ROWS_AT_ONCE]
        part, cell = part.astype(object).where(part.notna(), None), lru_cache(None, typed=True)(_cell)
        columns = (map(cell, column.tolist(), repeat(date_style)) for _, column in part.items())
        yield "".join(map(row.format, range(start + 2, start + 2 + len(part)), *columns)).encode()


def _cell(value: Any, date_style: int) -> str:
    """All that follows a cell's address. Nothing is ever written as a formula or a link."""
    if value is None:
        return "/>"
    if isinstance(value, bool | np.bool_):
        return f' t="b"><v>{int(value)}</v></c>'
    if isinstance(value, datetime):
        days = (value.replace(tzinfo=None) - _DAY_ZERO) / timedelta(days=1)
        return f' s="{date_style}"><v>{days:.16G}</v></c>'
    if not isinstance(value, str) and isinstance(value, Real):
        return f"><v>{value:.16G}</v></c>"
    text = _SPELT_OUT.sub(lambda found: f"_x{ord(found[0]):04X}_", str(value)[:MOST_LETTERS])
    return f' t="inlineStr"><is><t xml:space="preserve">{escape(text, quote=False)}</t></is></c>'
