"""One person or group: attributes and known ties."""

from collections import defaultdict
from typing import Any

from tiefinder.errors import InputError
from tiefinder.graph.browse.lookup import Entity, entities_by_key, entities_like
from tiefinder.graph.browse.neighbours import labels_and_properties, ties_of
from tiefinder.graph.results.runs import current_runs, stored_runs
from tiefinder.graph.schema.catalogue import read_catalogue
from tiefinder.jobs.context import Context
from tiefinder.jobs.runs.watched import MEANING, taken_as_watched

MOST_OF_A_KIND = 500
MOST_FOUND = 20


def entity_of(context: Context, key: str) -> Entity:
    entity = entities_by_key(context.store, context.layout, [key]).get(key)
    if entity is None:
        raise InputError("This person or group is no longer in the graph. Search for them by name.")
    return entity


def describe_entity(context: Context, entity: Entity) -> dict[str, Any]:
    labels, properties = labels_and_properties(context.store, entity)
    own = properties if context.layout.own else {}
    (marked,) = _with_watched(context, [entity])
    return marked | {
        "watched_in": own.get("_watched", []),
        "watched_means": MEANING,
        "labels": sorted(label for label in labels if not label.startswith("Tiefinder")),
        **stated_of(context, properties),
        "ties": _confirmed(context, entity) + _recorded(context, entity),
    }


def stated_of(context: Context, properties: dict[str, Any]) -> dict[str, Any]:
    own = properties if context.layout.own else {}
    return {
        "aliases": _texts(own.get("aliases", [])),
        "sources": own.get("_sources", []),
        "attributes": [
            (name, _texts(properties[name]))
            for name in sorted(properties)
            if context.layout.is_attribute(name)
        ],
    }


def search_entities(context: Context, text: str) -> list[dict[str, Any]]:
    """One more than the page lists, by which it knows that there are more."""
    return _with_watched(
        context, entities_like(context.store, context.layout, text.strip())[: MOST_FOUND + 1]
    )


def shown(entity: Entity) -> dict[str, Any]:
    return {"key": entity.key, "id": entity.id, "name": entity.name, "is_person": entity.is_person}


def recorded_types(context: Context) -> list[str]:
    """The relationship types that tiefinder reads as ties or memberships."""
    return [type_ for type_ in read_catalogue(context.store).types if context.layout.kind_of(type_)]


def _with_watched(context: Context, entities: list[Entity]) -> list[dict[str, Any]]:
    """Each with the jobs whose published run took them as watched, and whether that was stated."""
    found: dict[str, list[dict[str, Any]]] = {each.key: [] for each in entities}
    for job, run in sorted(current_runs(stored_runs(context.store.read)).items()):
        if (people := taken_as_watched(context, run, set(found))) is not None:
            for key, stated in zip(people["key"], people["stated"], strict=True):
                found[key].append({"job": job, "stated": stated})
    return [shown(each) | {"watched": found[each.key]} for each in entities]


def _recorded(context: Context, entity: Entity) -> list[dict[str, Any]]:
    found = ties_of(context.store, context.layout, entity, recorded_types(context), MOST_OF_A_KIND)
    found.sort(key=lambda ties: (not ties.others[0].is_person, -ties.total, ties.type))
    return [
        {
            "kind": context.layout.kind_of(ties.type),
            "basis": "derived" if ties.is_derived else "stated",
            "total": ties.total,
            "others": [
                shown(other) | {"through": group or None}
                for other, group in zip(ties.others, ties.through, strict=True)
            ],
        }
        for ties in found
    ]


def _confirmed(context: Context, entity: Entity) -> list[dict[str, Any]]:
    """From the verdicts themselves, since a mapped graph gets no CONFIRMED relationships."""
    kinds = {
        key: each.kind or "LINKED_TO"
        for pair, each in context.verdicts().items()
        if each.verdict == "confirmed" and entity.key in pair
        for key in pair - {entity.key}
    }
    others = defaultdict(list)
    for other in entities_by_key(context.store, context.layout, kinds).values() if kinds else ():
        others[kinds[other.key]].append(shown(other))
    return [
        {"kind": kind, "basis": "confirmed", "total": len(each), "others": each}
        for kind, each in sorted(others.items())
    ]


def _texts(value: Any) -> list[str]:
    # As text, because a browser would round a long number.
    return [str(each) for each in (value if isinstance(value, list) else [value])]
