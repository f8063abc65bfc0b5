"""Two records side by side, and the records that were merged into one."""

from collections import defaultdict
from typing import Any

from tiefinder.graph.browse.compared import around_two
from tiefinder.graph.browse.lookup import Entity, entities_by_key
from tiefinder.graph.browse.neighbours import labels_and_properties
from tiefinder.graph.schema.catalogue import read_catalogue
from tiefinder.graph.stored.descriptions import Description, merged, parse_description
from tiefinder.jobs.context import Context
from tiefinder.jobs.desk.entities import recorded_types, shown, stated_of
from tiefinder.jobs.desk.matches import Decided
from tiefinder.phrases import typed_words

MOST_AROUND = 24
# Shorter values, such as "yes" and a year, are equal by chance under unrelated headings.
_TELLING_LENGTH = 6


def compare_records(context: Context, decided: Decided, a: str, b: str) -> dict[str, Any]:
    """As they are today. Two that are now one node are shown as their sources state them."""
    homes = decided.home(a), decided.home(b)
    entities = entities_by_key(context.store, context.layout, set(homes))
    found: dict[str, Any] = {
        "verdict": decided.verdict(a, b) or decided.verdict(*homes),
        "settled": decided.settled(a, b),
    }
    if len(entities) < len(set(homes)):
        return found | {"sides": None}
    first, second = (entities[key] for key in homes)
    if first == second:
        parts = _parts(context, first)
        sides = [shown(first) | _part(context, key, parts[key]) for key in (a, b)]
        found["merged_into"] = shown(first)
    else:
        sides = [
            shown(each) | stated_of(context, labels_and_properties(context.store, each)[1])
            for each in (first, second)
        ]
        found |= _surroundings(context, first, second)
    return found | {"sides": sides, "lines": lined_up(*sides)}


def merged_records(context: Context, entity: Entity, decided: Decided) -> list[dict[str, Any]]:
    """Each with the verdict that merged it, or None if a table of aliases did."""
    verdicts = {each.b_key: each for each in decided.verdicts.values() if each.verdict == "same"}
    parts = _parts(context, entity)
    keys = sorted(key for key, home in decided.homes.items() if home == entity.key)
    return [_part(context, key, parts[key]) | {"verdict": verdicts.get(key)} for key in keys]


def lined_up(first: dict[str, Any], second: dict[str, Any]) -> list[dict[str, Any]]:
    """A line for each field, marked by how the values compare as text. Sources are not compared."""
    a, b = ({_plain(name): (name, values) for name, values in side["attributes"]} for side in (first, second))
    lines = []
    for field, (name, values) in a.items():
        # Sources head one thing differently, which shows when they agree on it.
        twins = (other for other in b if other not in a and _are_telling(values, b[other][1]))
        other = field if field in b else next(twins, field)
        other_name, others = b.pop(other, (name, []))
        lines.append(_line(name if other == field else f"{name} / {other_name}", values, others))
    lines += [_line(name, [], values) for name, values in b.values()]
    names = _line(
        "names", *(list(dict.fromkeys([side["name"], *side["aliases"]])) for side in (first, second))
    )
    return [
        # Two spellings are why there is a match to review, and no conflict.
        names | {"mark": names["mark"].replace("differs", "")},
        *sorted(lines, key=lambda line: not line["mark"]),
        *(
            [{"field": "sources", "a": first["sources"], "b": second["sources"], "mark": ""}]
            if first["sources"]
            else []
        ),
    ]


def _line(field: str, a: list[str], b: list[str]) -> dict[str, Any]:
    one, other = set(map(_plain, a)), set(map(_plain, b))
    mark = "same" if one == other else "partly" if one & other else "differs"
    return {"field": field, "a": a, "b": b, "mark": mark if a and b else ""}


def _are_telling(a: list[str], b: list[str]) -> bool:
    return any(len(value) >= _TELLING_LENGTH for value in set(map(_plain, a)) & set(map(_plain, b)))


def _plain(text: str) -> str:
    return " ".join(typed_words(text.replace("_", " ")))


def _parts(context: Context, entity: Entity) -> dict[str, list[Description]]:
    parts = defaultdict(list)
    if context.layout.own:
        for each in map(
            parse_description, labels_and_properties(context.store, entity)[1].get("_stated", [])
        ):
            parts[each.key].append(each)
    return parts


def _part(context: Context, key: str, descriptions: list[Description]) -> dict[str, Any]:
    properties = merged(key, descriptions).properties
    return {"key": key, "id": properties["id"], "name": properties["name"]} | stated_of(context, properties)


def _surroundings(context: Context, first: Entity, second: Entity) -> dict[str, Any]:
    links = filter(context.layout.is_link, read_catalogue(context.store).types)
    found = around_two(
        context.store, context.layout, (first, second), {*recorded_types(context), *links}, MOST_AROUND
    )
    around: dict[str, dict[str, Any]] = {
        sort: {whose: {"total": 0, "some": []} for whose in ("both", "a", "b")}
        for sort in ("people", "groups")
    }
    for whose, are_people, total, some in found:
        around["people" if are_people else "groups"][whose] = {"total": total, "some": list(map(shown, some))}
    return {"around": around, "tied": any(each.whose == "each other" for each in found)}
