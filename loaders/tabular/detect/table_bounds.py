"""Cuts the table out of a grid, leaving titles, empty rows and columns, units, totals and footnotes."""

import re
from collections import Counter

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from tiefinder.errors import InputError
from tiefinder.loaders.accents import composed
from tiefinder.loaders.options import ReadOptions
from tiefinder.loaders.tabular import words
from tiefinder.loaders.tabular.detect.header import (
    Row,
    has_empty_diagonal,
    rows_above_table,
    starts_with_header,
)
from tiefinder.loaders.tabular.grid import (
    SAMPLE_ROWS,
    TEXT,
    Grid,
    Sheet,
    all_match,
    counted,
    filled,
    mask_of,
    ragged_error,
    text_column,
)
from tiefinder.loaders.tabular.quantities import holds_marks, holds_numbers, is_number

FOOTNOTE_ROWS = 10
CLOSING = re.compile(r"(?i)\W*(end of (the )?(report|file|data|records?|list)|\d+ (rows|records)( \w+)?)\W*")


def find_table(grid: Grid, options: ReadOptions) -> Sheet:
    """Uses up the grid, so that a large table is held only once."""
    grid.keep(used_rows(grid))
    if grid.header is None and len(grid.rows):
        _take_header(grid, options)
    _drop_empty_columns(grid)
    if grid.header and len(grid.rows):
        _drop_repeated_header(grid, grid.header)
        _drop_units(grid)
        _move_labels_first(grid, grid.header)
    if len(grid.rows):
        _label_square(grid, options)
    shared = {name: value for name, value in vars(grid).items() if name != "ragged"}
    return Sheet(**shared, names=_distinct_names(grid.header or [None] * len(grid.columns)))


def used_rows(grid: Grid) -> np.ndarray:
    used = np.zeros(len(grid.rows), bool)
    for column in grid.columns:
        used |= filled(column)
    used[np.isin(grid.rows, list(grid.ragged))] = True
    return used


def _take_header(grid: Grid, options: ReadOptions) -> None:
    if above := rows_above_table(grid, options):
        grid.notes.append(f"skipped {counted(above, grid.row_word)} above the table")
        grid.titles = [*grid.titles, *(" ".join(filter(None, grid.row(at))) for at in range(above))]
        grid.skip(above)
    _drop_footnotes(grid)
    _drop_total_rows(grid)
    _realign_header(grid)
    _refuse_ragged(grid)
    if grid.separator == " " and not options.header:
        _refuse_prose(grid)
    _drop_empty_columns(grid)
    if grid.columns and starts_with_header(grid, options):
        grid.header = grid.row(0)
        grid.header[0] = _without_comment_mark(grid.header[0])
        grid.skip(1)
        _drop_total_column(grid, grid.header)


def _without_comment_mark(name: str | None) -> str | None:
    return name and (name.lstrip("#% ") or name)


def _leave_out(grid: Grid, positions: slice, what: str) -> None:
    grid.notes.append(f"skipped {what} at {grid.row_word} {grid.rows[positions][0]}")
    wanted = np.ones(len(grid.rows), bool)
    wanted[positions] = False
    grid.keep(wanted)


def _drop_footnotes(grid: Grid) -> None:
    """Sentences alone in their rows, set off below the table by an empty row, or `End of report`."""
    last = len(grid.rows) - 1
    for at in range(last, max(last - FOOTNOTE_ROWS, 1), -1):
        cells = [cell for cell in grid.row(at) if cell]
        if len(cells) != 1 or len(grid.columns) < 2:
            return
        is_closing = CLOSING.fullmatch(cells[0])
        if not (is_closing or ":" in cells[0] or cells[0].count(" ") > 2):
            return
        if grid.rows[at] > grid.rows[at - 1] + 1 or (
            is_closing and len(list(filter(None, grid.row(at - 1)))) > 1
        ):
            _leave_out(grid, slice(at, None), "a footnote")
            return


def _drop_total_rows(grid: Grid) -> None:
    last = len(grid.rows) - 1
    cells = [cell for cell in grid.row(last) if cell]
    if last < 2 or not cells or not words.TOTAL.fullmatch(cells[0]) or not all(map(is_number, cells[1:])):
        return
    # Total is also a company.
    if all(pc.index(column[:last], pa.scalar(cells[0], TEXT)).as_py() <= 0 for column in grid.columns[:2]):
        _leave_out(grid, slice(last, None), "the totals")


def _drop_total_column(grid: Grid, header: Row) -> None:
    if (
        len(header) > 3
        and words.TOTAL.fullmatch(header[-1] or "")
        and all(map(holds_numbers, grid.columns[1:]))
    ):
        is_matrix = not words.find_ends(header) and (
            not words.is_key_name(header[0]) or holds_marks(grid.columns[1])
        )
        if is_matrix:
            grid.notes.append(f"skipped the column {header.pop()!r}")
            grid.columns.pop()


def _realign_header(grid: Grid) -> None:
    """R writes no cell above the row names, and nor do matrices lined up with spaces."""
    first = grid.row(0)
    if grid.ragged.get(grid.rows[0]) != len(first) - 1 or not grid.columns[-1][1:].is_valid().true_count:
        return
    labels = grid.columns[0][1:]
    numbered = labels[:3].to_pylist() == ["1", "2", "3"]
    matrix = (
        len(first) > 3
        and not words.is_known_name(first[0])
        and all(holds_numbers(c[1:]) for c in grid.columns[1:])
    )
    if (matrix or (numbered and not is_number(first[0] or ""))) and pc.count_distinct(labels).as_py() == len(
        labels
    ):
        shifted = zip([None, *first[:-1]], grid.columns, strict=True)
        grid.columns = [pa.concat_arrays([pa.array([name], TEXT), column[1:]]) for name, column in shifted]
        del grid.ragged[grid.rows[0]]


def _refuse_ragged(grid: Grid) -> None:
    width = len(grid.columns)
    needed = next((at for at in range(width, 0, -1) if grid.columns[at - 1].is_valid().true_count), 0)
    for at in np.flatnonzero(np.isin(grid.rows, list(grid.ragged))):
        found = grid.ragged[grid.rows[at]]
        if needed <= found <= width:
            continue
        if at == 0 and len(grid.rows) > 1 and words.find_ends(grid.row(0)):
            usual = np.flatnonzero(~np.isin(grid.rows, list(grid.ragged)))
            if len(usual):
                raise ragged_error(grid.place(usual[0]), width, found)
        raise ragged_error(grid.place(int(at)), found, width)


def _refuse_prose(grid: Grid) -> None:
    """Sentences, and names such as Ann Lee, also split at spaces. In a network, people recur."""
    one, other = (column[:SAMPLE_ROWS].to_pylist() for column in grid.columns[:2])
    if set(one) & set(other) or len(set(one)) < len(one) / 2 or words.find_ends(grid.row(0)):
        return
    if len(grid.columns) == 3 and set(one) & set(grid.columns[2][:SAMPLE_ROWS].to_pylist()):
        return
    if not any(map(is_number, filter(None, grid.row(len(grid.rows) - 1)))):
        raise InputError(
            f"{grid.origin}: is words with spaces between, in which no person recurs, so it may be no table;"
            " separate its cells with commas. If each line is one name, put a line `name` above them and"
            " give --shape people. If each word is a person, give --header yes or --header no"
        )


def _drop_empty_columns(grid: Grid) -> None:
    names = grid.header or [None] * len(grid.columns)
    used = [at for at, column in enumerate(grid.columns) if names[at] or column.null_count < len(column)]
    grid.columns = [grid.columns[at] for at in used]
    grid.header = grid.header and [names[at] for at in used]


def _drop_repeated_header(grid: Grid, header: Row) -> None:
    """Files that were joined end to end repeat it."""
    named = [(name, column) for name, column in zip(header, grid.columns, strict=True) if name]
    repeats = np.full(len(grid.rows), len(named) > 1)
    for name, column in named:
        if repeats.any():
            repeats &= mask_of(pc.equal(column, name))
    if repeats.any():
        grid.notes.append(f"skipped {counted(int(repeats.sum()), 'repeat')} of the header")
        grid.keep(~repeats)


def _drop_units(grid: Grid) -> None:
    if len(grid.rows) < 2:
        return
    first = grid.row(0)
    above_numbers = all(
        cell is None or (not is_number(cell) and all_match(column[1:100], r"[-+]?\d.*"))
        for cell, column in zip(first, grid.columns, strict=True)
    )
    if all_match(pa.array(first, TEXT), r"\(.*\)|\[.*\]|:?-+:?") or (above_numbers and first[0] is None):
        _leave_out(grid, slice(1), "a row of units")


def _move_labels_first(grid: Grid, header: Row) -> None:
    """A matrix may have its row labels on the right."""
    if header[-1] is None and None not in header[:-1] and len(header) > 2:
        labelled = not grid.columns[-1].null_count and all(map(holds_numbers, grid.columns[:-1]))
        if labelled and not words.find_ends(header) and not any(map(words.is_key_name, header)):
            header.insert(0, header.pop())
            grid.columns.insert(0, grid.columns.pop())


def _label_square(grid: Grid, options: ReadOptions) -> None:
    """Give a square of numbers the labels that it lacks: those of its other side, or else 1, 2, 3."""
    size, header = len(grid.rows), grid.header
    if options.shape not in (None, "matrix") or size < 3 or (header and words.find_ends(header)):
        return
    if len(grid.columns) == size and (
        has_empty_diagonal(grid.columns) or all(map(holds_marks, grid.columns))
    ):
        if header and None in header:
            return
        labels = header or [str(number) for number in range(1, size + 1)]
        grid.columns.insert(0, text_column(labels))
        grid.header = [None, *labels]
    elif header is None and len(grid.columns) == size + 1 and has_empty_diagonal(grid.columns[1:]):
        grid.header = [None, *grid.columns[0].to_pylist()]
    elif header is None and len(grid.columns) > 3 and all(map(holds_marks, grid.columns[1:])):
        raise InputError(
            f"{grid.origin}: looks like a matrix with no labels; add a first row that names its columns"
        )


def _distinct_names(header: Row) -> list[str]:
    names: dict[str, None] = {}
    uses: Counter[str] = Counter()
    for number, written in enumerate(header, 1):
        name = stem = " ".join((composed(written) or f"column_{number}").split()) or f"column_{number}"
        while name in names:
            uses[stem] += 1
            name = f"{stem}_{uses[stem] + 1}"
        names[name] = None
    return list(names)
