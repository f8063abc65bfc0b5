"""Tells a workbook, a Parquet file and text apart by their first bytes."""

import re
from pathlib import Path

from tiefinder.errors import InputError
from tiefinder.loaders.content import read_head
from tiefinder.loaders.tabular.files.excel import read_workbook
from tiefinder.loaders.tabular.files.parquet import read_parquet
from tiefinder.loaders.tabular.files.text import read_delimited
from tiefinder.loaders.tabular.grid import Grid

ZIP = b"PK\x03\x04"
PARQUET = b"PAR1\x15"
OLD_EXCEL = b"\xd0\xcf\x11\xe0"
BYTE_ORDER_MARKS = (b"\xff\xfe", b"\xfe\xff", b"\0\0\xfe\xff")
MARKUP = re.compile(rb'<[?!h]|\{["\r\n]|\[[\[{\r\n]')


def read_file_grids(path: Path) -> list[Grid]:
    head = read_head(path)
    if head.startswith(ZIP):
        return read_workbook(path)
    if head.startswith(PARQUET):
        return [read_parquet(path)]
    if head.startswith(OLD_EXCEL):
        raise InputError(
            f"{path}: is an old or password-protected Office file; save it as xlsx with no password"
        )
    if not head.startswith(BYTE_ORDER_MARKS) and _is_binary(head):
        raise InputError(f"{path}: is not a table in text, xlsx or Parquet; save it as one of those")
    if MARKUP.match(head.lstrip(b"\xef\xbb\xbf \t\r\n")):
        raise InputError(f"{path}: holds markup or JSON of no known format; save it as CSV, or give --format")
    return [read_delimited(path)]


def _is_binary(head: bytes) -> bool:
    controls = len(head) - len(head.translate(None, bytes([*range(1, 9), *range(14, 26)])))
    return controls > len(head) / 50
