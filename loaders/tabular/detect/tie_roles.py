"""Gives the columns of a list of ties their roles: the two ends, the kind, the weight and the times."""

from contextlib import suppress

import numpy as np
import pyarrow.compute as pc

from tiefinder.errors import InputError
from tiefinder.loaders import lexicon
from tiefinder.loaders.options import ReadOptions
from tiefinder.loaders.tables import TIME_ROLES
from tiefinder.loaders.tabular import words
from tiefinder.loaders.tabular.detect import shape as shapes
from tiefinder.loaders.tabular.detect.key_columns import (
    CLOCK,
    bare_ends,
    further_ends,
    group_column,
    has_distinct_keys,
    holds_times,
    key_column,
    list_separator,
    named_ends,
    unnamed_ends,
)
from tiefinder.loaders.tabular.detect.registers import plan_officers, register_ends
from tiefinder.loaders.tabular.grid import SAMPLE_ROWS, Sheet, all_match
from tiefinder.loaders.tabular.plan import SheetPlan, find_column, listed
from tiefinder.loaders.tabular.quantities import (
    NO,
    YES,
    column_numbers,
    holds_marks,
    holds_numbers,
    holds_words,
    is_number,
)
from tiefinder.loaders.tabular.shapes.people_and_groups import MAX_TYPES, holds_types
from tiefinder.loaders.vocabulary import ORGANIZATION, PERSON

# A column with more distinct values than this describes ties; it does not sort them into kinds.
MAX_KINDS = 200
END_TYPES = ("type", "kind", "label", "labels", "class", "schema", "entitytype", "nodetype")


class TwoSidesError(InputError):
    """Nobody is at both ends of the ties. A node table may yet say what the ends are."""


def plan_ties(sheet: Sheet, plan: SheetPlan, options: ReadOptions, to_type: str | None) -> None:
    if len(sheet.names) < 2:
        raise InputError(f"{sheet.origin}: has one column, and a list of ties needs two")
    one, other = _ends(sheet, options, to_type not in (None, PERSON))
    plan.roles = dict.fromkeys(sheet.names, "attribute") | {one: "from", other: "to"}
    same_people = not to_type and unnamed_ends(sheet) == (one, other)
    plan.to_type = (
        to_type or (None if same_people else words.group_type(other)) or _type_by_title(sheet, one, other)
    )
    # A listed company stays one in the column of people, but two columns may each be numbered from 1.
    plan.listed = not to_type and plan.to_type != PERSON and not all_match(sheet.column(other), r"n?\d+")
    if not options.to_column and plan.to_type == PERSON:
        plan.roles.update(dict.fromkeys(further_ends(sheet, one, other), "to"))
    for name, opposite in ((one, other), (other, one)):
        if mark := list_separator(sheet, name, opposite):
            plan.split[name] = mark
    if options.from_column and plan.to_type == PERSON and words.is_person_name(other):
        plan.from_type = words.group_type(one) or PERSON
    if sheet.header:
        _plan_answers(sheet, plan)
        if not options.to_type and plan.to_type == PERSON:
            _plan_end_types(sheet, plan, one, other)
    for name in sorted(plan.columns("attribute"), key=_role_rank):
        role = _role(sheet, name) if sheet.header else _role_by_values(sheet, name)
        if role and (not plan.columns(role) or (role == "time" and _is_clock_for(sheet, plan, name))):
            plan.roles[name] = role
    if options.tie or plan.to_type != PERSON:
        plan.roles.update(dict.fromkeys(plan.columns("kind"), "attribute"))
    if plan.to_type == ORGANIZATION and register_ends(sheet) == (one, other):
        plan_officers(sheet, plan)
    if (
        not to_type
        and plan.to_type == PERSON
        and not named_ends(sheet)
        and not words.is_other_person_name(other)
        and len(plan.columns("to")) == 1
        and not plan.split
        and not plan.columns("to_type")
        and plan.from_type == PERSON
    ):
        _check_same_sort(sheet, one, other)


def _plan_end_types(sheet: Sheet, plan: SheetPlan, *ends: str) -> None:
    """`source_type` and `target_type`. One alone may say where the information came from."""
    found = []
    for end in ends:
        stem = "".join(word for word in lexicon.words(end) if word not in ("id", "name", "key"))
        headings = {each for word in END_TYPES for each in (stem + word, word + stem)}
        found += [name for name in plan.columns("attribute") if lexicon.squeezed(name) in headings][:1]
    written = {cell for name in found for cell in sheet.column(name).drop_null().unique()[:MAX_TYPES]}
    if len(set(found)) == 2 and holds_types([cell.as_py() for cell in written]):
        plan.roles.update(zip(found, ("from_type", "to_type"), strict=True))


def _plan_answers(sheet: Sheet, plan: SheetPlan) -> None:
    """A column of yes and no may say whether there is a tie at all, or only describe one."""
    foreign = {word: answer for answer in ("yes", "no") for word in lexicon.COLUMNS[answer]}
    further = [name for name in plan.columns("attribute") if sheet.sample(name)]
    for name in further:
        column, is_tie = sheet.column(name), lexicon.is_among(name, lexicon.COLUMNS["tie_exists"])
        answers = all_match(column, "|".join([YES, NO, *foreign])) and not all_match(column, YES)
        is_relation = lexicon.is_relation(name)
        if (is_tie and holds_marks(column)) or (
            answers and (is_tie or lexicon.role_of(name) == "kind" or (is_relation and further == [name]))
        ):
            plan.roles[name] = "only_if"
            if meanings := {
                word: foreign[word] for word in map(str.lower, sheet.sample(name)) if word in foreign
            }:
                plan.values[name] = meanings
        elif answers and is_relation:
            sheet.notes.append(
                f"a row is a tie even where {name!r} says no, unless a mapping gives that the role only_if"
            )


def _role_rank(name: str) -> int:
    return lexicon.rank(name, lexicon.ROLES.get(lexicon.role_of(name) or "", ()))


def _type_by_title(sheet: Sheet, one: str, other: str) -> str:
    """A sheet called `Memberships` joins people to groups, unless its two ends hold the same keys."""
    called = lexicon.mentions(shapes.title(sheet), ("membership", "affiliation", "attendance"))
    if called and not _share_keys(sheet, one, other):
        return lexicon.type_mentioned(shapes.title(sheet)) or PERSON
    return PERSON


def _share_keys(sheet: Sheet, one: str, other: str) -> bool:
    return bool(pc.any(pc.is_in(sheet.column(one), sheet.column(other)[:SAMPLE_ROWS].drop_null())).as_py())


def _check_same_sort(sheet: Sheet, one: str, other: str) -> None:
    """People and groups show as two columns with nobody in common: unlike in form, or both repeating."""
    samples = [sheet.sample(name) for name in (one, other)]
    if not samples[1] or _share_keys(sheet, one, other):
        return
    unlike = len({all(map(is_number, keys)) for keys in samples}) == 2
    if unlike or (len(sheet.rows) >= 10 and all(1 < len(set(keys)) < len(keys) for keys in samples)):
        listing = (
            ". If each row describes one person, give --shape people" if has_distinct_keys(sheet) else ""
        )
        first, second = (sheet.names.index(name) + 1 for name in (one, other))
        raise TwoSidesError(
            f"{sheet.origin}: nobody is in both {one!r} and {other!r}, so the second may not hold people."
            f" Say what {samples[1][0][:60]!r} is with --to-type Organization, Event or Person; if the"
            f" first holds the groups, add --from {second} --to {first}{listing}"
        )


def _ends(sheet: Sheet, options: ReadOptions, to_group: bool) -> tuple[str, str]:
    usual = _usual_ends(sheet, to_group)
    one, other = (
        written and named_column(sheet, written, option)
        for written, option in ((options.from_column, "--from"), (options.to_column, "--to"))
    )
    one = one or next(name for name in usual if name != other)
    other = other or next(name for name in reversed(usual) if name != one)
    if one == other:
        raise InputError(f"{sheet.origin}: --from and --to both name {one!r}; a tie has two ends")
    return one, other


def _usual_ends(sheet: Sheet, to_group: bool) -> tuple[str, str]:
    names = sheet.names
    if sheet.header is None:
        return bare_ends(sheet)
    if ends := named_ends(sheet) or register_ends(sheet):
        return ends
    if not to_group and (same_people := unnamed_ends(sheet)):
        return same_people
    group = group_column(sheet)
    person = key_column(sheet) or next(name for name in names if name != group)
    return person, group or next(name for name in names if name != person)


def named_column(sheet: Sheet, written: str, where: str) -> str:
    if name := find_column(sheet, written):
        return name
    raise InputError(
        f"{sheet.origin}: has no column {written!r} ({where}); its columns are {listed(sheet.names)}"
    )


def _role(sheet: Sheet, name: str) -> str | None:
    column = sheet.column(name)
    role = lexicon.role_of(name)
    if lexicon.is_among(name, lexicon.COLUMNS["signed"]) and holds_numbers(column):
        return "weight" if pc.any(pc.match_substring_regex(column, r"^-\.?\d")).as_py() else None
    if role in ("kind", "directed") and all_match(column, "(un)?directed|mutual"):
        return "directed"
    if role == "directed":
        return role if all_match(column, f"[01]|{YES}|{NO}") else None
    if role == "kind":
        flags = holds_marks(column)
        return role if not flags and pc.count_distinct(column).as_py() <= MAX_KINDS else None
    if role in ("weight", *TIME_ROLES):
        values = sheet.sample(name)
        return role if any(character.isdigit() for value in values for character in value) else None
    return None


def _role_by_values(sheet: Sheet, name: str) -> str | None:
    """With no header, only dates are plain to see, words between the ends, and small numbers after them."""
    column = sheet.column(name)
    if holds_times(column):
        return "time"
    if name == sheet.names[1] and holds_words(column):
        sorts = pc.count_distinct(column).as_py() <= MAX_KINDS and not all_match(column, r"[^\pL\pN]+")
        return "kind" if sorts else None
    if name == sheet.names[2] and all_match(column, "yes|no|true|false"):
        return "only_if"
    if name == sheet.names[2] and not holds_words(column):
        with suppress(InputError):
            numbers = column_numbers(sheet, name, ReadOptions())
            numbers = numbers[~np.isnan(numbers)]
            # Counting from 0, they are more likely steps of time, or codes.
            return (
                "weight" if len(numbers) and numbers.min() != 0 and np.median(abs(numbers)) < 1000 else None
            )
    return None


def _is_clock_for(sheet: Sheet, plan: SheetPlan, name: str) -> bool:
    (date, *clock) = plan.columns("time")
    return (
        not clock and all_match(sheet.column(name), CLOCK) and not all_match(sheet.column(date), r".*:.*|\d+")
    )
