"""A list with one tie, or one membership, a row."""

from collections.abc import Callable, Iterator
from functools import partial

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from tiefinder.errors import InputError
from tiefinder.loaders import lexicon
from tiefinder.loaders.accents import composed_column
from tiefinder.loaders.options import ReadOptions
from tiefinder.loaders.tables import RESERVED, TIME_ROLES
from tiefinder.loaders.tabular.assembly import Assembly, Keys, SheetFacts, normalised, to_series
from tiefinder.loaders.tabular.attributes import typed
from tiefinder.loaders.tabular.grid import TEXT, Sheet, all_match, counted, filled, joined
from tiefinder.loaders.tabular.plan import SheetPlan, listed
from tiefinder.loaders.tabular.quantities import MISSING, NO, YES, column_numbers, is_ticked
from tiefinder.loaders.tabular.shapes.people_and_groups import types_of
from tiefinder.loaders.times import NotTimesError, parse_times
from tiefinder.loaders.vocabulary import LINKED_TO, MEMBER_OF, PERSON, fact_to, kind_name

SPREADSHEET_ERROR = r"#(N/A|REF!|VALUE!|NAME\?|DIV/0!|NUM!|NULL!)"


def read_ties(sheet: Sheet, plan: SheetPlan, options: ReadOptions, assembly: Assembly) -> str:
    _keep_complete_rows(sheet, plan, assembly)
    columns = {"type": _types(sheet, plan), "row": sheet.rows, **_properties(sheet, plan, options)}
    tied = np.asarray(columns.get("weight", np.ones(len(sheet.rows), bool))) != 0
    if not tied.all():
        sheet.notes.append(f"left out {counted(int((~tied).sum()), 'row')} of weight 0")
    count = 0
    for rows, ends, types in _sorts(sheet, plan, assembly):
        keys = [
            assembly.keys(texts if rows.all() else texts.filter(rows), type_)
            for texts, type_ in zip(ends, types, strict=True)
        ]
        state = partial(_state, assembly, keys, rows)
        if types == (PERSON, plan.to_type):
            count += state(tied, columns)
            for name, role in plan.roles.items():
                if role.startswith("tie:"):
                    ticked = tied & is_ticked(sheet.column(name))
                    count += state(ticked, columns | {"type": role.removeprefix("tie:")})
        elif types[0] == PERSON:
            fact = fact_to(types[1])
            stated = state(tied, _retyped(columns, _facts_to(types[1], sheet, plan)))
            sheet.notes.append(f"{counted(stated, 'row')} joining a person to a listed group gave {fact}")
        else:
            stated = state(tied, _retyped(columns, LINKED_TO))
            sheet.notes.append(f"{counted(stated, 'row')} joining two groups gave {LINKED_TO}")
    return _summary(sheet, plan, count)


def _sorts(
    sheet: Sheet, plan: SheetPlan, assembly: Assembly
) -> Iterator[tuple[np.ndarray, list[pa.Array], tuple[str, str]]]:
    """The rows whose ends have each pair of types, with the person first if there is one."""
    ends = [key_texts(sheet, plan.columns(role)[0]) for role in ("from", "to")]
    if not assembly.groups or plan.to_type != PERSON:
        yield np.ones(len(sheet.rows), bool), ends, (PERSON, plan.to_type)
        return
    ones, others = (types_of(texts, assembly.groups) for texts in ends)
    turned = (ones != PERSON) & (others == PERSON)
    ends = [pc.if_else(turned, *reversed(ends)), pc.if_else(turned, *ends)]
    ones, others = np.where(turned, others, ones), np.where(turned, ones, others)
    for one, other in sorted(set(zip(ones.tolist(), others.tolist(), strict=True))):
        yield (ones == one) & (others == other), ends, (one, other)


def _retyped(columns: dict[str, object], fact: pd.Series | str) -> dict[str, object]:
    """What the kind column said, such as DIRECTOR_OF, stays as the fact's `role`."""
    role = {} if isinstance(columns["type"], str) else {"role": columns["type"]}
    return role | columns | {"type": fact}


def _state(
    assembly: Assembly, ends: list[Keys], rows: np.ndarray, wanted: np.ndarray, columns: dict[str, object]
) -> int:
    """`ends` hold the keys of `rows` alone, and the others have a value for every row of the sheet."""
    stated = rows & wanted
    at, among_rows = (slice(None), slice(None)) if stated.all() else (stated, wanted[rows])
    chosen = {name: _chosen(values, at) for name, values in columns.items()}
    assembly.facts.append(SheetFacts(ends[0], among_rows, ends[1], among_rows, chosen))
    return int(stated.sum())


def key_texts(sheet: Sheet, name: str) -> pa.Array:
    """A failed lookup would otherwise become one person who knows everybody."""
    texts = sheet.column(name)
    marked = np.flatnonzero(pc.starts_with(texts, "#").fill_null(False))
    for at in marked[np.flatnonzero(pc.match_substring_regex(texts.take(marked), f"^{SPREADSHEET_ERROR}$"))]:
        raise InputError(
            f"{sheet.cell_place(name, at)}: {texts[at]} is a spreadsheet's error, not a key; correct it"
        )
    return texts


def _chosen(values: object, at: np.ndarray | slice) -> object:
    if isinstance(values, pd.Series):
        return values.array[at]
    return values[at] if isinstance(values, np.ndarray) else values


def _summary(sheet: Sheet, plan: SheetPlan, count: int) -> str:
    roles = [f"{role} {name!r}" for role in ("from", "to") for name in plan.columns(role)]
    roles += [
        f"{role} {name!r}"
        for name, role in plan.roles.items()
        if role not in ("from", "to", "attribute", "ignored")
    ]
    if plan.to_type != PERSON:
        facts = counted(count, f"{plan.relation or fact_to(plan.to_type)} fact")
        what = f"{facts} of people and {plan.to_type} groups"
    else:
        what = counted(count, "tie" if plan.columns("kind") else f"{plan.tie} tie")
    kept = plan.columns("attribute")
    more = f"; {counted(len(kept), 'more column')} kept: {listed(kept, 5)}" if kept else ""
    return f"a list{'' if sheet.header else ' with no header'} of {what} ({', '.join(roles)}{more})"


def _keep_complete_rows(sheet: Sheet, plan: SheetPlan, assembly: Assembly) -> None:
    """A name alone in its row is a person with no tie. A tie that is described must have both ends."""
    (one,), (other,) = plan.columns("from"), plan.columns("to")
    has_one, has_other = filled(sheet.column(one)), filled(sheet.column(other))
    if (has_one & has_other).all():
        return
    described = np.zeros(len(sheet.rows), bool)
    for name, role in plan.roles.items():
        if role in ("kind", "weight", *TIME_ROLES):
            described |= filled(sheet.column(name))
    # A last row that is the only one with no second end is how a cut-off file ends.
    described[-1] |= has_other[:-1].all() or not has_other.any()
    for name, lacking in ((one, ~has_one), (other, ~has_other & described)):
        if lacking.any():
            place = sheet.cell_place(name, int(lacking.argmax()))
            raise InputError(
                f"{place}: is blank, and a tie needs both its ends; fill it in or delete the row"
            )
    assembly.keys(key_texts(sheet, one).filter(~has_other), PERSON)
    rows = f"{counted(int((~has_other).sum()), 'row')} from {sheet.row_word} {sheet.rows[has_other.argmin()]}"
    sheet.notes.append(f"{other!r} is blank in {rows}, which gives a person but no tie")
    sheet.keep(has_other)


def _types(sheet: Sheet, plan: SheetPlan) -> pd.Series | str:
    if plan.to_type != PERSON:
        return plan.relation or _facts_to(plan.to_type, sheet, plan)
    kinds = plan.columns("kind")
    return _kinds(sheet.column(kinds[0]), lambda kind: kind or plan.tie) if kinds else plan.tie


def _facts_to(type_: str, sheet: Sheet, plan: SheetPlan) -> pd.Series | str:
    """The usual fact for the type, but in rows whose kind says that the person is an outsider."""
    fact = fact_to(type_)
    named = plan.columns("kind") or [n for n in plan.columns("attribute") if lexicon.role_of(n) == "kind"]
    if fact != MEMBER_OF or not named:
        return fact
    facts = _kinds(sheet.column(named[0]), lambda kind: kind if lexicon.belongs(kind) is False else fact)
    if outside := int((facts != fact).sum()):
        sheet.notes.append(f"took {counted(outside, 'row')} for no membership, by {named[0]!r}")
    return facts


def _kinds(column: pa.Array, as_type: Callable[[str], str]) -> pd.Series:
    encoded = column.fill_null("").dictionary_encode()
    written = composed_column(normalised(encoded.dictionary), "NFKC").to_pylist()
    types = [as_type(kind_name(text.rstrip(".")).strip("_?")) for text in written]
    return to_series(pa.array(types, TEXT).take(encoded.indices))


def _properties(sheet: Sheet, plan: SheetPlan, options: ReadOptions) -> dict[str, object]:
    properties: dict[str, object] = {}
    kept = plan.columns("attribute")
    for name in plan.columns("weight"):
        properties["weight"] = weights = column_numbers(sheet, name, options)
        if missing := int(np.isnan(weights).sum()):
            sheet.notes.append(f"{name!r} gives no weight in {counted(missing, 'row')}")
    for name in plan.columns("directed"):
        properties["directed"] = _directions(sheet, name)
    for role in TIME_ROLES:
        if plan.columns(role):
            kept += _add_times(sheet, plan, role, options, properties)
    for name in kept:
        column = sheet.column(name)
        if column.null_count < len(column):
            while name in (*RESERVED, "source") or name in properties:
                name += "_"
            properties[name] = to_series(typed(column, sheet, options))
    return properties


def _directions(sheet: Sheet, name: str) -> pd.Series:
    column = sheet.column(name)
    if column.null_count < len(column) and not all_match(
        column, f"(un)?directed|mutual|[01]|{YES}|{NO}|{MISSING}"
    ):
        raise InputError(
            f"{sheet.origin}, column {name!r}: must hold only directed and undirected, or yes and no"
        )
    return to_series(pc.match_substring_regex(column, f"(?i)^(directed|1|{YES})$"))


def _add_times(
    sheet: Sheet, plan: SheetPlan, role: str, options: ReadOptions, properties: dict[str, object]
) -> list[str]:
    """Return the columns that must also be kept as they are written, so that nothing is lost."""
    names = sorted(plan.columns(role), key=lambda name: all_match(sheet.column(name)[:100], r"\d\d?:.*"))
    texts = joined([sheet.column(name) for name in names])
    try:
        times = parse_times(texts, options, partial(sheet.cell_place, names[0]), end=role == "end")
    except NotTimesError as error:
        if options.time and role == "time":
            raise
        sheet.notes.append(f"kept {names[0]!r} as a property, since {str(error).rpartition(': ')[2]}")
        plan.roles.update(dict.fromkeys(names, "attribute"))
        return names
    properties[role] = times
    if times.notna().any():
        sheet.notes.append(f"{role} runs from {times.min().date()} to {times.max().date()}")
    wordy = np.flatnonzero(filled(texts) & times.isna().to_numpy())
    if len(wordy):
        example = texts[wordy[0]].as_py()[:60]
        sheet.notes.append(f"{names[0]!r} gives no date in {counted(len(wordy), 'row')}, such as {example!r}")
    return names if len(wordy) else []
