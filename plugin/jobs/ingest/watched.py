"""Marking the people whose ties a source records in full.

The mark is part of what the source says of a person, so it is merged, replaced and erased with the rest.
"""

from collections.abc import Mapping, Sequence
from functools import cached_property

from msgspec.structs import replace

from tiefinder.errors import InputError
from tiefinder.graph.browse.directory import Directory, Entity, choices
from tiefinder.graph.browse.lookup import read_directory
from tiefinder.graph.load.fact_rows import type_name
from tiefinder.graph.schema.keys import internal_key, is_bare_number, key_parts
from tiefinder.graph.stored.descriptions import Description
from tiefinder.graph.stored.erasures import Erased
from tiefinder.graph.stored.sources import Source
from tiefinder.jobs.context import Context
from tiefinder.jobs.ingest.loads import Load, own_name, shown_name
from tiefinder.jobs.ingest.respelling import rekeyed
from tiefinder.jobs.ingest.watched_option import EVERYONE, NAMED, NOBODY
from tiefinder.jobs.names.spellings import likely_same_person
from tiefinder.loaders.lexicon import COLUMNS, PEOPLE, mentions
from tiefinder.loaders.vocabulary import PERSON
from tiefinder.progress import notice

MOST_SHOWN = 10
_HEADINGS = {*COLUMNS["id"], *COLUMNS["name"], *PEOPLE["plain"], *PEOPLE["key_roles"], "watched", "number"}


def mark_watched(
    context: Context, stored: Mapping[str, Source], loads: Sequence[Load], erasures: Sequence[Erased]
) -> None:
    everyone = _Everyone(context, stored, loads)
    for load in loads:
        option = load.source.options.watched
        owners = _owners(load)
        if option == NOBODY:
            # Kept only where it has the file's own word to overrule.
            options = replace(load.source.options, watched=NOBODY if owners else None)
            load.source = replace(load.source, options=options)
        elif not option and owners:
            _mark(load, owners)
        elif option == EVERYONE:
            _mark(load, {each.key for each in load.descriptions if _may_be_person(each)})
        elif option and load.incoming.watched is None:
            _mark(load, _followed(load))
        elif option:
            keys = _listed(load, everyone, erasures)
            if option.startswith(NAMED):
                _keep_option_if_same(load, keys)
            _mark(load, keys)


def _owners(load: Load) -> set[str]:
    """Those whose mailbox or call record the source is."""
    entities = load.incoming.tables.entities
    marked = entities["watched"].to_numpy().nonzero()[0] if "watched" in entities else ()
    return {load.descriptions[at].key for at in marked}


class _Everyone:
    """The people of the graph as it will be once the loads are written."""

    def __init__(self, context: Context, stored: Mapping[str, Source], loads: Sequence[Load]) -> None:
        self._context, self._stored, self._loads = context, stored, loads
        self.homes = context.aliases() if stored else {}

    @cached_property
    def directory(self) -> Directory:
        coming = _directory([each for load in self._loads for each in load.descriptions])
        names = {load.source.name for load in self._loads}
        if self._stored.keys() <= names:
            return coming
        now = read_directory(self._context.store, self._context.layout)
        replaced = {
            key
            for load in self._loads
            for key, node in load.earlier.items()
            if all(each.source in names for each in node.descriptions)
        }
        staying = [each for each in now.entities if each.is_person and each.key not in replaced]
        return Directory([*coming.entities, *staying], {**coming.aliases, **now.aliases})


def _listed(load: Load, everyone: _Everyone, erasures: Sequence[Erased]) -> set[str]:
    place = load.source.options.watched_file or "watched"
    own = _directory(load.descriptions)
    here = {everyone.homes.get(each.key, each.key): each.key for each in own.entities}

    def fitting(text: str) -> list[Entity]:
        """The source's own people come first, and whoever fits as written before any who fits loosely."""
        for find in (Directory.as_written, Directory.loosely):
            found = find(own, text) or [
                each for each in find(everyone.directory, text) if _may_be_meant(text, each, load)
            ]
            if found:
                return [
                    each._replace(key=here.get(everyone.homes.get(each.key, each.key), each.key))
                    for each in found
                ]
        return []

    keys, unknown = set[str](), []
    for at, row in enumerate(load.incoming.watched or []):
        # A whole line comes before its parts, since a name may hold a comma.
        whole = fitting(row[0]) if all(cell in row[0] for cell in row) else []
        if fits := [whole] if whole else list(filter(None, map(fitting, row))):
            keys.add(_the_one(f"{place}: {row[0]!r}", fits))
        elif not _is_passed_over(row, at == 0, erasures):
            unknown.append(row[0])
    _report_unknown(place, unknown, own, keys)
    return keys


def _may_be_meant(text: str, entity: Entity, load: Load) -> bool:
    """A running number means nobody in another namespace."""
    return not is_bare_number(text) or entity.key == internal_key(PERSON, text, "", load.source.namespace)


def _the_one(entry: str, fits: Sequence[Sequence[Entity]]) -> str:
    """Whom all the cells of a row agree on, so that an id beside a shared name settles it."""
    keys = set.intersection(*({each.key for each in fitting} for fitting in fits))
    if len(keys) != 1:
        raise InputError(
            f"{entry} fits several people: {choices([each for fitting in fits for each in fitting])}. "
            "Nothing was loaded. Give one person a line, by their id."
        )
    return keys.pop()


def _is_passed_over(row: Sequence[str], is_first: bool, erasures: Sequence[Erased]) -> bool:
    """A comment, a heading, or someone who was erased and must not be named."""
    is_heading = is_first and any(
        mentions(cell, _HEADINGS) and not any(map(str.isdigit, cell)) for cell in row
    )
    is_erased = any(each.answers_to(cell) for each in erasures for cell in row)
    return row[0].startswith("#") or is_heading or is_erased


def _report_unknown(place: object, unknown: Sequence[str], own: Directory, keys: set[str]) -> None:
    """A watched person may have had no ties. Only a likely slip, or a wrong list, stops the load."""
    unlisted = [each for each in own.entities if each.key not in keys]
    names = [each.name for each in unlisted]
    for text in unknown[:MOST_SHOWN] if names else ():
        for at in likely_same_person([text] * len(names), names).nonzero()[0]:
            raise InputError(
                f"{place}: nobody has the id or name {text!r}. Nothing was loaded. Write {names[at]!r} if "
                "that is who is meant, or else take the line out."
            )
    if unknown and not keys:
        raise InputError(
            f"{place}: names nobody who is loaded, such as {unknown[0]!r}. Nothing was loaded. "
            "List one id or name a line, as the source spells them."
        )
    if unknown:
        shown = ", ".join(map(repr, unknown[:MOST_SHOWN])) + (" and others" if unknown[MOST_SHOWN:] else "")
        notice(
            f"{place}: passed over {len(unknown):,} whom no source has: {shown}. That is right if they had "
            "no ties. If not, correct the list and load again."
        )


def _followed(load: Load) -> set[str]:
    """Those who were named for an earlier load, under the keys that they have now."""
    keys, own = set[str](), _directory(load.descriptions)
    for old in _watched_before(load):
        new = load.by_key.get(old.key)
        namesakes = own.as_written(own_name(old)) if own_name(old) else []
        if new and (old.key not in load.renumbered or not own_name(old)):
            keys.add(old.key)
        elif moved := (None if new else rekeyed(load, old.key)):
            keys.add(moved)
        elif len(namesakes) == 1 and namesakes[0].key in load.arrivals:
            keys.add(namesakes[0].key)
        elif not new and _is_known_elsewhere(load, old.key):
            keys.add(old.key)
        else:
            notice(f"{load.source.name}: no longer has {shown_name(old)}, who was stated as watched.")
    return keys


def _is_known_elsewhere(load: Load, key: str) -> bool:
    nodes = (node.descriptions for node in load.earlier.values() if len(node.stated) > 1)
    return any(each.key == key and each.source != load.source.name for said in nodes for each in said)


def _watched_before(load: Load) -> list[Description]:
    said = (each for node in load.earlier.values() for each in node.descriptions)
    return [each for each in said if each.watched and each.source == load.source.name]


def _keep_option_if_same(load: Load, keys: set[str]) -> None:
    """The same names again are no change, and put no run out of date."""
    before = (load.old and load.old.options.watched) or ""
    if before.startswith(NAMED) and keys == {each.key for each in _watched_before(load)}:
        load.source = replace(load.source, options=replace(load.source.options, watched=before))


def _mark(load: Load, keys: set[str]) -> None:
    """One who is known only from other sources joins this one, which says that they had no such tie."""
    name, facts = load.source.name, load.incoming.tables.relationships
    absent = sorted(keys - {each.key for each in load.descriptions})
    load.restate(
        [
            *(replace(each, watched=True) if each.key in keys else each for each in load.descriptions),
            *(Description(name, key, None, (PERSON,), True, [], watched=True) for key in absent),
        ]
    )
    types = sorted({type_name(str(type_)) for type_ in facts["type"].unique()})
    load.source = replace(load.source, entities=len(load.descriptions), watched_types=types)
    people = [at for at, each in enumerate(load.descriptions) if _may_be_person(each)]
    notice(f"{name}: records in full the ties of {len(keys):,} of its {len(people):,} people.")
    if not facts[["from_entity", "to_entity"]].isin(people).all(axis=1).any():
        notice(f"{name}: states no tie between two people, so who was watched changes no score.")


def _may_be_person(description: Description) -> bool:
    """Another source may give the type of an entity that has none here."""
    return PERSON in description.labels or not description.labels


def _directory(descriptions: Sequence[Description]) -> Directory:
    people = list(filter(_may_be_person, descriptions))
    aliases = {
        each.key: names
        for each in people
        if (names := [str(value) for name, value, _, _ in each.values if name == "aliases"])
    }
    entities = [Entity(-1, each.key, key_parts(each.key)[1], shown_name(each), True) for each in people]
    return Directory(entities, aliases)
