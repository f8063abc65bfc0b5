"""CSV, TSV and text separated by spaces, as a grid that knows the line of each row."""

import csv
import io
import re
from collections.abc import Iterator
from itertools import pairwise
from pathlib import Path

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.csv as arrow_csv

from tiefinder.errors import InputError
from tiefinder.loaders.content import HEAD_BYTES, head_text, read_head, read_text
from tiefinder.loaders.tabular.detect.adjacency import adjacency_grid
from tiefinder.loaders.tabular.detect.header import HEADING_ROWS
from tiefinder.loaders.tabular.files.separators import (
    COMMENT,
    Dialect,
    find_dialect,
    without_dictionaries,
    without_padding,
)
from tiefinder.loaders.tabular.grid import (
    TEXT,
    Grid,
    check_width,
    counted,
    mask_of,
    ragged_error,
    trimmed,
)
from tiefinder.loaders.tabular.words import find_ends, is_key_name
from tiefinder.memory import expect_to_take

MAX_ROW_BYTES = 16 * 1024**2
# Titles and footnotes are few: past this many rows of another width, the file is not a table.
MAX_RAGGED_ROWS = 1_000

csv.field_size_limit(max(csv.field_size_limit(), MAX_ROW_BYTES))


def read_delimited(path: Path) -> Grid:
    return _grid(path, _content(read_text(path)))


def read_first_rows(path: Path) -> Grid:
    """Enough to recognise a table by, with only its ASCII characters."""
    text = head_text(head := read_head(path))
    if len(head) == HEAD_BYTES:
        whole_rows = re.match(r'(?:(?:[^"\r\n]++|"[^"]*+"|(?!))*+[\r\n]|(?!))*+', text)
        text = whole_rows[0] if whole_rows else ""
    return _grid(path, _content(text))


def _grid(path: Path, data: bytes) -> Grid:
    data = without_dictionaries(data)
    dialect = find_dialect(data)
    if neighbours := adjacency_grid(path, data, dialect.separator):
        return neighbours
    check_width(str(path), dialect.width)
    data = without_padding(data, dialect.separator)
    grid = _Parser(path, dialect).grid(data)
    _drop_comments(grid)
    return grid


def _content(text: str) -> bytes:
    """With one kind of line end, and an empty last line that only an unclosed quote can swallow."""
    data = text.removesuffix("\x1a").encode(errors="replace")
    if b"\r" in data:
        data = data.replace(b"\r\n", b"\n").replace(b"\r", b"\n")
    if b"\0" in data:
        data = data.replace(b"\0", b"")
    return data + b"\n\n"


class _Parser:
    """Arrow parses the rows of the usual width, and hands over the few others."""

    def __init__(self, path: Path, dialect: Dialect) -> None:
        self.path, self.dialect = path, dialect
        # By the number of the record, from 0.
        self.others: dict[int, list[str]] = {}
        self.ragged: dict[int, int] = {}

    def grid(self, data: bytes) -> Grid:
        table = self._parse(data)
        records = table.num_rows + len(self.others)
        one_line_each = b'"' not in data or records == data.count(b"\n")
        lines = (
            np.arange(1, records + 1) if one_line_each else np.fromiter(self._strict_lines(data), np.int64)
        )
        if len(lines) != records:
            raise InputError(f"{self.path}: its quotes do not pair up; save it again as CSV")
        return Grid(
            name=self.path.name,
            origin=str(self.path),
            columns=self._with_others(table),
            rows=lines,
            row_word="line",
            cited_as="row" if one_line_each and self.dialect.separator != " " else "line",
            separator=self.dialect.separator,
            ragged={int(lines[record]): width for record, width in self.ragged.items()},
        )

    def _parse(self, data: bytes) -> pa.Table:
        names = [str(number) for number in range(self.dialect.width)]
        parsing = arrow_csv.ParseOptions(
            delimiter=self.dialect.separator,
            newlines_in_values=b'"' in data,
            ignore_empty_lines=False,
            invalid_row_handler=self._other_row,
        )
        # Only without threads does Arrow number the rows that it hands over.
        reading = arrow_csv.ReadOptions(column_names=names, use_threads=False, block_size=MAX_ROW_BYTES)
        converting = arrow_csv.ConvertOptions(column_types=dict.fromkeys(names, TEXT), check_utf8=False)
        # The table with an offset for each cell, and the parser's copies of one block.
        cells = data.count(self.dialect.separator.encode()) + data.count(b"\n")
        expect_to_take(len(data) + 8 * cells + 2 * min(len(data), MAX_ROW_BYTES))
        try:
            return arrow_csv.read_csv(pa.BufferReader(data), reading, parsing, converting)
        except pa.ArrowInvalid as error:
            raise self._refusal(data) from error

    def _other_row(self, row: arrow_csv.InvalidRow) -> str:
        try:
            cells = next(csv.reader(io.StringIO(row.text), delimiter=self.dialect.separator), [])
        except csv.Error:
            return "error"
        width = self.dialect.width
        if COMMENT.match(row.text):
            cells = self._commented_header(row.text)
        elif "".join(cells[width:] if len(cells) > width else cells).strip():
            self.ragged[row.number - 1] = len(cells)
        self.others[row.number - 1] = cells[:width] + [""] * (width - len(cells))
        return "error" if len(self.ragged) > MAX_RAGGED_ROWS else "skip"

    def _commented_header(self, text: str) -> list[str]:
        names = text.lstrip("#%/ \t").split(self.dialect.separator)
        return names if len(names) == self.dialect.width and find_ends(names) else ["#"]

    def _with_others(self, table: pa.Table) -> list[pa.Array]:
        """The columns, with the rows that were handed over back in their places."""
        cuts = [record - earlier for earlier, record in enumerate(self.others)]
        columns = []
        for at, usual in enumerate(table.columns):
            others = pa.array([cells[at] for cells in self.others.values()], TEXT)
            pieces = []
            for number, (start, stop) in enumerate(pairwise([0, *cuts, len(usual)])):
                pieces += [*usual[start:stop].chunks, others[number : number + 1]]
            columns.append(trimmed(pa.concat_arrays(pieces)))
        return columns

    def _strict_lines(self, data: bytes) -> Iterator[int]:
        """Arrow lets a stray quote join rows without a word, so cells of several lines are checked."""
        text = io.TextIOWrapper(io.BytesIO(data), encoding="utf-8", newline="\n")
        records = csv.reader(text, delimiter=self.dialect.separator, strict=True)
        line = 1
        try:
            for _ in records:
                yield line
                line = records.line_num + 1
        except csv.Error as error:
            raise InputError(
                f"{self.path}, line {line}: a quote is not closed, or the file is cut off ({error});"
                ' close it, and write a quote inside a cell as ""'
            ) from error

    def _refusal(self, data: bytes) -> InputError:
        lines = np.fromiter(self._strict_lines(data), np.int64)
        if len(self.ragged) <= MAX_RAGGED_ROWS:
            return InputError(f"{self.path}: a row is longer than the limit of {MAX_ROW_BYTES >> 20} MiB")
        record = next(record for record in self.ragged if record > HEADING_ROWS)
        return ragged_error(f"{self.path}, line {lines[record]}", self.ragged[record], self.dialect.width)


def _drop_comments(grid: Grid) -> None:
    """A mark and a space start a comment. `#7` may be a key, and `#` may head a column of row numbers."""
    first = grid.columns[0]
    marked = np.flatnonzero(mask_of(pc.is_in(pc.utf8_slice_codeunits(first, 0, 1), pa.array(list("#%`/")))))
    comments = marked[mask_of(pc.match_substring_regex(first.take(marked), r"^([#%]+|//)(\s|$)|^```"))]
    wanted = np.ones(len(first), bool)
    wanted[comments] = False
    for position in map(int, comments[:HEADING_ROWS]):
        names = [(cell or "").lstrip("#% ") for cell in grid.row(position)]
        wanted[position] = bool(find_ends(names)) or any(map(is_key_name, names[:2]))
    if not wanted.all():
        grid.notes.append(f"skipped {counted(int((~wanted).sum()), 'comment line')}")
    grid.keep(wanted)
