"""Reads a mapping file, in which the user says what each sheet and column is."""

import re
import tomllib
from pathlib import Path

import msgspec

from tiefinder.errors import InputError
from tiefinder.loaders.content import read_text
from tiefinder.loaders.options import CHOICES, ReadOptions
from tiefinder.loaders.tables import TIME_ROLES
from tiefinder.loaders.tabular.grid import Grid, Sheet
from tiefinder.loaders.tabular.plan import ROLES, SheetPlan, as_pattern, entity_type, find_column, listed
from tiefinder.loaders.tabular.reshaping import extract_columns
from tiefinder.loaders.vocabulary import PERSON, kind_name

# The options that a sheet's mapping may hold under the same name.
SETTINGS = ("header", "date_order", "year_parts", "time_unit", "decimal")
SHARED_ROLES = ("attribute", "group", "ignored")
# What a mapping and a plan both say of single columns.
BY_COLUMN = ("split", "extract", "only", "unless", "values", "id_spaces", "attribute_names")


class SheetMapping(msgspec.Struct, kw_only=True, forbid_unknown_fields=True):
    shape: str | None = None
    # The known layout that this adds to.
    layout: str | None = None
    # False makes every column that is given no role an attribute.
    guess: bool | None = None
    tie: str | None = None
    to_type: str | None = None
    row_type: str | None = None
    header: str | None = None
    date_order: str | None = None
    year_parts: str | None = None
    time_unit: str | None = None
    decimal: str | None = None
    from_type: str | None = None
    relation: str | None = None
    # The types of the two ends in the rows of a kind: { owns = ["Person", "Organization"] }.
    kind_types: dict[str, tuple[str, str]] = {}
    # True lets a table of people and companies overrule the ends' types.
    listed: bool | None = None
    # True makes an organization of a person with a name such as Skua Ltd.
    companies_by_name: bool | None = None
    # True keys a person whose `from_key` is blank with the second end instead.
    namesakes_apart: bool | None = None
    split: dict[str, str] = {}
    extract: dict[str, str] = {}
    only: dict[str, list[str]] = {}
    unless: dict[str, list[str]] = {}
    values: dict[str, dict[str, str]] = {}
    # A prefix that keeps a column's numbers apart from others: { to = "Staff" }.
    id_spaces: dict[str, str] = {}
    # The name that an end's attribute is kept under: { "age of sender" = "age" }.
    attribute_names: dict[str, str] = {}
    columns: dict[str, str] = {}


def overlaid(base: SheetMapping, over: SheetMapping) -> SheetMapping:
    """What `over` says wins, and a role that it gives is taken from the columns that had it."""
    said = {name: getattr(base, name) for name in SheetMapping.__struct_fields__}
    taken = set(over.columns.values()) - set(SHARED_ROLES)
    said["columns"] = {name: role for name, role in base.columns.items() if role not in taken}
    for name, old in said.items():
        if (new := getattr(over, name)) is not None:
            said[name] = old | new if isinstance(new, dict) else new
    return SheetMapping(**said)


def allows_layouts(sections: dict[str, SheetMapping]) -> bool:
    """A mapping that gives shapes or roles and names no layout is all that there is to say."""
    return any(each.layout for each in sections.values()) or not any(
        each.columns or each.shape not in (None, "ignored") for each in sections.values()
    )


def by_grid(path: str | None, found: dict[str, SheetMapping], grids: list[Grid]) -> dict[str, SheetMapping]:
    """A mapping for each grid, by its name: an empty one where the file has none."""
    names = [grid.name for grid in grids]
    if len(found) == len(grids) == 1 and not grids[0].in_workbook:
        # One file's mapping also serves the files laid out like it.
        found = {names[0]: next(iter(found.values()))}
    unknown = [name for name in found if name not in names]
    if unknown and (any(grid.in_workbook for grid in grids) or len(unknown) == len(found)):
        raise InputError(f"{path}: there is no sheet {unknown[0]!r}; the source has {listed(names, 30)}")
    return {name: found.get(name, SheetMapping()) for name in names}


def read_toml(path: str) -> dict[str, object]:
    try:
        return tomllib.loads(read_text(Path(path)))
    except (tomllib.TOMLDecodeError, RecursionError) as error:
        raise InputError(f"{path}: is not valid TOML: {error}") from error


def read_mapping(path: str) -> dict[str, SheetMapping]:
    document = read_toml(path)
    sheets = document.get("sheets")
    if set(document) != {"sheets"} or not isinstance(sheets, dict):
        raise InputError(f'{path}: must hold only [sheets."NAME"] sections; draft one with --dry-run')
    return {name: _checked(section, f"{path}, sheet {name!r}") for name, section in sheets.items()}


def _checked(section: object, where: str) -> SheetMapping:
    try:
        mapping = msgspec.convert(section, SheetMapping)
    except msgspec.ValidationError as error:
        raise InputError(
            f"{where}: {error}; the keys are {', '.join(SheetMapping.__struct_fields__)}"
        ) from error
    return check_mapping(mapping, where)


def check_mapping(mapping: SheetMapping, where: str) -> SheetMapping:
    for pattern in filter(None, (as_pattern(word) for words in mapping.values.values() for word in words)):
        try:
            re.compile(pattern)
        except re.error as error:
            raise InputError(f"{where}: the pattern {pattern!r} is not valid: {error}") from error
    for name, choices in {**{name: CHOICES[name] for name in SETTINGS}, "shape": tuple(ROLES)}.items():
        if getattr(mapping, name) not in (None, *choices):
            raise InputError(
                f"{where}: {name} is one of {', '.join(choices)}, not {getattr(mapping, name)!r}"
            )
    for written in filter(None, (mapping.from_type, mapping.to_type, mapping.row_type)):
        entity_type(written, where)
    return mapping


def with_settings(options: ReadOptions, mapping: SheetMapping) -> ReadOptions:
    """An option given with the command outweighs the mapping."""
    merged = {name: getattr(options, name) or getattr(mapping, name) for name in (*SETTINGS, "to_type")}
    for role in ("from", "to"):
        mapped = next((name for name, given in mapping.columns.items() if given == role), None)
        merged[f"{role}_column"] = getattr(options, f"{role}_column") or mapped
    return msgspec.structs.replace(options, **merged)


def add_extracted(sheet: Sheet, mapping: SheetMapping, options: ReadOptions) -> None:
    for written, pattern in mapping.extract.items():
        extract_columns(sheet, _column(sheet, written, _where(sheet, mapping, options)), pattern)


def _where(sheet: Sheet, mapping: SheetMapping, options: ReadOptions) -> str:
    return f"{options.mapping or f'the layout {mapping.layout}'}, sheet {sheet.name!r}"


def apply_mapping(plan: SheetPlan, sheet: Sheet, mapping: SheetMapping, options: ReadOptions) -> None:
    where = _where(sheet, mapping, options)
    plan.layout = mapping.layout
    plan.tie = kind_name(options.tie or mapping.tie or "") or plan.tie
    plan.relation = plan.relation or kind_name(mapping.relation or "") or None
    for name in ("row_type", "from_type"):
        if written := getattr(mapping, name):
            setattr(plan, name, entity_type(written, where))
    for kind, (one, other) in mapping.kind_types.items():
        plan.kind_types[kind] = (entity_type(one, where), entity_type(other, where))
    for name in ("listed", "companies_by_name", "namesakes_apart"):
        if getattr(mapping, name) is not None:
            setattr(plan, name, getattr(mapping, name))
    for name in BY_COLUMN:
        getattr(plan, name).update(
            {_column(sheet, n, where): said for n, said in getattr(mapping, name).items()}
        )
    if not ROLES[plan.shape]:
        return
    given = {
        _column(sheet, name, where): _role(plan, role, f"{where}, column {name!r}")
        for name, role in mapping.columns.items()
    }
    taken = set(given.values()) - set(SHARED_ROLES)
    plan.roles = {name: "attribute" if role in taken else role for name, role in plan.roles.items()} | given
    _check_roles(plan, where)


def _column(sheet: Sheet, written: str, where: str) -> str:
    if name := find_column(sheet, written):
        return name
    raise InputError(f"{where}: there is no column {written!r}; {sheet.origin} has {listed(sheet.names)}")


def _role(plan: SheetPlan, written: str, where: str) -> str:
    role, _, argument = (part.strip() for part in written.partition(":"))
    role = role.lower()
    allowed = ROLES[plan.shape]
    if role == "tie" and kind_name(argument):
        return f"tie:{kind_name(argument)}"
    if role == "group" and argument and role in allowed:
        return f"group:{entity_type(argument, where)}"
    if role in allowed and not argument:
        return role
    raise InputError(
        f"{where}: {written!r} is no role in the shape {plan.shape!r}; use one of {', '.join(allowed)}"
    )


def _check_roles(plan: SheetPlan, where: str) -> None:
    for role in ("from_type", "to_type", "kind", "role", "weight", "directed", "spans", *TIME_ROLES):
        # A date and a time of day may stand in two columns.
        if len(plan.columns(role)) > (2 if role in TIME_ROLES else 1):
            raise InputError(
                f"{where}: {listed(plan.columns(role))} all have the role {role!r}; give it to one"
            )
    needed = [("from",), ("to",)] if plan.shape == "ties" else [("id", "name")]
    for roles in needed:
        if not any(map(plan.columns, roles)):
            raise InputError(
                f"{where}: no column has the role {' or '.join(map(repr, roles))}; give it to one"
            )
    if plan.row_type != PERSON and any(role.startswith(("group", "tie:")) for role in plan.roles.values()):
        raise InputError(
            f'{where}: only people have groups and ties; set row_type = "Person", or drop those roles'
        )
