"""A table of pairs to look up. Unlike a list of ties, every row counts and only two columns do."""

from collections.abc import Callable, Iterator
from itertools import permutations
from typing import NamedTuple

from tiefinder.errors import InputError
from tiefinder.loaders import lexicon
from tiefinder.loaders.options import ReadOptions
from tiefinder.loaders.tabular import words
from tiefinder.loaders.tabular.assembly import normalised, without_point
from tiefinder.loaders.tabular.detect.header import rows_above_table
from tiefinder.loaders.tabular.detect.key_columns import named_ends
from tiefinder.loaders.tabular.detect.table_bounds import find_table, used_rows
from tiefinder.loaders.tabular.grid import Grid, Sheet
from tiefinder.loaders.tabular.quantities import holds_numbers
from tiefinder.progress import notice

ROWS_TRIED, COLUMNS_TRIED = 200, 50

# Whether a text names someone who can be the first of a pair, and the second.
Known = tuple[Callable[[str], bool], Callable[[str], bool]]


class ListedPair(NamedTuple):
    first: str
    second: str
    place: str


def listed_pairs(grids: list[Grid], known: Known) -> Iterator[ListedPair]:
    """Who is `known` settles the doubts that a load would ask the user about."""
    for grid in grids:
        grid.keep(used_rows(grid))
        if not len(grid.rows) or (len(grids) > 1 and words.is_notes_name(grid.name)):
            continue
        sheet = find_table(grid, ReadOptions(shape="ties", header=_header(grid, known)))
        if not len(sheet.rows):
            continue
        if len(sheet.names) < 2:
            raise InputError(f"{sheet.origin}: has one column, and a pair needs two")
        ends = _ends(sheet, known)
        for note in sheet.notes:
            notice(f"{sheet.origin}: {note}.")
        if sheet.header and not named_ends(sheet):
            notice(f"{sheet.origin}: took the columns headed {ends[0]!r} and {ends[1]!r} for the pairs.")
        for at, cells in enumerate(zip(*(_keys(sheet, name) for name in ends), strict=True)):
            if None in cells:
                place = sheet.cell_place(ends[cells.index(None)], at)
                raise InputError(f"{place}: is blank, and a pair needs two; fill it in or delete the row")
            yield ListedPair(cells[0], cells[1], f"{sheet.origin}, row {sheet.rows[at]}")


def _header(grid: Grid, known: Known) -> str:
    """A header, like the titles above it, names nobody."""
    for row in map(grid.row, range(rows_above_table(grid, ReadOptions()) + 1)):
        named = sum(any(knows(cell) for knows in known) for cell in row if cell)
        if words.find_ends(row) and named < 2:
            return "yes"
        if named:
            return "no"
    return "yes"


def _ends(sheet: Sheet, known: Known) -> tuple[str, str]:
    """Those named so, or else those that name the most people. Numbers may be ids, or only counts."""
    if ends := named_ends(sheet):
        return ends
    fits = {}
    for at, name in enumerate(sheet.names[:COLUMNS_TRIED]):
        cells = _keys(sheet, name, ROWS_TRIED)
        shares = [sum(map(knows, filter(None, cells))) / len(cells) for knows in known]
        numbers = holds_numbers(sheet.column(name))
        counts_rows = at == 0 and cells in ([str(n + start) for n in range(len(cells))] for start in (0, 1))
        doubt = numbers * (
            1 + bool(lexicon.role_of(name) or lexicon.mentions(name, ("score", "rank"))) + counts_rows
        )
        fits[name] = [(share > 0.5) * (4 - doubt) + (share > 0) / 2 for share in shares]
    one, other = max(permutations(fits, 2), key=lambda pair: fits[pair[0]][0] + fits[pair[1]][1])
    return one, other


def _keys(sheet: Sheet, name: str, most: int | None = None) -> list[str]:
    return normalised(without_point(sheet.column(name)[:most])).to_pylist()
