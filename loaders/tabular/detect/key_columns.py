"""Finds the columns of a sheet that hold people and groups."""

import re
from itertools import combinations, permutations

import pyarrow as pa
import pyarrow.compute as pc

from tiefinder.errors import InputError
from tiefinder.loaders import lexicon
from tiefinder.loaders.records.words import WORDS
from tiefinder.loaders.tabular import words
from tiefinder.loaders.tabular.grid import SAMPLE_ROWS, Sheet, all_match, joined
from tiefinder.loaders.tabular.quantities import holds_marks, holds_numbers, holds_words

CLOCK = r"\d\d?:\d\d(:[\d.]+)? ?([ap]m)?"
DATE = r"(\d{4}[-/]\d\d?[-/]\d\d?|\d\d?[-/.]\d\d?[-/.]\d{4})([T ].*)?"
UNIX_TIME = r"(1\d{9}|[6-9]\d{8})(\d{3}|\.\d+)?"
DATED = r"(.*[-/. ])?(1[5-9]|20)\d\d([-/. ].*)?|\d\d?/\d\d?/\d\d"


def key_column(sheet: Sheet) -> str | None:
    for is_key in (words.is_id_name, words.is_name_name):
        if found := [name for name in sheet.names if is_key(name)]:
            return found[0]
    return None


def record_id(sheet: Sheet, names: list[str]) -> str | None:
    """A column such as `Reference`, where the columns `names` do not tell the rows apart."""

    def is_key(*columns: str) -> bool:
        return pc.count_distinct(joined([*map(sheet.column, columns)])).as_py() == len(sheet.rows)

    found = [name for name in sheet.names if lexicon.is_among(name, lexicon.COLUMNS["record_id"])]
    return next(filter(is_key, found), None) if found and not is_key(*names) else None


def name_parts(sheet: Sheet) -> list[str]:
    usual = (lexicon.COLUMNS["given_name"], lexicon.COLUMNS["surname"], ("name", "nome", "nombre", "naam"))
    given, surname, plain = (
        next((name for name in sheet.names if lexicon.squeezed(name) in part), None) for part in usual
    )
    if given and surname:
        return [given, surname]
    # Beside one part of a name, `Name` is the other part, unless it holds the whole.
    if (part := given or surname) and plain and plain != part:
        rows = zip(*(sheet.column(name)[:100].to_pylist() for name in (part, plain)), strict=True)
        within = [one.casefold() in other.casefold() for one, other in rows if one and other]
        if sum(within) < len(within) / 2 and lexicon.squeezed(part) not in ("first", "last"):
            return [part, plain] if given else [plain, part]
    return []


def group_column(sheet: Sheet, type_: str | None = None) -> str | None:
    """The column that names a group in each row: `company_id` before `company_name`."""
    found = [n for n in sheet.names if words.group_type(n) and not holds_marks(sheet.column(n))]
    found = [name for name in found if type_ in (None, words.group_type(name))]
    if not found:
        return None
    alike = [name for name in found if words.group_type(name) == words.group_type(found[0])]
    return next((name for name in alike if "id" in lexicon.words(name)), found[0])


def has_distinct_keys(sheet: Sheet) -> bool:
    """A few people may be listed twice."""
    column = sheet.column(key_column(sheet) or sheet.names[0])
    keys = column[:SAMPLE_ROWS].drop_null().unique()
    return len(keys) >= 0.9 * pc.is_in(column, keys).true_count


def named_ends(sheet: Sheet) -> tuple[str, str] | None:
    """The columns named as the ends of a tie. In `name, company, from, to`, those two hold dates instead."""
    ends = words.find_ends(sheet.header or [])
    if ends is None:
        return None
    one, other = (sheet.names[at] for at in ends)
    about_people = any(map(words.is_person_name, sheet.names)) or group_column(sheet)
    if about_people and lexicon.role_of(one) and all_match(sheet.column(one)[:SAMPLE_ROWS], DATED):
        rest = [name for name in sheet.names if name not in (one, other)]
        others = words.find_ends(rest)
        return others and (rest[others[0]], rest[others[1]])
    return one, other


def unnamed_ends(sheet: Sheet) -> tuple[str, str] | None:
    """Two columns that hold the same people, whatever they are called."""
    key = key_column(sheet)
    other = next((name for name in sheet.names if words.is_other_person_name(name)), None)
    only_tie_details = all(lexicon.role_of(name) for name in sheet.names if name not in (key, other))
    # `friends` may be a count of them.
    if other and lexicon.squeezed(other).endswith("s") and holds_numbers(sheet.column(other)):
        other = None
    if key and other and key != other and (only_tie_details or _overlap(sheet, key, other)):
        return key, other
    names = [name for name in sheet.names[:12] if _may_hold_people(sheet, name)]
    if (parts := name_parts(sheet)) and lexicon.squeezed(parts[0]) != "first":
        # A given name is another's surname, and a street is a suburb.
        names = [name for name in names if name in sheet.names[:2] and name not in parts]
    for one, two in combinations(names, 2):
        leading = [one, two] == sheet.names[:2]
        overlaps = _overlap(sheet, one, two) >= (0.05 if leading else 0.3)
        if (overlaps or (leading and _meets_later(sheet, one, two))) and _may_be_ends(
            sheet, one, two, leading
        ):
            return one, two
    return None


def likely_ends(sheet: Sheet) -> tuple[str, str] | None:
    """In a log, `id` numbers the rows, and nothing gives the name or age of whoever that would be."""
    personal = lexicon.COLUMNS["birth"] + ("age", "sex", "gender")
    if name_parts(sheet) or any(words.is_name_name(n) or lexicon.mentions(n, personal) for n in sheet.names):
        return None
    names = [
        name
        for name in sheet.names[:40]
        if name != key_column(sheet)
        and _may_hold_people(sheet, name)
        and not all_match(sheet.column(name)[:SAMPLE_ROWS], f"{DATE}|{DATED}")
    ]
    if ends := next((pair for pair in permutations(names, 2) if words.are_opposites(*pair)), None):
        return ends
    signs = [word for sort in ("subject", "body", "text", "amount") for word in WORDS["columns"][sort]]
    if not any(lexicon.mentions(name, [*signs, *WORDS["log"]["time"]]) for name in sheet.names):
        return None
    names = [name for name in names if holds_words(sheet.column(name)) and not lexicon.type_mentioned(name)]
    return next((pair for pair in combinations(names[:12], 2) if _overlap(sheet, *pair) >= 0.3), None)


def bare_ends(sheet: Sheet) -> tuple[str, str]:
    """With no header, the first two columns, unless one of them holds times or relations."""
    first, second, *rest = sheet.names
    if not rest or _overlap(sheet, first, second):
        return first, second
    if holds_times(sheet.column(first)) and not holds_times(sheet.column(second)):
        times = sheet.sample(first)
        # Telephone numbers look like Unix times, but do not come in order.
        if _overlap(sheet, second, rest[0]) or not times[0].isdigit() or sorted(times) == times:
            return (second, rest[0]) if not holds_times(sheet.column(rest[0])) else (first, second)
    middle = set(sheet.sample(second))
    relations = sum(map(lexicon.is_relation, middle)) > len(middle) / 2
    if holds_words(sheet.column(second)) and (relations or _overlap(sheet, first, rest[0]) >= 0.3):
        return first, rest[0]
    return first, second


def holds_times(column: pa.Array) -> bool:
    return all_match(column[:SAMPLE_ROWS], f"{DATE}|{UNIX_TIME}|{CLOCK}")


def further_ends(sheet: Sheet, one: str, other: str) -> list[str]:
    """In an adjacency list, each further cell of a row names one more person whom the first is tied to."""
    after = sheet.names[sheet.names.index(other) + 1 :]
    if sheet.header:
        stem = re.sub(r"\W*_?\d+$", "", other)
        numbered = stem != re.sub(r"\W*_?\d+$", "", one) and stem != other
        return [name for name in after if numbered and re.fullmatch(rf"{re.escape(stem)}\W*_?\d+", name)]
    if not after or [one, other] != sheet.names[:2]:
        return []
    people = {*sheet.sample(one), *sheet.sample(other)}
    cells = {cell for name in after for cell in sheet.sample(name)}
    if all(holds_numbers(sheet.column(name)) for name in after):
        return after if _lists_neighbours(sheet) else []
    return after if len(cells & people) >= max(len(cells) / 2, 1) else []


def _lists_neighbours(sheet: Sheet) -> bool:
    """Weights also fall among numbered people. But here each has one row, and no row has a number twice."""
    firsts = sheet.columns[0]
    rows = [[*filter(None, sheet.row(at))] for at in range(min(len(firsts), 200))]
    further = {cell for row in rows for cell in row[2:]}
    if len(rows) < 4 or any(len(set(row)) < len(row) for row in rows) or 2 * len(further) < len(rows):
        return False
    if len(firsts.unique()) < len(firsts) or not further <= set(firsts.to_pylist()):
        return False
    stated = pa.concat_arrays(
        [joined([firsts, column]).filter(column.is_valid()) for column in sheet.columns[1:]]
    )
    returned = pa.concat_arrays(
        [joined([column, firsts]).filter(column.is_valid()) for column in sheet.columns[1:]]
    )
    if not pc.all(pc.is_in(returned, stated)).as_py():
        raise InputError(
            f"{sheet.origin}: the numbers after the first two of each line may be weights or more people. For"
            " weights give --to 2; for people, put a colon after the first number, as in `1: 2 3 4`"
        )
    return True


def list_separator(sheet: Sheet, name: str, other: str) -> str | None:
    """What stands between several ends in one cell: a mark that parts ends who also stand alone."""
    cells = set(sheet.sample(name))
    alone = cells | set(sheet.sample(other))
    for mark, enough in ((";", any), ("|", any), (",", all)):
        lists = [[part.strip() for part in cell.split(mark)] for cell in cells if mark in cell.strip(mark)]
        # `Lee, Ann` is one person, even beside a Lee.
        if lists and sum(enough(part in alone for part in parts) for parts in lists) >= len(lists) / 2:
            return mark
    return None


def _meets_later(sheet: Sheet, one: str, two: str) -> bool:
    """Among a million people, the first rows of two columns have hardly anyone in common."""
    first = sheet.column(two)[:SAMPLE_ROWS].drop_null().unique()
    later = sheet.column(one)[SAMPLE_ROWS:]
    return len(later.filter(pc.is_in(later, first)).unique()) > 0.05 * len(first)


def _may_hold_people(sheet: Sheet, name: str) -> bool:
    column = sheet.column(name)
    numbered_groups = words.group_type(name) and holds_numbers(column)
    return not (lexicon.role_of(name) or numbered_groups or holds_marks(column) or words.is_alias_name(name))


def _may_be_ends(sheet: Sheet, one: str, two: str, leading: bool) -> bool:
    """Ages overlap with ids, and birthplaces with addresses, in a table that has a row for each person."""
    key = key_column(sheet)
    if key is None and sheet.header and sheet.header[0] is None:
        key = sheet.names[0]
    if key and has_distinct_keys(sheet):
        return key == one and leading and not holds_numbers(sheet.column(two))
    return leading or not has_distinct_keys(sheet) or not holds_numbers(sheet.column(two))


def _overlap(sheet: Sheet, one: str, two: str) -> float:
    """The share of one column's values that the other has in another row."""
    pairs = zip(*(sheet.column(name)[:SAMPLE_ROWS].to_pylist() for name in (one, two)), strict=True)
    differing = [pair for pair in pairs if pair[0] != pair[1] and None not in pair]
    left, right = ({pair[side] for pair in differing} for side in (0, 1))
    return len(left & right) / min(len(left), len(right)) if differing else 0


def describes_people(sheet: Sheet) -> bool:
    named = name_parts(sheet) or any(map(words.is_name_name, sheet.names))
    return (
        bool(named)
        and any(map(words.is_id_name, sheet.names))
        and has_distinct_keys(sheet)
        and not _keys_overlap(sheet)
    )


def _keys_overlap(sheet: Sheet) -> bool:
    return (
        len(sheet.names) > 1
        and _overlap(sheet, *sheet.names[:2]) > 0
        and not words.is_name_name(sheet.names[1])
    )
