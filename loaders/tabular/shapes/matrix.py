"""A person-by-person matrix."""

from collections.abc import Callable

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from tiefinder.errors import InputError
from tiefinder.loaders.options import ReadOptions
from tiefinder.loaders.tables import COLUMN
from tiefinder.loaders.tabular.assembly import Assembly, SheetFacts, normalised, without_point
from tiefinder.loaders.tabular.attributes import typed
from tiefinder.loaders.tabular.grid import TEXT, Sheet, counted, filled
from tiefinder.loaders.tabular.plan import SheetPlan
from tiefinder.loaders.tabular.quantities import holds_words, parse_numbers
from tiefinder.loaders.vocabulary import PERSON

# With this share of labels the same on both sides, the rest are taken to be in the same order too.
ALIGNED = 0.9


def read_matrix(sheet: Sheet, plan: SheetPlan, options: ReadOptions, assembly: Assembly) -> str:
    if sheet.header is None or len(sheet.names) < 2:
        raise InputError(f"{sheet.origin}: a matrix needs people's keys in its first row and first column")
    down = _labels(sheet.columns[0], sheet.place)
    remarks = _take_remarks(sheet, set(down))
    across = _labels(pa.array(sheet.header[1:], TEXT), lambda at: f"{sheet.origin}, column {at + 2}")
    if len(down) < len(across) and down == across[: len(down)] and not options.shape:
        raise InputError(
            f"{sheet.place(len(down) - 1)}: the matrix ends here, with no row for {across[len(down)]!r};"
            " is it cut off? If it is whole, give --shape matrix"
        )
    across = _aligned(sheet, down, across)
    people = {label: number for number, label in enumerate(dict.fromkeys(down + across))}
    rows, columns, weights = nonzero_cells(sheet, sheet.names[1:], options)
    others = np.array([people[label] for label in across])[columns]
    symmetric = _is_symmetric(rows, others, weights)
    stated = rows <= others if symmetric else np.ones(len(rows), bool)
    directed = not symmetric and not _is_triangle(sheet, down == across, rows, others)
    keys = assembly.keys(pa.array(list(people), TEXT), PERSON)
    row_keys = assembly.keys(sheet.columns[0], PERSON)
    assembly.values += [(row_keys, name, typed(column, sheet, options)) for name, column in remarks]
    facts = {
        "type": plan.tie,
        "row": sheet.rows[rows[stated]],
        "weight": weights[stated],
        "directed": directed,
        COLUMN: headings(sheet.names[1:], columns[stated]),
    }
    assembly.facts.append(SheetFacts(keys, rows[stated], keys, others[stated], facts))
    ties = counted(int(stated.sum()), f"{'directed' if directed else 'undirected'} {plan.tie} tie")
    return f"a matrix of {len(people):,} people with {ties}"


def _take_remarks(sheet: Sheet, people: set[str]) -> list[tuple[str, pa.Array]]:
    """Remove the columns of words that are headed by no person: they describe the row's person."""
    columns = sheet.named_columns()
    worded = [at for at, (name, column) in enumerate(columns) if name not in people and holds_words(column)]
    remarks = [at for at in worded if at] if len(worded) < len(columns) / 2 else []
    for at in reversed(remarks):
        sheet.notes.append(f"kept {sheet.names[at]!r} as an attribute")
        del sheet.names[at], sheet.columns[at], (sheet.header or [])[at]
    return [columns[at] for at in remarks]


def _labels(texts: pa.Array, place: Callable[[int], str]) -> list[str]:
    labels = normalised(without_point(texts)).to_pylist()
    seen = set()
    for at, label in enumerate(labels):
        if label is None or label in seen:
            fault = "has no label" if label is None else f"repeats the label {label!r}"
            raise InputError(f"{place(at)}: {fault}; give each row and column of a matrix its own")
        seen.add(label)
    return labels


def _aligned(sheet: Sheet, down: list[str], across: list[str]) -> list[str]:
    """In a square whose two sides run in one order, the nth column is the nth row, however it is spelled."""
    rows, columns = set(down), set(across)
    if rows == columns:
        return across
    if len(down) == len(across):
        differing = [(row, column) for row, column in zip(down, across, strict=True) if row != column]
        respelled = sum(
            row.casefold().rstrip(".") != column.casefold().rstrip(".") for row, column in differing
        )
        strangers = not any(row in columns or column in rows for row, column in differing)
        if strangers and respelled <= (1 - ALIGNED) * len(down):
            pairs = ", ".join(f"column {column!r} as row {row!r}" for row, column in differing[:5])
            sheet.notes.append(f"by position, took {pairs}{' and more' if differing[5:] else ''}")
            return down
    lone = sorted(rows ^ columns)
    sheet.notes.append(f"{counted(len(lone), 'label')} on one side only, such as {lone[0]!r}")
    return across


def nonzero_cells(sheet: Sheet, names: list[str], options: ReadOptions) -> tuple[np.ndarray, ...]:
    """The row, the position in `names` and the number of each, row by row."""
    wanted = set(names)
    columns = [column for name, column in sheet.named_columns() if name in wanted]
    marked = [np.flatnonzero(pc.not_equal(column, "0").fill_null(False)) for column in columns]
    texts = pa.concat_arrays([column.take(at) for column, at in zip(columns, marked, strict=True)])
    rows = np.concatenate(marked)
    positions = np.repeat(np.arange(len(names)), [len(at) for at in marked])

    def place(at: int) -> str:
        return sheet.cell_place(names[positions[at]], rows[at])

    numbers = parse_numbers(texts, place, options.decimal, sheet.semicolons)
    if unknown := int(np.isnan(numbers).sum()):
        sheet.notes.append(f"took {counted(unknown, 'cell')} with no number as no tie")
    stated = np.flatnonzero(np.nan_to_num(numbers))
    stated = stated[np.argsort(rows[stated], kind="stable")]
    return rows[stated], positions[stated], numbers[stated]


def headings(names: list[str], positions: np.ndarray) -> pd.Series:
    return pa.array(names, TEXT).take(positions).to_pandas()


def _is_symmetric(rows: np.ndarray, columns: np.ndarray, weights: np.ndarray) -> bool:
    forward, backward = np.lexsort((columns, rows)), np.lexsort((rows, columns))
    mirrored = zip((rows, columns, weights), (columns, rows, weights), strict=True)
    return all(np.array_equal(one[forward], other[backward]) for one, other in mirrored)


def _is_triangle(sheet: Sheet, square: bool, rows: np.ndarray, columns: np.ndarray) -> bool:
    """One half left blank, and the other written out, is how people save typing a symmetric matrix."""
    if not square or not ((rows <= columns).all() or (rows >= columns).all()):
        return False
    above = sum(int(filled(column[:at]).sum()) for at, column in enumerate(sheet.columns[1:]))
    below = sum(int(filled(column[at + 1 :]).sum()) for at, column in enumerate(sheet.columns[1:]))
    return sorted((above, below)) == [0, len(sheet.rows) * (len(sheet.rows) - 1) // 2]
