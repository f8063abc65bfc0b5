"""Cells as text, whatever file they came from: first as they lie (Grid), then under a header (Sheet)."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from datetime import datetime, time

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from tiefinder.errors import InputError

TEXT = pa.large_string()
MAX_COLUMNS = 20_000
# What is recognised is recognised from this many rows; what is loaded is checked in all of them.
SAMPLE_ROWS = 2_000
PADDING = " \t\r\n\v\f\0\x1a\xa0\u2002\u2003\u2007\u2009\u200b\u200e\u200f\u202f\u3000\ufeff"


@dataclass(kw_only=True)
class Cells:
    # The name of the sheet, or else of the file.
    name: str
    # What a message starts with.
    origin: str
    # Trimmed, and null where blank.
    columns: list[pa.Array]
    # Each row's number in the source, from 1.
    rows: np.ndarray
    row_word: str = "row"
    # What a citation calls it. A line of CSV is also a row, unless some cell holds a line break.
    cited_as: str = "row"
    in_workbook: bool = False
    # A spreadsheet program names the sheet of a CSV after the file, which says nothing of its ties.
    named_as_file: bool = False
    hidden: bool = False
    separator: str | None = None
    notes: list[str] = field(default_factory=list)
    # The comment lines with which a text file opens.
    comments: list[str] = field(default_factory=list)
    # The rows above the table, and what a cover sheet says of it.
    titles: list[str] = field(default_factory=list)

    @property
    def semicolons(self) -> bool:
        """Semicolons separate cells where a comma is the decimal mark."""
        return self.separator == ";"

    def place(self, position: int) -> str:
        return f"{self.origin}, {self.row_word} {self.rows[position]}"

    def row(self, position: int) -> list[str | None]:
        return [column[position].as_py() for column in self.columns]

    def keep(self, wanted: np.ndarray) -> None:
        if not wanted.all():
            mask = pa.array(wanted)
            self.columns = [column.filter(mask) for column in self.columns]
            self.rows = self.rows[wanted]

    def take(self, positions: np.ndarray) -> None:
        self.columns = [column.take(positions) for column in self.columns]
        self.rows = self.rows[positions]

    def skip(self, count: int) -> None:
        self.columns = [column[count:] for column in self.columns]
        self.rows = self.rows[count:]


@dataclass(kw_only=True)
class Grid(Cells):
    # Column names that the format keeps apart from the cells.
    header: list[str | None] | None = None
    # For lines of text with too few or too many cells, how many they have.
    ragged: dict[int, int] = field(default_factory=dict)


@dataclass(kw_only=True)
class Sheet(Cells):
    # The header as written, or None if there is none; and a distinct name for every column.
    header: list[str | None] | None
    names: list[str]

    def column(self, name: str) -> pa.Array:
        return self.columns[self.names.index(name)]

    def put(self, name: str, column: pa.Array) -> None:
        self.columns = [column if held == name else old for held, old in self.named_columns()]

    def add(self, name: str, column: pa.Array) -> str:
        """Return the name that it got."""
        while name in self.names:
            name += "_"
        self.names, self.columns = [*self.names, name], [*self.columns, column]
        self.header = self.header and [*self.header, name]
        return name

    def drop_blank_columns(self) -> None:
        kept = [at for at, column in enumerate(self.columns) if column.null_count < len(column)]
        self.names, self.columns = [self.names[at] for at in kept], [self.columns[at] for at in kept]
        self.header = self.header and [self.header[at] for at in kept]

    def named_columns(self) -> list[tuple[str, pa.Array]]:
        return list(zip(self.names, self.columns, strict=True))

    def sample(self, name: str) -> list[str]:
        return self.column(name)[:SAMPLE_ROWS].drop_null().to_pylist()

    def cell_place(self, name: str, position: int) -> str:
        return f"{self.place(position)}, column {name!r}"


def check_width(origin: str, width: int) -> None:
    if width > MAX_COLUMNS:
        raise InputError(
            f"{origin}: has {width:,} columns, and the limit is {MAX_COLUMNS:,}; save it as a list of ties"
        )


def trimmed(texts: pa.Array | pa.ChunkedArray) -> pa.Array:
    texts = pc.utf8_trim(texts.cast(TEXT), PADDING)
    if isinstance(texts, pa.ChunkedArray):
        texts = texts.combine_chunks()
    return blanked(texts, pc.equal(texts, ""))


def blanked(texts: pa.Array, where: pa.Array) -> pa.Array:
    return pc.if_else(where, pa.scalar(None, TEXT), texts) if pc.any(where).as_py() else texts


def text_column(cells: Iterable[object]) -> pa.Array:
    return trimmed(pa.array([cell if type(cell) is str else _cell_text(cell) for cell in cells], TEXT))


def _cell_text(cell: object) -> str | None:
    if isinstance(cell, float):
        return str(int(cell)) if cell.is_integer() and abs(cell) < 1e21 else str(cell)
    if isinstance(cell, datetime) and cell.tzinfo is None and cell.time() == time():
        return str(cell.date())
    if isinstance(cell, bool):
        return str(cell).lower()
    return None if cell is None else str(cell)


def mask_of(flags: pa.Array) -> np.ndarray:
    return flags.fill_null(False).to_numpy(zero_copy_only=False)


def filled(texts: pa.Array) -> np.ndarray:
    return mask_of(texts.is_valid())


def all_match(texts: pa.Array, pattern: str) -> bool:
    """Whether there are filled cells, and all of them match. A sample goes first, to fail quickly."""
    pattern = f"(?i)^(?:{pattern})$"
    if pc.all(pc.match_substring_regex(texts[:SAMPLE_ROWS], pattern)).as_py() is False:
        return False
    return bool(pc.all(pc.match_substring_regex(texts, pattern)).as_py())


def joined(columns: list[pa.Array]) -> pa.Array:
    if len(columns) == 1:
        return columns[0]
    return trimmed(pc.binary_join_element_wise(*columns, pa.scalar(" ", TEXT), null_handling="replace"))


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"


def ragged_error(place: str, found: int, expected: int) -> InputError:
    fix = "put quotes around a cell that holds the separator" if found > expected else "is it cut off?"
    return InputError(f"{place}: has {counted(found, 'cell')} where the table has {expected}; {fix}")
