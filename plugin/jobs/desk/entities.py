"""One person or group: finding them, and their attributes."""

from typing import Any

from tiefinder.errors import InputError
from tiefinder.graph.browse.lookup import Entity, entities_by_key, entities_like
from tiefinder.graph.browse.neighbours import labels_and_properties
from tiefinder.graph.results.runs import current_runs, stored_runs
from tiefinder.graph.schema.catalogue import read_catalogue
from tiefinder.jobs.context import Context
from tiefinder.jobs.desk.namesakes import namesake_marks
from tiefinder.jobs.runs.watched import MEANING, taken_as_watched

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
    found = entities_like(context.store, context.layout, text.strip())
    marks = namesake_marks(each[1:4] for each in found)
    return [
        each | {"mark": marks.get(each["key"])} for each in _with_watched(context, found[: MOST_FOUND + 1])
    ]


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


def _texts(value: Any) -> list[str]:
    # As text, because a browser would round a long number.
    return [str(each) for each in (value if isinstance(value, list) else [value])]
