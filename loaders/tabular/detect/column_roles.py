"""Gives each column of a sheet the role that its name, its values and the options suggest."""

from collections import Counter

import pyarrow.compute as pc

from tiefinder.loaders import lexicon
from tiefinder.loaders.options import ReadOptions
from tiefinder.loaders.records.words import WORDS
from tiefinder.loaders.tabular import words
from tiefinder.loaders.tabular.detect import shape as shapes
from tiefinder.loaders.tabular.detect.key_columns import group_column, key_column, name_parts, record_id
from tiefinder.loaders.tabular.detect.logs import plan_log
from tiefinder.loaders.tabular.detect.tie_roles import plan_ties
from tiefinder.loaders.tabular.grid import Sheet, all_match
from tiefinder.loaders.tabular.plan import SheetPlan, entity_type, find_column
from tiefinder.loaders.tabular.quantities import holds_words, without_missing
from tiefinder.loaders.tabular.shapes.people_and_groups import MAX_TYPES, type_column
from tiefinder.loaders.vocabulary import KNOWS, ORGANIZATION, PERSON, kind_name


def guess_plan(sheet: Sheet, options: ReadOptions, shape: str | None) -> SheetPlan:
    to_type = options.to_type and entity_type(options.to_type, "--to-type")
    log = SheetPlan("ties", tie=kind_name(options.tie or "") or KNOWS)
    if shape in (None, "ties") and plan_log(sheet, log, options):
        return log
    if not (shape or to_type or options.to_column) and _subscriber_columns(sheet, []):
        shape = "people"
    shape = shape or shapes.recognise_shape(sheet, options, to_type not in (None, PERSON))
    plan = SheetPlan(shape, tie=kind_name(options.tie or "") or _sheet_kind(sheet), relation=options.relation)
    if shape == "ties":
        plan_ties(sheet, plan, options, to_type)
    elif shape == "groups":
        _plan_groups(sheet, plan, to_type)
    elif shape == "people":
        _plan_people(sheet, plan, to_type)
        if key := options.shape and options.from_column and find_column(sheet, options.from_column):
            plan.assign(key, "id")
        if key or not options.shape:
            _plan_types(sheet, plan)
    return plan


def _sheet_kind(sheet: Sheet) -> str:
    return (words.sheet_kind(sheet.name) if sheet.in_workbook and not sheet.named_as_file else None) or KNOWS


def _plan_groups(sheet: Sheet, plan: SheetPlan, to_type: str | None) -> None:
    plan.roles = {
        name: "attribute" if holds_words(column) else "group" for name, column in sheet.named_columns()
    }
    plan.roles[sheet.names[0]] = "id"
    plan.roles.update({name: "name" for name in plan.columns("attribute")[:1] if words.is_name_name(name)})
    groups = plan.columns("group")
    type_, count = Counter(map(lexicon.type_mentioned, groups or [""])).most_common(1)[0]
    by_columns = type_ if count > len(groups) / 2 else None
    plan.to_type = to_type or lexicon.type_mentioned(shapes.title(sheet)) or by_columns or ORGANIZATION


def _plan_people(sheet: Sheet, plan: SheetPlan, to_type: str | None) -> None:
    plan.roles = dict.fromkeys(sheet.names, "attribute")
    named = [name for name in sheet.names if words.is_name_name(name)]
    if not named and _row_type(sheet) == ORGANIZATION:
        # `Company name`, beside `Company number`.
        companies = [name for name in sheet.names[1:] if words.group_type(name) == ORGANIZATION]
        named = [name for name in companies if "name" in lexicon.words(name)]
    names = sorted(named, key=lambda name: "name" not in lexicon.squeezed(name))[:1]
    parts = name_parts(sheet)
    if parts and (not names or names[0] in parts or not lexicon.squeezed(names[0]).endswith("name")):
        names = parts
    key = next((name for name in sheet.names if words.is_id_name(name)), None)
    first = sheet.names[0]
    if key is None and first not in names and (not names or "id" in lexicon.words(first)):
        key = first
    if subscribed := _subscriber_columns(sheet, names):
        key, names = subscribed
        sheet.notes.append("each number is shown by its subscriber's name, though another may have used it")
    key = key or record_id(sheet, names)
    plan.roles.update(dict.fromkeys(names, "name") | ({key: "id"} if key else {}))
    for name in filter(words.is_alias_name, plan.columns("attribute")):
        if pc.any(pc.match_substring_regex(sheet.column(name), "[;|]")).as_py():
            plan.split[name] = ";|"
    plan.doubtful = not (names or key_column(sheet) or shapes.names_people(sheet))
    plan.row_type = _row_type(sheet)
    plan.to_type = to_type or ORGANIZATION
    if to_type not in (None, PERSON) and (group := group_column(sheet)):
        plan.roles[group] = "group"


def _subscriber_columns(sheet: Sheet, names: list[str]) -> tuple[str, list[str]] | None:
    """The number and the name in a list of subscribers. Calls name the number, so that is the key."""
    holders, numbers = (
        [name for name in sheet.names if lexicon.is_among(name, WORDS["one_phone"][listed])]
        for listed in ("holder", "held")
    )
    holders = [name for name in holders if not all_match(sheet.column(name), r"[^\pL]+")]
    names = holders[:1] or (names if lexicon.mentions(sheet.name, ["subscriber"]) else [])
    if not (names and numbers) or any(map(words.is_id_name, sheet.names)):
        return None
    # In a log the numbers repeat.
    keys = sheet.column(numbers[0])
    is_list = not keys.null_count and pc.count_distinct(keys).as_py() >= 0.9 * len(keys)
    return (numbers[0], names) if is_list else None


def _plan_types(sheet: Sheet, plan: SheetPlan) -> None:
    if types := type_column(sheet) or _column_of_types(sheet):
        plan.roles[types] = "type"
    elif (modes := find_column(sheet, "bipartite")) and all_match(sheet.column(modes), "[01]"):
        # How networkx marks the two sides.
        plan.roles[modes], plan.values[modes] = "type", {"0": PERSON, "1": plan.to_type}


def _column_of_types(sheet: Sheet) -> str | None:
    """One that sets people beside things that we have no type for, or that lists no people at all."""
    for name in sheet.names:
        named = lexicon.is_among(name, lexicon.COLUMNS["node_type"])
        if not named and not lexicon.is_among(name, ("group", "category", "label")):
            continue
        written = without_missing(sheet.column(name).unique()).drop_null()[:MAX_TYPES].to_pylist()
        types = set(map(lexicon.type_of, written))
        signs = lexicon.COLUMNS["things"] + lexicon.PEOPLE["plain"] if named else ("person",)
        if types != {PERSON} and any(lexicon.is_among(word, signs) for word in written):
            return name
        # Round one person, `family` and `school` say how the others are known.
        circles = all(lexicon.is_among(word, lexicon.PEOPLE["circles"]) for word in written)
        if named and not types & {PERSON, None} and not circles and not _is_personal(sheet):
            return name
    return None


def _is_personal(sheet: Sheet) -> bool:
    personal = (*words.PERSON_WORDS, "age", "sex", "gender")
    others = [name for name in sheet.names if lexicon.words(name)[:1] not in (("node",), ("vertex",))]
    return bool(name_parts(sheet)) or any(lexicon.mentions(name, personal) for name in others)


def _row_type(sheet: Sheet) -> str:
    """A sheet called `Companies` lists companies; one called `Company` or `Teams and staff` may not."""
    if _is_personal(sheet):
        return PERSON
    if not key_column(sheet) or "id" in lexicon.words(sheet.names[0])[1:]:
        return words.group_type(sheet.names[0]) or PERSON
    called = lexicon.squeezed(shapes.title(sheet))
    return (lexicon.singular(called) != called and words.group_type(called)) or PERSON
