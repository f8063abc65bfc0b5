"""Text in which each line names one person and then, however many they are, those tied to them."""

import csv
import io
import re
from collections.abc import Iterator
from itertools import islice
from pathlib import Path

import numpy as np

from tiefinder.loaders.tabular import words
from tiefinder.loaders.tabular.grid import SAMPLE_ROWS, Grid, text_column
from tiefinder.loaders.tabular.quantities import is_number

HEAD_BYTES = 1 << 16
# `Ann: Bo, Cy`
LEAD = re.compile(r"(?m)^([^:,;\t\n]+):(?: +|$)")


def adjacency_grid(path: Path, data: bytes, separator: str) -> Grid | None:
    """One row for each tie, or None if the text is no such list."""
    head = data[:HEAD_BYTES].decode(errors="ignore").rpartition("\n")[0]
    led = len(LEAD.findall(head)) == len(re.findall(r"(?m)^[^#\n]", head)) > 1
    if led:
        spaced = not re.search(r"(?m)^[^:\n]* [^:\n]*:", head)
        separator = next((mark for mark in ",;" if mark in head), " " if spaced else ",")
    try:
        if not _are_neighbours([row for _, row in islice(_rows(head, separator, led), SAMPLE_ROWS)], led):
            return None
        rows = list(_rows(data.decode(), separator, led))
    except csv.Error:
        return None
    tied = {other for _, row in rows for other in row[1:]}
    ties = [(line, row[0], other) for line, row in rows for other in row[1:]]
    alone = [(line, row[0], None) for line, row in rows if not row[1:] and row[0] not in tied]
    lines, *ends = zip(*alone, *ties, strict=True)
    return Grid(
        name=path.name,
        origin=str(path),
        columns=[*map(text_column, ends)],
        rows=np.array(lines),
        row_word="line",
        cited_as="line",
        header=["from", "to"],
        notes=["the first name of each line is tied to each of the others"],
    )


def _rows(text: str, separator: str, led: bool) -> Iterator[tuple[int, list[str]]]:
    text = LEAD.sub(rf"\1{separator}", text) if led else text
    records = csv.reader(io.StringIO(text), delimiter=separator, skipinitialspace=True, strict=True)
    for record in records:
        if (row := [cell.strip() for cell in record if cell.strip()]) and not re.match(r"[#%](\D|$)", row[0]):
            yield records.line_num, row


def _are_neighbours(rows: list[list[str]], led: bool) -> bool:
    """Weights also fall among numbered people, but in a list of ties the rows are alike in length."""
    # A line of one cell may be a title or a footnote.
    firsts, widths = {row[0] for row in rows}, {len(row) for row in rows} - {1}
    further = {cell for row in rows for cell in row[1 if led else 2 :]}
    if not further or len(firsts) < len(rows) or any(map(words.is_known_name, rows[0][:2])):
        return False
    if not led and len(widths) < 2:
        return False
    numbers = all(map(is_number, further))
    if not led and numbers and (len(widths) < 3 or not all(map(str.isdigit, further))):
        return False
    people = firsts | {row[1] for row in rows if row[1:] and not led}
    # Far down a long list are people whom its first lines do not show.
    is_part = numbers and len(widths) > 5 and all(map(str.isdigit, firsts))
    return is_part or (len(further & people) >= len(further) / 2 and len(rows) > 2)
