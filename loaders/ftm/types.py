"""The type of each FollowTheMoney entity, from its own schemata and from how others refer to it."""

from collections.abc import Iterator
from pathlib import Path

from tiefinder.errors import InputError
from tiefinder.loaders.ftm import schemata as ftm
from tiefinder.loaders.ftm.entities import FtmEntity
from tiefinder.loaders.vocabulary import EVENT, LOCATION, ORGANIZATION, PERSON

EXCLUSIVE = {PERSON, ORGANIZATION, LOCATION, EVENT, *ftm.EDGES}


def edge_schema(entity: FtmEntity) -> str | None:
    """The schema by which this entity is a relationship, if it has both ends."""
    for name in entity.schemata:
        if (
            (edge := ftm.EDGES.get(name))
            and edge.source in entity.properties
            and edge.target in entity.properties
        ):
            return name
    return None


def entity_types(path: Path, entities: dict[str, FtmEntity]) -> dict[str, str]:
    """By id, for all that is described or referred to, but for whole relationships."""
    types = {id_: _own_type(path, entity) for id_, entity in entities.items()}
    types = {id_: type_ for id_, type_ in types.items() if not edge_schema(entities[id_])}
    references = [reference for entity in entities.values() for reference in _references(entity)]
    for name, id_ in references:
        known, demanded = types.get(id_), ftm.RANGES.get(name, ftm.LEGAL_ENTITY)
        if known is None or (known in ftm.VAGUE and demanded not in ftm.VAGUE):
            types[id_] = demanded
    for name, id_ in references:
        if id_ not in entities and name in ftm.USUALLY_PEOPLE and types[id_] == ftm.LEGAL_ENTITY:
            types[id_] = PERSON
    return types


def _own_type(path: Path, entity: FtmEntity) -> str:
    types = {ftm.TYPES.get(name, name) for name in entity.schemata}
    if len(exclusive := types & EXCLUSIVE) > 1:
        raise InputError(
            f"{path}, line {entity.line}: {entity.id!r} is given as both {' and '.join(sorted(exclusive))};"
            " give each entity its own id"
        )
    return min(exclusive or types.difference(ftm.VAGUE) or [max(types, key=ftm.VAGUE.index)])


def _references(entity: FtmEntity) -> Iterator[tuple[str, str]]:
    """The properties that surely hold ids, with each id."""
    if name := edge_schema(entity):
        names: tuple[str, ...] = (ftm.EDGES[name].source, ftm.EDGES[name].target)
    else:
        names = ("addressEntity", *ftm.EVENT_ROLES)
    return ((name, id_) for name in names for id_ in entity.get(name))
