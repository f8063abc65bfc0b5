"""A table with one person a row, whose columns are attributes, groups or ties."""

from collections import defaultdict
from copy import copy
from dataclasses import replace

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from tiefinder.errors import InputError
from tiefinder.loaders import lexicon
from tiefinder.loaders.content import toml_string
from tiefinder.loaders.options import ReadOptions
from tiefinder.loaders.tables import COLUMN
from tiefinder.loaders.tabular.assembly import Assembly, Keys, SheetFacts, normalised, without_point
from tiefinder.loaders.tabular.attributes import typed
from tiefinder.loaders.tabular.grid import TEXT, Sheet, counted, filled, joined, mask_of
from tiefinder.loaders.tabular.known import KnownKeys
from tiefinder.loaders.tabular.plan import SheetPlan, listed, usual_fact
from tiefinder.loaders.tabular.quantities import holds_marks, without_missing
from tiefinder.loaders.tabular.reshaping import split_cells
from tiefinder.loaders.tabular.shapes.ends import compound_keys, key_texts
from tiefinder.loaders.tabular.shapes.matrix import headings, nonzero_cells
from tiefinder.loaders.tabular.shapes.people_and_groups import column_types, with_companies
from tiefinder.loaders.vocabulary import PERSON, TYPES


def read_people(sheet: Sheet, plan: SheetPlan, options: ReadOptions, assembly: Assembly) -> str:
    if not plan.columns("type") and not (plan.companies_by_name and plan.row_type == PERSON):
        return _read_one_type(sheet, plan, options, assembly)
    types, summaries = _row_types(sheet, plan), []
    for type_ in types.unique().to_pylist():
        rows = copy(sheet)
        rows.keep(mask_of(pc.equal(types, type_)))
        # Only people are members of groups, or have ties.
        kept = ("id", "name", "other_name", "attribute")
        roles = {
            n: role if type_ == PERSON or role in (*kept, "ignored") else "attribute"
            for n, role in plan.roles.items()
        }
        summaries.append(_read_one_type(rows, replace(plan, roles=roles, row_type=type_), options, assembly))
    if own := [type_ for type_ in types.unique().to_pylist() if type_ not in TYPES and plan.columns("type")]:
        name = plan.columns("type")[0]
        written = sheet.column(name).filter(pc.equal(types, own[0]))[0].as_py() or ""
        sheet.notes.append(
            f"took {listed(own, 5)} for things. If one is people, say so in a mapping from --dry-run:"
            f' values = {{ {toml_string(name)} = {{ {toml_string(written)} = "Person" }} }}'
        )
    by = f"its column {listed(plan.columns('type'))}" if plan.columns("type") else "their names"
    return f"by {by}, {' and '.join(summaries)}"


def _row_types(sheet: Sheet, plan: SheetPlan) -> pa.Array:
    said = [column_types(sheet, name) for name in plan.columns("type")]
    types = pc.coalesce(pa.nulls(len(sheet.rows), TEXT), *said).fill_null(plan.row_type)
    if plan.companies_by_name:
        return with_companies(
            types, joined([sheet.column(n) for n in plan.columns("name") or plan.columns("id")])
        )
    return types


def listed_keys(sheet: Sheet, plan: SheetPlan) -> KnownKeys:
    """What a table of people, or of people and groups, says that its keys are."""
    keys = normalised(without_point(_keys(replace(sheet, notes=[]), plan)))
    types = _row_types(sheet, plan)
    people = pc.equal(types, PERSON)
    others = keys.filter(pc.invert(people))
    if len(both := others.filter(pc.is_in(others, keys.filter(people)))):
        raise InputError(
            f"{sheet.origin}: {both[0].as_py()!r} is both a person and a group; give each its own key"
        )
    return KnownKeys(keys, types)


def _read_one_type(sheet: Sheet, plan: SheetPlan, options: ReadOptions, assembly: Assembly) -> str:
    keyed_by = plan.columns("id") or plan.columns("name")
    people = assembly.keys(_keys(sheet, plan), plan.row_type, declares=plan.shape == "people")
    names = plan.columns("name") or (keyed_by[:1] if keyed_by[1:] else [])
    shown = [joined([sheet.column(name) for name in _surname_last(names)])] if names else []
    if shown := shown + [sheet.column(name) for name in plan.columns("other_name")]:
        assembly.names.append((people, pc.coalesce(*shown)))
    attributes = plan.columns("attribute")
    for name, column in sheet.named_columns():
        if plan.roles[name] in ("attribute", "other_name"):
            owners = people
            if plan.split.get(name):
                at, column = split_cells(column, plan.split[name])
                owners = assembly.keys(people.texts.take(at), plan.row_type)
            assembly.values.append((owners, name, typed(column, sheet, options)))
    rows = f"{len(sheet.rows):,} {'people' if plan.row_type == PERSON else f'of type {plan.row_type}'}"
    parts = [f"keyed by {listed(keyed_by)}", *_add_links(sheet, plan, options, assembly, people)]
    if attributes:
        parts.append(f"{counted(len(attributes), 'attribute')}: {listed(attributes, 5)}")
    employers = [name for name in attributes if lexicon.squeezed(name) in lexicon.COLUMNS["employer"]]
    if employers and plan.row_type == PERSON:
        sheet.notes.append(
            f"to make colleagues of those who share {employers[0]!r}, give it the role group in a mapping"
            " from --dry-run"
        )
    what = "a table" if plan.shape == "people" else "a person-by-group matrix"
    return f"{what} of {rows} ({'; '.join(parts)})"


def _surname_last(names: list[str]) -> list[str]:
    return sorted(names, key=lambda name: lexicon.squeezed(name) in lexicon.COLUMNS["surname"])


def _keys(sheet: Sheet, plan: SheetPlan) -> pa.Array:
    if names := plan.columns("id"):
        keys = compound_keys(sheet, names, plan)
    else:
        names = plan.columns("name")
        keys = joined([key_texts(sheet, name) for name in _surname_last(names)])
    if keys.null_count:
        place = sheet.cell_place(names[0], int(filled(keys).argmin()))
        raise InputError(f"{place}: is blank, and every row needs a key; fill it in or delete the row")
    counts = pc.value_counts(keys)
    repeated = counts.field("values").filter(pc.greater(counts.field("counts"), 1))
    if len(repeated):
        sheet.notes.append(
            f"joined the rows of {counted(len(repeated), 'repeated key')}, such as {repeated[0].as_py()!r}"
        )
    return keys


def _add_links(
    sheet: Sheet, plan: SheetPlan, options: ReadOptions, assembly: Assembly, people: Keys
) -> list[str]:
    """A column of ticks is itself a group. In any other, the cells name the groups, or people."""
    matrices, summaries = defaultdict(list), []
    for name, column in sheet.named_columns():
        role, _, argument = plan.roles[name].partition(":")
        type_ = (argument or plan.to_type) if role == "group" else PERSON
        if role == "group" and (plan.shape == "groups" or holds_marks(column)):
            matrices[type_].append(name)
        elif role in ("group", "tie"):
            fact = plan.relation or usual_fact(type_) if role == "group" else argument
            count = _add_named(
                sheet, split_cells(column, plan.split.get(name) or ";"), type_, fact, assembly, people
            )
            summaries.append(f"{counted(count, f'{fact} fact')} from {name!r}")
    for type_, names in matrices.items():
        rows, columns, weights = nonzero_cells(sheet, names, options)
        groups = assembly.keys(_group_keys(sheet, names), type_)
        fact = plan.relation or usual_fact(type_)
        facts = {"type": fact, "row": sheet.rows[rows], "weight": weights, COLUMN: headings(names, columns)}
        assembly.facts.append(SheetFacts(people, rows, groups, columns, facts))
        summaries.append(f"{counted(len(rows), f'{fact} fact')} to {counted(len(names), f'{type_} group')}")
    return summaries


def _group_keys(sheet: Sheet, names: list[str]) -> pa.Array:
    written = dict(zip(sheet.names, sheet.header or sheet.names, strict=True))
    for name in names:
        if written[name] is None:
            raise InputError(f"{sheet.origin}: {name} has no name; give every group's column one")
    return pa.array([written[name] for name in names], TEXT)


def _add_named(
    sheet: Sheet, cells: tuple[np.ndarray, pa.Array], type_: str, fact: str, assembly: Assembly, people: Keys
) -> int:
    rows, texts = cells
    stated = filled(without_missing(texts))
    rows = rows[stated]
    others = assembly.keys(texts.filter(stated), type_)
    assembly.facts.append(
        SheetFacts(people, rows, others, np.arange(len(rows)), {"type": fact, "row": sheet.rows[rows]})
    )
    return len(rows)
