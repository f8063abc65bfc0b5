"""Recognises which of the shapes a sheet has."""

import re
from pathlib import Path

from tiefinder.errors import InputError
from tiefinder.loaders import lexicon
from tiefinder.loaders.options import ReadOptions
from tiefinder.loaders.tabular import words
from tiefinder.loaders.tabular.detect.header import labels_both_axes
from tiefinder.loaders.tabular.detect.key_columns import (
    describes_people,
    group_column,
    has_distinct_keys,
    key_column,
    likely_ends,
    name_parts,
    named_ends,
    unnamed_ends,
)
from tiefinder.loaders.tabular.detect.registers import register_ends
from tiefinder.loaders.tabular.grid import Sheet
from tiefinder.loaders.tabular.plan import listed
from tiefinder.loaders.tabular.quantities import holds_marks, holds_words, is_number, mostly_marks


def recognise_shape(sheet: Sheet, options: ReadOptions, to_group: bool) -> str:
    """`to_group` says that the user named a type of group for this sheet."""
    if len(sheet.names) == 1:
        _refuse_joined_ends(sheet)
    if sheet.header is None:
        return "ties" if len(sheet.names) > 1 else "people"
    if {"alias", "sameas"} <= set(map(lexicon.squeezed, sheet.names)):
        return "aliases"
    if options.from_column or options.to_column or named_ends(sheet):
        return "ties"
    if not to_group and is_person_matrix(sheet):
        return "matrix"
    if register_ends(sheet) or _is_membership_list(sheet):
        return "ties"
    members = to_group and lexicon.mentions(
        title(sheet), ("member", "participant", "attendee", "director", "staff")
    )
    if names_people(sheet) and not members and has_distinct_keys(sheet):
        return "people"
    if _is_group_matrix(sheet, to_group):
        return "groups"
    if len(sheet.names) > 1 and (to_group or unnamed_ends(sheet)) and not describes_people(sheet):
        return "ties"
    if ends := likely_ends(sheet):
        raise InputError(
            f"{sheet.origin}: each row may be a tie between {ends[0]!r} and {ends[1]!r}, and no person. If"
            " so, name those with --from and --to; if each row describes one person, give --shape people"
        )
    return _remaining_shape(sheet)


def _refuse_joined_ends(sheet: Sheet) -> None:
    """Taken as a list of people, `Ann -> Bo` would be one."""
    cells = sheet.sample(sheet.names[0])
    parts = [re.split(r"\s*(?:<?-+>|--|[→↔—]| [-–&] )\s*", cell) for cell in cells]
    ends = [end for each in parts for end in each]
    if cells and all(len(each) == 2 for each in parts) and len(set(ends)) < len(ends):
        raise InputError(
            f"{sheet.origin}: has one column, with two people in each cell, such as {cells[0][:60]!r};"
            " put a comma in place of what stands between them"
        )


def title(sheet: Sheet) -> str:
    return sheet.name if sheet.in_workbook else Path(sheet.name.removesuffix(".gz")).stem


def names_people(sheet: Sheet) -> bool:
    """Whether the sheet is called `People` or `Attributes`, and its columns are not all ticks."""
    if lexicon.mentions(title(sheet), ["attribute"]):
        return True
    personal = words.PERSON_WORDS + lexicon.SHEETS["people"]
    called = all(lexicon.is_among(word, personal) or word.isdigit() for word in lexicon.words(title(sheet)))
    return called and len(sheet.names) != 2 and not all(map(holds_marks, sheet.columns[1:]))


def joins_people(sheet: Sheet) -> bool:
    header = sheet.header or []
    square = len(header) == len(sheet.rows) + 1 and labels_both_axes(header, sheet.columns)
    return square or bool(named_ends(sheet) and not lexicon.type_mentioned(sheet.name))


def is_person_matrix(sheet: Sheet) -> bool:
    header = sheet.header or []
    if not labels_both_axes(header, sheet.columns):
        return False
    if len(header) - 1 != len(sheet.rows) and all(is_number(label or "0") for label in header[1:]):
        raise InputError(
            f"{sheet.origin}: its {len(sheet.rows)} rows and {len(header) - 1} columns are both numbered,"
            " so the columns may be people or groups; give --shape matrix, or --to-type Event or the like"
        )
    return True


def _is_membership_list(sheet: Sheet) -> bool:
    person, group = key_column(sheet), group_column(sheet)
    if group is None or len(sheet.names) < 2:
        return False
    if person is None:
        return len(sheet.names) == 2 and group == sheet.names[1]
    if unnamed_ends(sheet):
        return False
    others = [name for name in sheet.names if name not in (person, group)]
    details = all(
        lexicon.role_of(name) or lexicon.mentions(name, ("role", "position", "title")) for name in others
    )
    return not has_distinct_keys(sheet) or (details and not _is_trait(group))


def _is_trait(group: str) -> bool:
    return lexicon.words(group) in (("city",), ("town",), ("education",), ("function",), ("religious",))


def _is_group_matrix(sheet: Sheet, to_group: bool) -> bool:
    corner = (sheet.header or [None])[0]
    # A few columns of words, such as remarks, may stand beside the groups.
    cells = {name: column for name, column in sheet.named_columns()[1:] if not holds_words(column)}
    if len(cells) < 0.7 * (len(sheet.names) - 1) or not cells or not has_distinct_keys(sheet):
        return False
    ticked = all(map(mostly_marks, cells.values()))
    if any(words.is_key_name(name) or lexicon.role_of(name) for name in cells) or (
        not ticked and len(cells) < 2
    ):
        return False
    if to_group:
        return True
    if any(lexicon.mentions(name, lexicon.COLUMNS["trait"]) for name in cells):
        return False
    if lexicon.type_mentioned(title(sheet)) or _named_like_groups(list(cells)):
        return ticked or corner is None
    if ticked and corner is not None and len(cells) == len(sheet.names) - 1:
        raise InputError(
            f"{sheet.origin}: the columns {listed(list(cells), 3)} may be groups that people are in, or"
            " their attributes; give a type such as --to-type Organization, or --shape people"
        )
    return ticked and corner is None


def _named_like_groups(labels: list[str]) -> bool:
    return sum(lexicon.type_mentioned(label) is not None for label in labels) >= len(labels) / 4


def _remaining_shape(sheet: Sheet) -> str:
    keyed = key_column(sheet) or name_parts(sheet)
    lone_end = next((name for name in sheet.names if words.is_end_name(name)), None)
    if lone_end and not keyed:
        raise InputError(
            f"{sheet.origin}: {lone_end!r} is one end of a tie, and no column is named as the other;"
            f" name both with --from and --to, and add --to-type if the second holds groups"
            f" (the columns are {listed(sheet.names)})"
        )
    roles = [lexicon.role_of(name) for name in sheet.names]
    if (
        not keyed
        and len(roles) > 1
        and not any(roles[:2])
        and all(roles[2:])
        and (roles[2:] or not has_distinct_keys(sheet))
    ):
        return "ties"
    named = any(map(words.is_id_name, sheet.names)) and any(map(words.is_name_name, sheet.names))
    if named or (keyed and len(roles) > 2) or has_distinct_keys(sheet) or len(roles) == 1:
        return "people"
    raise InputError(
        f"{sheet.origin}: cannot tell what the columns {listed(sheet.names)} are. For ties, name their ends"
        " with --from and --to, and for memberships add --to-type too. If rows that share a key describe"
        " one person, give --shape people, and name the key with --from"
    )
