"""From the grids of one source to its tables: lay out, plan, then read each sheet."""

from dataclasses import dataclass
from dataclasses import replace as replace_fields

import pyarrow as pa
import pyarrow.compute as pc
from msgspec.structs import replace

from tiefinder.errors import InputError
from tiefinder.loaders.exports import COLUMNS_SEEN, ROWS_SEEN, ExportError, in_cells
from tiefinder.loaders.options import ReadOptions
from tiefinder.loaders.tables import Tables
from tiefinder.loaders.tabular import words
from tiefinder.loaders.tabular.assembly import Assembly
from tiefinder.loaders.tabular.detect import shape as shapes
from tiefinder.loaders.tabular.detect.column_roles import guess_plan
from tiefinder.loaders.tabular.detect.header import HEADING_ROWS
from tiefinder.loaders.tabular.detect.key_columns import has_distinct_keys
from tiefinder.loaders.tabular.detect.one_phone import cover_lines
from tiefinder.loaders.tabular.detect.table_bounds import find_table
from tiefinder.loaders.tabular.detect.tie_roles import named_column
from tiefinder.loaders.tabular.grid import TEXT, Grid, Sheet, all_match
from tiefinder.loaders.tabular.known import NO_KEYS, KnownKeys
from tiefinder.loaders.tabular.layouts.catalogue import known_layouts
from tiefinder.loaders.tabular.layouts.recognition import Match, fit_to, recognise, settings
from tiefinder.loaders.tabular.mapping import (
    SheetMapping,
    add_extracted,
    allows_layouts,
    apply_mapping,
    by_grid,
    overlaid,
    read_mapping,
    with_settings,
)
from tiefinder.loaders.tabular.plan import SheetPlan, entity_type, find_column, listed
from tiefinder.loaders.tabular.reshaping import reshape
from tiefinder.loaders.tabular.shapes.aliases import read_aliases
from tiefinder.loaders.tabular.shapes.edge_list import read_ties
from tiefinder.loaders.tabular.shapes.matrix import read_matrix
from tiefinder.loaders.tabular.shapes.people import listed_keys, read_people
from tiefinder.loaders.vocabulary import PERSON

READERS = {
    "ties": read_ties,
    "matrix": read_matrix,
    "groups": read_people,
    "people": read_people,
    "aliases": read_aliases,
}
COLUMN_OPTIONS = {"from_column": "--from", "to_column": "--to", "time": "--time"}


@dataclass
class Part:
    """One sheet on its way to being read. `problem` is what stopped it, if anything did."""

    name: str
    options: ReadOptions
    plan: SheetPlan
    sheet: Sheet | None = None
    problem: InputError | None = None


def read_grids(origin: str, grids: list[Grid], options: ReadOptions, known: KnownKeys = NO_KEYS) -> Tables:
    return read_parts(origin, plan_parts(origin, grids, options), known)


def read_parts(origin: str, parts: list[Part], known: KnownKeys = NO_KEYS) -> Tables:
    """`known` says what the ends of ties are, where the source itself does not."""
    assembly = Assembly(_listed(parts) + known)
    periods = _periods(parts)
    for part in parts:
        if part.problem and len(parts) > 1:
            raise InputError(
                f"{part.problem}. To leave this sheet out, use --sheet or a mapping from --dry-run"
            )
        if part.problem:
            raise part.problem
        stated = len(assembly.facts)
        assembly.notes.append(read_part(part, assembly))
        for facts in assembly.facts[stated:] if part.sheet and part.sheet.in_workbook else ():
            facts.columns |= {"sheet": part.name, **periods.get(part.name, {})}
    if all(part.plan.shape == "ignored" for part in parts):
        raise InputError(f"{origin}: there is nothing to load. {' '.join(assembly.notes)}".strip())
    # Arrow would otherwise hold on to the memory that parsing used.
    pa.default_memory_pool().release_unused()
    tables = assembly.build()
    tables.row_word = next((part.sheet.cited_as for part in parts if part.sheet), "row")
    for part in parts:
        tables.headings[part.name] = tuple(n for end in ("from", "to", "id") for n in part.plan.columns(end))
    return tables


def _listed(parts: list[Part]) -> KnownKeys:
    """What the source's own tables of people and groups say. A sheet of companies may number them afresh."""
    known = NO_KEYS
    has_ties = any(part.plan.shape == "ties" for part in parts)
    for part in parts:
        if part.sheet and part.plan.shape == "people" and not part.problem:
            typed = part.plan.columns("type")
            if typed or has_ties:
                sheet = replace_fields(part.sheet, notes=[])
                reshape(sheet, part.plan)
                found = listed_keys(sheet, part.plan)
                if (
                    typed
                    or part.plan.layout
                    or part.plan.row_type == PERSON
                    or not all_match(found.keys, r"\d+")
                ):
                    known += found
    return known


def read_part(part: Part, assembly: Assembly) -> str:
    """Add the sheet to the assembly, and say how it was read."""
    if part.sheet is None or part.plan.shape == "ignored":
        return f"{part.name}: left out, since {part.plan.why_ignored}."
    reshape(part.sheet, part.plan)
    summary = READERS[part.plan.shape](part.sheet, part.plan, part.options, assembly)
    layout = f"in the layout of {part.plan.layout}, " if part.plan.layout else ""
    return f"{part.name}: {layout}{'; '.join([summary, *part.sheet.notes])}."


def _periods(parts: list[Part]) -> dict[str, dict[str, object]]:
    names = [part.name for part in parts if part.plan.shape in ("ties", "matrix", "groups")]
    if len(names) < 2 or not all(map(words.is_period_name, names)):
        return {}
    return {name: {"snapshot": number, "period": name} for number, name in enumerate(names, 1)}


def plan_parts(origin: str, grids: list[Grid], options: ReadOptions) -> list[Part]:
    chosen = _chosen(origin, grids, options.sheet)
    exported = exported_sheets(origin, chosen)
    several = sum(len(grid.rows) > 0 for grid in chosen) > 1
    sections = read_mapping(options.mapping) if options.mapping else {}
    layouts = known_layouts(options.layouts) if allows_layouts(sections) else []
    sheets = [grid.name for grid in grids if grid.in_workbook]
    found = [each for grid in chosen for each in recognise(grid, sheets, layouts, options)]
    others = [grid for grid in grids if not any(grid is each for each in chosen)]
    mappings = by_grid(options.mapping, sections, [grid for grid, _ in found] + others)
    covers = {grid.name: cover_lines(grid) for grid in grids if len(grids) > 1}
    parts = []
    # Popped, so that the cells that a sheet leaves out are freed.
    del grids[:], chosen[:], others[:]
    while found:
        grid, match = found.pop(0)
        if holds := exported.get(grid.name):
            why = f"it is an export of tiefinder's, and holds {holds}"
            parts.append(Part(grid.name, options, SheetPlan("ignored", why_ignored=why)))
        elif several and covers.get(grid.name) and not mappings[grid.name].shape:
            why = "it is a cover sheet, which gives the phone's number"
            parts.append(Part(grid.name, options, SheetPlan("ignored", why_ignored=why)))
        else:
            grid.titles = [line for lines in covers.values() for line in lines]
            parts.append(_plan_part(grid, mappings[grid.name], match, options, several))
    if several:
        _check_column_options(origin, parts, options)
        _match_keys([part for part in parts if mappings[part.name].shape is None], parts)
    _check_mixed(parts)
    return parts


def exported_sheets(origin: str, grids: list[Grid]) -> dict[str, str]:
    """What each sheet that tiefinder wrote holds. A source with no other data is refused."""
    exported = {grid.name: holds for grid in grids if (holds := _export_in(grid))}
    if exported and all(g.name in exported or not len(g.rows) or words.is_notes_name(g.name) for g in grids):
        raise ExportError(origin, next(iter(exported.values())))
    return exported


def _export_in(grid: Grid) -> str | None:
    """Options and mappings have no say in where an export starts."""
    cells = [column[: HEADING_ROWS + ROWS_SEEN].to_pylist() for column in grid.columns[:COLUMNS_SEEN]]
    return in_cells(cells, grid.header, HEADING_ROWS)


def _check_mixed(parts: list[Part]) -> None:
    """Only lists of ties can be told which of their ends are not people."""
    if not {part.plan.shape for part in parts} & {"matrix", "groups"}:
        return
    for part in parts:
        if part.sheet and part.plan.shape == "people" and (types := part.plan.columns("type")):
            part.problem = InputError(
                f"{part.sheet.origin}: by its column {types[0]!r}, it lists both people and groups, and a"
                " matrix holds only people. Save the matrix as a list of ties, or give each type its own"
                " sheet; --shape people would load every row as a person"
            )


def _chosen(origin: str, grids: list[Grid], name: str | None) -> list[Grid]:
    chosen = [
        grid
        for grid in grids
        if not name or not grid.in_workbook or grid.name.strip().casefold() == name.strip().casefold()
    ]
    if name and not chosen:
        raise InputError(
            f"{origin}: has no sheet {name!r}; its sheets are {listed([g.name for g in grids], 30)}"
        )
    return chosen


def _plan_part(
    grid: Grid, own: SheetMapping, match: Match | None, options: ReadOptions, several: bool
) -> Part:
    """The user's `own` mapping lies over that of the layout, unless they differ in shape."""
    if match and own.shape not in (None, match.tables[0].shape):
        match = None
    mapping = overlaid(settings(match), own) if match else own
    part = Part(grid.name, with_settings(options, mapping), SheetPlan("ignored"))
    if mapping.shape == "ignored":
        if match:
            part.plan.why_ignored = f"in {match.layout}'s layout it holds no data"
        return part
    if grid.hidden and not (options.sheet or own.shape):
        part.plan.why_ignored = "it is hidden; to load it, unhide it or name it with --sheet"
        return part
    if several and not mapping.shape and words.is_notes_name(grid.name):
        part.plan.why_ignored = "its name says that it holds notes"
        return part
    try:
        part.sheet = sheet = find_table(
            grid, replace(part.options, shape=mapping.shape) if match else part.options
        )
        if match and len(sheet.rows):
            mapping = overlaid(_beside_options(fit_to(sheet, match), options), own)
        if not len(sheet.rows) or not sheet.columns:
            part.plan.why_ignored = "it has no rows of data"
            return part
        add_extracted(sheet, mapping, options)
        options = _options_for(sheet, options) if several else _without_foreign_ends(sheet, options)
        part.options = with_settings(options, mapping)
        part.plan = _plan(sheet, mapping, options)
        if (
            len(sheet.names) == 1
            and part.plan.doubtful
            and not several
            and not (options.shape or mapping.shape)
        ):
            raise InputError(
                f"{sheet.origin}: has one column, and no ties; if it lists people, give --shape people"
            )
    except InputError as problem:
        part.problem = problem
    return part


def _beside_options(mapping: SheetMapping, options: ReadOptions) -> SheetMapping:
    """An option outweighs a layout."""
    given = ["from", "to"] * bool(options.from_column and options.to_column) + ["kind"] * bool(options.tie)
    mapping.columns = {name: role for name, role in mapping.columns.items() if role not in given}
    return mapping


def _first_plan(sheet: Sheet, mapping: SheetMapping, options: ReadOptions) -> SheetPlan:
    shape, merged = options.shape or mapping.shape, with_settings(options, mapping)
    if mapping.guess is not False or not shape:
        return guess_plan(sheet, merged, shape)
    plan = SheetPlan(shape, dict.fromkeys(sheet.names, "attribute"), relation=merged.relation)
    plan.to_type = entity_type(merged.to_type, "--to-type") if merged.to_type else PERSON
    for role, written in (("from", merged.from_column), ("to", merged.to_column)):
        if written and shape == "ties":
            plan.roles[named_column(sheet, written, f"--{role}")] = role
    return plan


def _plan(sheet: Sheet, mapping: SheetMapping, options: ReadOptions) -> SheetPlan:
    plan = _first_plan(sheet, mapping, options)
    apply_mapping(plan, sheet, mapping, options)
    for field, option in COLUMN_OPTIONS.items():
        if (written := getattr(options, field)) and plan.shape == "ties":
            name = named_column(sheet, written, option)
            role = option.removeprefix("--")
            if plan.roles[name] in {"from", "to"} - {role}:
                raise InputError(
                    f"{sheet.origin}: {option} names {name!r}, which is an end of the ties already"
                )
            if plan.roles[name] != role:
                plan.assign(name, role)
        elif written and not (field == "from_column" and options.shape == "people"):
            sheet.notes.append(f"{option} is for lists of ties, and was not used")
    return plan


def _options_for(sheet: Sheet, options: ReadOptions) -> ReadOptions:
    """In a workbook, an option is for the sheets that it fits."""
    unfit = {field: None for field in COLUMN_OPTIONS if not find_column(sheet, getattr(options, field) or "")}
    if options.to_type and (shapes.names_people(sheet) or shapes.joins_people(sheet)):
        unfit["to_type"] = None
    return replace(options, **unfit)


def _without_foreign_ends(sheet: Sheet, options: ReadOptions) -> ReadOptions:
    """A table of people is often loaded in one command with the ties that --from and --to are meant for."""
    missing = [
        name for name in (options.from_column, options.to_column) if name and not find_column(sheet, name)
    ]
    if missing and words.is_id_name(sheet.names[0]) and has_distinct_keys(sheet):
        plain = replace(options, from_column=None, to_column=None)
        if shapes.recognise_shape(sheet, plain, to_group=False) == "people":
            sheet.notes.append(f"it has no column {missing[0]!r}, so --from and --to were not used")
            return plain
    return options


def _check_column_options(origin: str, parts: list[Part], options: ReadOptions) -> None:
    for field, option in COLUMN_OPTIONS.items():
        written = getattr(options, field)
        if written and not any(part.sheet and find_column(part.sheet, written) for part in parts):
            raise InputError(f"{origin}: no sheet has the column {written!r} that {option} names")


def _match_keys(unmapped: list[Part], parts: list[Part]) -> None:
    """Let the people in the sheets of ties settle what the other sheets are keyed by, if by anything."""
    tied = pa.chunked_array([keys for part in parts for keys in _people_in_ties(part)], TEXT).unique()

    def known(sheet: Sheet, names: list[str]) -> bool:
        return any(pc.any(pc.is_in(sheet.column(name), tied.drop_null())).as_py() for name in names)

    for part in unmapped:
        sheet, plan = part.sheet, part.plan
        if sheet is None or plan.shape != "people" or known(sheet, plan.columns("id")):
            continue
        if plan.doubtful and len(tied):
            part.plan = SheetPlan(
                "ignored", why_ignored="its first column names nobody from the other sheets"
            )
        elif known(sheet, plan.columns("name")):
            plan.roles.update(dict.fromkeys(plan.columns("id"), "attribute"))


def _people_in_ties(part: Part) -> list[pa.Array]:
    if part.sheet is None or part.plan.shape not in ("ties", "matrix", "groups"):
        return []
    ends = part.plan.columns("from") + part.plan.columns("to")
    return [part.sheet.column(name) for name in ends or part.sheet.names[:1]]
