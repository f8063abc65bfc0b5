"""One end of a list of ties: the key and the type that it has in each row."""

from dataclasses import dataclass

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from tiefinder.errors import InputError
from tiefinder.loaders.lexicon import COLUMNS, is_among
from tiefinder.loaders.options import ReadOptions
from tiefinder.loaders.tabular.assembly import Assembly, Keys, normalised, without_point
from tiefinder.loaders.tabular.attributes import typed
from tiefinder.loaders.tabular.grid import TEXT, Sheet, counted, filled, joined, mask_of
from tiefinder.loaders.tabular.plan import SheetPlan
from tiefinder.loaders.tabular.shapes.people_and_groups import column_types, with_companies
from tiefinder.loaders.vocabulary import ORGANIZATION, PERSON

SPREADSHEET_ERROR = r"#(N/A|REF!|VALUE!|NAME\?|DIV/0!|NUM!|NULL!)"
KEY_JOINT = " | "


@dataclass
class Sort:
    """The rows in which an end has one type, and their keys."""

    rows: np.ndarray
    keys: Keys


def read_end(sheet: Sheet, plan: SheetPlan, end: str, options: ReadOptions, assembly: Assembly) -> list[Sort]:
    """`end` is `from` or `to`. Its blank cells are in no sort."""
    (name,), parts = plan.columns(end), plan.columns(f"{end}_key")
    texts = compound_keys(sheet, [name, *parts], plan)
    if sheet.column(name).null_count:
        texts = pc.if_else(sheet.column(name).is_valid(), texts, pa.scalar(None, TEXT))
    surnames = [part for part in parts if is_among(part, COLUMNS["surname"])]
    apart = plan.namesakes_apart and end == "from"
    named = plan.columns(f"{end}_name") or ([name, *surnames] if parts or apart else [])
    names = joined([sheet.column(each) for each in named]) if named else None
    types = _types(sheet, plan, end, texts, names, assembly)
    if apart:
        texts = _namesakes_apart(sheet, plan, texts, pc.equal(types, PERSON))
    sorts = []
    for type_ in [types] if isinstance(types, str) else sorted(types.unique().to_pylist()):
        rows = filled(texts) if isinstance(types, str) else filled(texts) & mask_of(pc.equal(types, type_))
        keys = assembly.keys(texts if rows.all() else texts.filter(rows), type_)
        sorts.append(Sort(rows, keys))
        if names is not None:
            assembly.names.append((keys, names.filter(rows)))
        for attribute in parts + plan.columns(f"{end}_attribute"):
            column = _once_each(keys.texts, sheet.column(attribute).filter(rows))
            assembly.values.append(
                (keys, plan.attribute_names.get(attribute, attribute), typed(column, sheet, options))
            )
    return sorts


def _namesakes_apart(sheet: Sheet, plan: SheetPlan, keys: pa.Array, is_person: pa.Array) -> pa.Array:
    """In a register of millions, a name alone does not say that two officers are one."""
    name, group = plan.columns("from")[0], plan.columns("to")[0]
    bare = pc.and_(pc.equal(keys, sheet.column(name)), is_person).fill_null(False)
    if bare.true_count:
        sheet.notes.append(
            f"in {counted(bare.true_count, 'row')} a person has only a name, and is kept apart from namesakes"
            f" with another {group!r}; `tiefinder match` proposes those who may be one"
        )
    return pc.if_else(bare, compound_keys(sheet, [name, group], plan), keys)


def _once_each(keys: pa.Array, column: pa.Array) -> pa.Array:
    """What many rows say of one entity is one value."""
    codes = {at: texts.fill_null("").dictionary_encode().indices for at, texts in enumerate((keys, column))}
    return pc.if_else(pd.DataFrame(codes).duplicated().to_numpy(), pa.scalar(None, TEXT), column)


def _types(
    sheet: Sheet, plan: SheetPlan, end: str, keys: pa.Array, names: pa.Array | None, assembly: Assembly
) -> pa.Array | str:
    """By the end's own column, else as the key is listed elsewhere, else by the row's kind or the plan."""
    usual = plan.from_type if end == "from" else plan.to_type
    said = [column_types(sheet, name) for name in plan.columns(f"{end}_type")]
    by_kind = [_by_kind(sheet.column(name), plan, end) for name in plan.columns("kind") if plan.kind_types]
    if len(assembly.known) and (plan.listed or plan.from_type == plan.to_type == PERSON):
        expected = by_kind[0].fill_null(usual) if by_kind else pa.repeat(pa.scalar(usual, TEXT), len(keys))
        listed = assembly.known.types_of(normalised(without_point(keys)), expected)
        if usual != PERSON and not plan.kind_types:
            # A heading such as `organization` says more than a table whose rows were only taken for people.
            listed = pc.if_else(pc.equal(listed, PERSON), pa.scalar(None, TEXT), listed)
        said.append(listed)
    said += by_kind
    if plan.corporate_officers and end == "from":
        officers, companies = (pc.utf8_lower(sheet.column(plan.columns(each)[0])) for each in ("from", "to"))
        # Officers and companies may each be numbered from 1.
        is_company = pc.and_(pc.is_in(officers, companies), pc.match_substring_regex(officers, r"\pL{3}"))
        if is_company.true_count:
            said.append(pc.if_else(is_company, pa.scalar(ORGANIZATION, TEXT), pa.scalar(None, TEXT)))
    if not said and not plan.companies_by_name:
        return usual
    types = pc.coalesce(pa.nulls(len(keys), TEXT), *said).fill_null(usual)
    return with_companies(types, keys if names is None else names) if plan.companies_by_name else types


def _by_kind(kinds: pa.Array, plan: SheetPlan, end: str) -> pa.Array:
    at = pc.index_in(pc.utf8_lower(kinds), pa.array([kind.lower() for kind in plan.kind_types], TEXT))
    return pa.array([pair[end == "to"] for pair in plan.kind_types.values()], TEXT).take(at)


def compound_keys(sheet: Sheet, names: list[str], plan: SheetPlan) -> pa.Array:
    """The parts stay apart, so that `a b, c` is not `a, b c`."""
    keys = key_texts(sheet, names[0])
    if space := plan.id_spaces.get(names[0]):
        # Only numbers are likely to recur in another space.
        numbered = pc.binary_join_element_wise(pa.scalar(space, TEXT), keys, pa.scalar(":", TEXT))
        keys = pc.if_else(pc.match_substring_regex(keys, r"^\pL?\d+$"), numbered, keys)
    if len(names) == 1:
        return keys
    parts = [keys, *(without_point(key_texts(sheet, name)) for name in names[1:])]
    keys = pc.binary_join_element_wise(*parts, pa.scalar(KEY_JOINT, TEXT), null_handling="replace")
    keys = pc.utf8_rtrim(keys, KEY_JOINT)
    return pc.if_else(pc.equal(keys, ""), pa.scalar(None, TEXT), keys)


def key_texts(sheet: Sheet, name: str) -> pa.Array:
    """A failed lookup would otherwise become one person who knows everybody."""
    texts = sheet.column(name)
    marked = np.flatnonzero(pc.starts_with(texts, "#").fill_null(False))
    for at in marked[np.flatnonzero(pc.match_substring_regex(texts.take(marked), f"^{SPREADSHEET_ERROR}$"))]:
        raise InputError(
            f"{sheet.cell_place(name, at)}: {texts[at]} is a spreadsheet's error, not a key; correct it"
        )
    return texts
