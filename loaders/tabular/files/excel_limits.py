"""Measures a workbook before it is parsed, since the parser sets memory aside for every cell in its span."""

import re
import zipfile
from collections.abc import Iterator
from pathlib import Path

import numpy as np

from tiefinder.errors import InputError
from tiefinder.memory import expect_to_take

MAX_UNPACKED_BYTES = 1024**3
MAX_SHEET_CELLS = 20_000_000
BLOCK_BYTES = 4 * 1024**2
MAX_ROW_BYTES = 64 * 1024**2
# What the parser takes, beside the text.
BYTES_A_CELL, BYTES_A_FILLED_CELL = 40, 75

# Cells that close themselves hold only formatting, and take no memory.
CELL_COLUMN = re.compile(rb"""\sr\s*=\s*["']([A-Za-z]+)\d+["'][^<>]*+(?<!/)>""")
CELL_ROW = re.compile(rb"""\sr\s*=\s*["'][A-Za-z]+(\d{1,18})["'][^<>]*+(?<!/)>""")
UNPLACED_CELL = re.compile(rb"[<:]c(?=[\s>/])(?![^<>]*\sr\s*=)")
ROW_NUMBER = re.compile(rb"""[<:]row\s[^<>]*?\br\s*=\s*["'](\d{1,18})""")
SHARED_TEXT = re.compile(rb"""t=["']s["'][^<>]*>\s*<(?:\w+:)?v>(\d{1,18})""")


def check_workbook(path: Path, archive: zipfile.ZipFile) -> None:
    _check_size(path, sum(part.file_size for part in archive.infolist()))
    lengths = _shared_text_lengths(path, archive)
    text_bytes = largest = 0
    for part in archive.infolist():
        span = _Span()
        for block in _blocks(path, archive, part, b"row>") if _may_be_sheet(part) else ():
            span.add(block)
            span.check(path, part.filename)
            # A text is stored once, and unpacked for every cell that shows it.
            shown = np.array(SHARED_TEXT.findall(block), "S18").astype(np.int64)
            text_bytes += int(lengths[shown[shown < len(lengths)]].sum())
            _check_size(path, text_bytes)
        cells = BYTES_A_CELL * span.rows * span.columns + BYTES_A_FILLED_CELL * span.filled
        largest = max(largest, cells + part.file_size if cells else 0)
    expect_to_take(largest + int(lengths.sum()) + 2 * text_bytes)


def _check_size(path: Path, size: int) -> None:
    if size > MAX_UNPACKED_BYTES:
        raise InputError(
            f"{path}: unpacks to more than the limit of {MAX_UNPACKED_BYTES >> 30} GiB;"
            " save its sheets as CSV"
        )


def _may_be_sheet(part: zipfile.ZipInfo) -> bool:
    return not re.search(
        r"sharedstrings|/(media|embeddings|pivotcache|externallinks)/|calcchain", part.filename, re.I
    )


def _shared_text_lengths(path: Path, archive: zipfile.ZipFile) -> np.ndarray:
    parts = [part for part in archive.infolist() if part.filename.lower().endswith("sharedstrings.xml")]
    blocks = (block for part in parts for block in _blocks(path, archive, part, b"si>"))
    texts = (text for block in blocks for text in re.split(rb"</(?:\w+:)?si>", block)[:-1])
    return np.fromiter(map(len, texts), np.int64)


def _blocks(path: Path, archive: zipfile.ZipFile, part: zipfile.ZipInfo, ending: bytes) -> Iterator[bytes]:
    """The part in pieces that end with a whole element."""
    rest = b""
    with archive.open(part) as file:
        while block := file.read(BLOCK_BYTES):
            whole, end, rest = (rest + block).rpartition(ending)
            if len(rest) > MAX_ROW_BYTES:
                raise InputError(f"{path}: a row is longer than the limit of {MAX_ROW_BYTES >> 20} MiB")
            yield whole + end
    yield rest


class _Span:
    def __init__(self) -> None:
        self.rows = self.columns = self.unplaced_rows = self.filled = 0
        self.letters = "A"

    def add(self, block: bytes) -> None:
        rows = CELL_ROW.findall(block)
        self.rows, self.filled = max([self.rows, *map(int, set(rows))]), self.filled + len(rows)
        for letters in set(CELL_COLUMN.findall(block)):
            number = sum((code - 64) * 26**power for power, code in enumerate(letters.upper()[:-9:-1]))
            if number > self.columns:
                self.columns, self.letters = number, letters[-8:].decode()
        if UNPLACED_CELL.search(block):
            self._add_unplaced(block)

    def _add_unplaced(self, block: bytes) -> None:
        """A cell that gives no address follows the one before it."""
        widths = [len(UNPLACED_CELL.findall(row)) for row in re.split(rb"</(?:\w+:)?row>", block)]
        self.unplaced_rows += len(widths)
        self.filled += sum(widths)
        self.rows = max([self.rows, self.unplaced_rows, *map(int, ROW_NUMBER.findall(block))])
        self.columns = max(self.columns, *widths)

    def check(self, path: Path, part: str) -> None:
        if self.rows * self.columns > MAX_SHEET_CELLS:
            raise InputError(
                f"{path}: {Path(part).stem} reaches row {self.rows:,} and column {self.letters}, which is"
                f" past the limit of {MAX_SHEET_CELLS:,} cells; delete any stray cell far from the table,"
                " or save the sheet as CSV"
            )
