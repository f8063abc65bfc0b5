"""Drafts a mapping file that says how a table would be read, for the user to edit."""

import textwrap
from copy import deepcopy
from pathlib import Path

from tiefinder.errors import InputError
from tiefinder.loaders.content import decoding, toml_string
from tiefinder.loaders.options import ReadOptions
from tiefinder.loaders.tabular.assembly import Assembly
from tiefinder.loaders.tabular.files.detect import read_file_grids
from tiefinder.loaders.tabular.layouts.recognition import with_comments
from tiefinder.loaders.tabular.mapping import BY_COLUMN, SETTINGS
from tiefinder.loaders.tabular.source import Part, plan_parts, read_part
from tiefinder.loaders.vocabulary import PERSON, TYPES

INTRODUCTION = f"""\
# How tiefinder would read this table. Edit it, save it, and load with --mapping FILE.
#
# shape     ties (one a row), matrix (person by person), groups (person by group),
#           people (one a row), aliases or ignored
# layout    the known layout that was recognised. Delete the line to read the table without it.
# tie       the kind of the ties that have none of their own
# to_type   what the `to` column or a `group` column holds. Contact is a meeting or call.
#           {", ".join(TYPES)}
# split     several values in a cell: split = {{ "Target" = ";" }}
# only      the rows to read: only = {{ "status" = ["confirmed"] }}. `unless` leaves rows out.
# An option that settles a doubt can be a key here: --date-order dmy is date_order = "dmy".
#
# A column is an attribute, ignored, or:
#   in ties               from, to (several columns may be), kind, role, weight, time, start, end, spans,
#                         directed, only_if (a tie only where the cell is ticked),
#                         or tie:KIND (a further tie where the cell is ticked)
#   of an end             from_type, from_key (a further part of its key), from_name, from_attribute;
#                         and the same with to_
#   in people and groups  id, name, group, group:TYPE, or tie:KIND (the cell names people)
#   in people             type (the cell says whether the row is a person, a company or the like)
# People who share a group are taken to have met there. What they merely have in common,
# such as a nationality or a skill, is an attribute."""


def draft_mapping(path: Path, options: ReadOptions, with_examples: bool = True) -> str:
    with decoding(path, options.encoding):
        parts = plan_parts(str(path), with_comments(path, read_file_grids(path)), options)
    return "\n\n".join([INTRODUCTION, *("\n".join(_section(part, with_examples)) for part in parts)]) + "\n"


def _section(part: Part, with_examples: bool) -> list[str]:
    heading = f"sheets.{toml_string(part.name)}"
    lines = [*(_comment(_outcome(part)) if with_examples else ()), f"[{heading}]"]
    lines += [f"{key} = {_toml(value)}" for key, value in _settings(part).items() if value]
    if part.problem:
        lines += ['# shape = "ties"', '# to_type = "Organization"']
    roles = part.plan.roles or dict.fromkeys(
        part.sheet.names if part.sheet and part.problem else (), "attribute"
    )
    if part.sheet and roles:
        lines += ["", f"[{heading}.columns]"]
        for name, column in part.sheet.named_columns():
            examples = ", ".join(
                repr(value[:30]) for value in column[:100].drop_null().unique()[:3].to_pylist()
            )
            line = f"{toml_string(name)} = {toml_string(roles[name])}"
            line += f"  # {examples or 'empty'}" if with_examples else ""
            lines.append(f"# {line}" if part.problem else line)
    return lines


def _outcome(part: Part) -> str:
    """Read a copy of the sheet, to learn what would stop the load."""
    try:
        if part.problem:
            raise part.problem
        # Arrow's arrays never change, so the copy shares them.
        shared = {id(column): column for column in part.sheet.columns} if part.sheet else {}
        return read_part(deepcopy(part, shared), Assembly())
    except InputError as problem:
        return f"TO SETTLE BEFORE LOADING: {problem}"


def _settings(part: Part) -> dict[str, object]:
    plan = part.plan
    settings = {name: getattr(part.options, name) for name in SETTINGS}
    if part.problem:
        return settings
    joins_people = plan.shape == "matrix" or (plan.shape == "ties" and plan.to_type == PERSON)
    return {
        "shape": plan.shape,
        "layout": plan.layout,
        "tie": plan.tie if joins_people else None,
        "from_type": _type(plan.from_type) if plan.from_type != PERSON else None,
        "to_type": _type(plan.to_type) if plan.shape in ("ties", "groups") or plan.columns("group") else None,
        "row_type": _type(plan.row_type) if plan.row_type != PERSON else None,
        "relation": plan.relation,
        "kind_types": {kind: list(map(_type, types)) for kind, types in plan.kind_types.items()},
        **{
            name: getattr(plan, name)
            for name in ("listed", "companies_by_name", "namesakes_apart", *BY_COLUMN)
        },
        **settings,
    }


def _type(type_: str) -> str:
    return type_ if type_ in TYPES else f"own:{type_}"


def _toml(value: object) -> str:
    if isinstance(value, dict):
        return f"{{ {', '.join(f'{toml_string(key)} = {_toml(each)}' for key, each in value.items())} }}"
    if isinstance(value, list):
        return f"[{', '.join(map(_toml, value))}]"
    return toml_string(value) if isinstance(value, str) else str(value).lower()


def _comment(text: str) -> list[str]:
    printable = "".join(character if character.isprintable() else " " for character in text)
    return textwrap.wrap(printable, 100, initial_indent="# ", subsequent_indent="# ", break_on_hyphens=False)
