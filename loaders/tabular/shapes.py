"""Recognises which of the shapes a sheet has."""

from itertools import combinations
from pathlib import Path

from tiefinder.errors import InputError
from tiefinder.loaders.options import ReadOptions
from tiefinder.loaders.tabular import words
from tiefinder.loaders.tabular.grid import Sheet
from tiefinder.loaders.tabular.header import labels_both_axes
from tiefinder.loaders.tabular.plan import listed
from tiefinder.loaders.tabular.quantities import holds_marks, holds_numbers, is_number

TRAIT_WORDS = "sex gender male female is has married alive dead active arrested convicted age feature"
MEMBERSHIP_DETAILS = "role position title"


def recognise_shape(sheet: Sheet, options: ReadOptions, to_group: bool) -> str:
    """`to_group` says that the user named a type of group for this sheet."""
    if sheet.header is None:
        return "ties" if len(sheet.names) > 1 else "people"
    if {"alias", "sameas"} <= set(map(words.squeezed, sheet.names)):
        return "aliases"
    if options.from_column or options.to_column or words.find_ends(sheet.header):
        return "ties"
    if not to_group and is_person_matrix(sheet):
        return "matrix"
    if _is_membership_list(sheet):
        return "ties"
    if not to_group and names_people(sheet) and has_distinct_keys(sheet):
        return "people"
    if _is_group_matrix(sheet, to_group):
        return "groups"
    if len(sheet.names) > 1 and (to_group or unnamed_ends(sheet)) and not _describes_people(sheet):
        return "ties"
    return _remaining_shape(sheet)


def title(sheet: Sheet) -> str:
    return sheet.name if sheet.in_workbook else Path(sheet.name.removesuffix(".gz")).stem


def names_people(sheet: Sheet) -> bool:
    """Whether the sheet is called `People` or `Attributes`, and its columns are not all ticks."""
    if words.mentions(title(sheet), "attribute"):
        return True
    called = all(
        words.mentions(word, words.PEOPLE_SHEET_WORDS) or word.isdigit() for word in words.words(title(sheet))
    )
    return called and len(sheet.names) != 2 and not all(map(holds_marks, sheet.columns[1:]))


def joins_people(sheet: Sheet) -> bool:
    header = sheet.header or []
    square = len(header) == len(sheet.rows) + 1 and labels_both_axes(header, sheet.columns)
    return square or bool(words.find_ends(header) and not words.type_mentioned(sheet.name))


def key_column(sheet: Sheet) -> str | None:
    for is_key in (words.is_id_name, words.is_name_name):
        if found := [name for name in sheet.names if is_key(name)]:
            return found[0]
    return None


def name_parts(sheet: Sheet) -> list[str]:
    parts = [[name for name in sheet.names if words.squeezed(name) in part] for part in words.NAME_PARTS]
    return [names[0] for names in parts] if all(parts) else []


def has_distinct_keys(sheet: Sheet) -> bool:
    """A few people may be listed twice."""
    keys = sheet.sample(key_column(sheet) or sheet.names[0])
    return len(set(keys)) >= 0.9 * len(keys)


def is_person_matrix(sheet: Sheet) -> bool:
    header = sheet.header or []
    if not labels_both_axes(header, sheet.columns):
        return False
    if len(header) - 1 != len(sheet.rows) and all(is_number(label or "0") for label in header[1:]):
        raise InputError(
            f"{sheet.origin}: its {len(sheet.rows)} rows and {len(header) - 1} columns are both numbered, so the"
            " columns may be people or groups; give --shape matrix, or a type such as --to-type Event"
        )
    return True


def group_column(sheet: Sheet) -> str | None:
    """The column that names a group in each row: `company_id` before `company_name`."""
    found = [n for n in sheet.names if words.group_type(n) and not holds_marks(sheet.column(n))]
    if not found:
        return None
    alike = [name for name in found if words.group_type(name) == words.group_type(found[0])]
    return next((name for name in alike if "id" in words.words(name)), found[0])


def _is_membership_list(sheet: Sheet) -> bool:
    person, group = key_column(sheet), group_column(sheet)
    if group is None or len(sheet.names) < 2:
        return False
    if person is None:
        return len(sheet.names) == 2 and group == sheet.names[1]
    if unnamed_ends(sheet):
        return False
    others = [name for name in sheet.names if name not in (person, group)]
    details = all(words.role_of(name) or words.mentions(name, MEMBERSHIP_DETAILS) for name in others)
    return not has_distinct_keys(sheet) or (details and not names_people(sheet) and not _is_trait(group))


def _is_trait(group: str) -> bool:
    return words.words(group) in (("city",), ("town",), ("education",), ("function",), ("religious",))


def _is_group_matrix(sheet: Sheet, to_group: bool) -> bool:
    corner, *labels = sheet.header or [None]
    cells = sheet.columns[1:]
    if not labels or not has_distinct_keys(sheet) or any(map(words.is_key_name, labels)):
        return False
    # One slip of the pen must not turn a matrix into a table of attributes.
    ticked = sum(map(holds_marks, cells)) >= len(cells) - (len(cells) > 3 and corner is None)
    if not ticked and (
        len(labels) < 2 or not all(map(holds_numbers, cells)) or any(map(words.role_of, labels))
    ):
        return False
    if to_group:
        return True
    if any(words.mentions(label, TRAIT_WORDS) for label in labels):
        return False
    if words.type_mentioned(title(sheet)) or _named_like_groups(labels):
        return ticked or corner is None
    if ticked and corner is not None:
        raise InputError(
            f"{sheet.origin}: the columns {listed(sheet.names[1:], 3)} may be groups that people are in, or"
            " their attributes; give a type such as --to-type Organization, or --shape people"
        )
    return ticked


def _named_like_groups(labels: list[str | None]) -> bool:
    return sum(words.type_mentioned(label) is not None for label in labels) >= len(labels) / 4


def _describes_people(sheet: Sheet) -> bool:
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


def unnamed_ends(sheet: Sheet) -> tuple[str, str] | None:
    """Two columns that hold the same people, whatever they are called."""
    key = key_column(sheet)
    other = next((name for name in sheet.names if words.is_other_person_name(name)), None)
    if key and other and key != other and (len(sheet.names) == 2 or _overlap(sheet, key, other)):
        return key, other
    names = [
        name for name in sheet.names[:12] if not words.role_of(name) and not holds_marks(sheet.column(name))
    ]
    for one, two in combinations(names, 2):
        leading = [one, two] == sheet.names[:2]
        if _overlap(sheet, one, two) >= (0.05 if leading else 0.3) and _may_be_ends(sheet, one, two, leading):
            return one, two
    return None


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
    pairs = zip(*(sheet.column(name)[:5000].to_pylist() for name in (one, two)), strict=True)
    differing = [pair for pair in pairs if pair[0] != pair[1] and None not in pair]
    left, right = ({pair[side] for pair in differing} for side in (0, 1))
    return len(left & right) / min(len(left), len(right)) if differing else 0


def _remaining_shape(sheet: Sheet) -> str:
    keyed = key_column(sheet) or name_parts(sheet)
    lone_end = next((name for name in sheet.names if words.is_end_name(name)), None)
    if lone_end and not keyed:
        raise InputError(
            f"{sheet.origin}: {lone_end!r} is one end of a tie, and no column is named as the other;"
            f" name both with --from and --to (the columns are {listed(sheet.names)})"
        )
    roles = [words.role_of(name) for name in sheet.names]
    if (
        not keyed
        and len(roles) > 1
        and not any(roles[:2])
        and all(roles[2:])
        and (roles[2:] or not has_distinct_keys(sheet))
    ):
        return "ties"
    if (keyed and len(roles) > 2) or has_distinct_keys(sheet) or len(roles) == 1:
        return "people"
    raise InputError(
        f"{sheet.origin}: cannot tell what the columns {listed(sheet.names)} are. For ties, name their ends with"
        " --from and --to; for memberships, add --to-type Organization; for attributes, give --shape people"
    )
