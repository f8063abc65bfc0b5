"""Keeping a source from joining its people to strangers who happen to have the same keys."""

from collections.abc import Iterable, Iterator, Mapping, Sequence

from tiefinder.errors import InputError
from tiefinder.graph.client.store import Run
from tiefinder.graph.schema.keys import is_bare_number, key_parts
from tiefinder.graph.stored.descriptions import Description
from tiefinder.graph.stored.entities import find_entities, with_additions
from tiefinder.jobs.ingest.loads import Load, called, own_name
from tiefinder.jobs.names.spellings import likely_corrected
from tiefinder.loaders.tables import BLANK_SCOPE, IRI_SCOPE
from tiefinder.progress import notice

_GLOBAL = (f'["{IRI_SCOPE}",', f'["{BLANK_SCOPE}",')


def refuse_strangers(run: Run, load: Load, loads: Sequence[Load], aliases: Mapping[str, str]) -> None:
    """A new source joins the other files of its command by design. A reloaded one is checked against all."""
    new = {key: each for key, each in load.arrivals.items() if not key.startswith(_GLOBAL)}
    partners = {each.source for entity in _shared(load) for each in entity} if new else set()
    for old in _other_descriptions(run, load, loads, new, aliases):
        before = load.departures.get(old.key)
        if _conflict(new[old.key], old) and not _is_known_name(new[old.key], before, old, partners):
            raise InputError(f"{_naming(new[old.key], old)}. {advice(load)}")
        scope, id_, *namespace = key_parts(old.key)
        # Choosing a namespace that is in use already says that its numbers are meant.
        if is_bare_number(id_) and not namespace and old.source not in partners:
            raise InputError(
                f"{load.source.name}: its keys are bare numbers, and {old.source} already has a {scope} "
                f"{id_}. {advice(load)}"
            )


def refuse_renumbering(run: Run, load: Load, loads: Sequence[Load], aliases: Mapping[str, str]) -> None:
    """What other sources and the user have said of a key must not pass to its next holder."""
    changing = {each.source.name for each in loads if not each.is_unchanged}
    nodes = {key: load.earlier[aliases.get(key, key)] for key in sorted(load.renumbered)}
    for key, entity in nodes.items():
        for other in (each for each in entity.descriptions if each.key == key):
            if other.source not in changing and called(other) != called(load.arrivals[key]):
                raise InputError(
                    f"{_passing(load, key)}, who would get what {other.source} says of that key. Nothing was "
                    f"loaded. Load the new {other.source} in the same command or, if its keys are right as "
                    f"they are, add {join_option(load)}."
                )
    for key in with_additions(run, {key: entity for key, entity in nodes.items() if key not in aliases})[:1]:
        raise InputError(
            f"{_passing(load, key)}, who would get what you have added to that node in Neo4j. Nothing was "
            f"loaded. Add {join_option(load)} if that is right, or load it under a new --namespace NAME."
        )


def report_conflicts(sources: Iterable[Sequence[Description]]) -> None:
    """Files of one command join even where their names differ, but the user should know."""
    named: dict[str, Description] = {}
    for each in (each for descriptions in sources for each in descriptions if each.name):
        other = named.setdefault(each.key, each)
        if _conflict(each, other) and not each.key.startswith(_GLOBAL):
            notice(
                f"{_naming(each, other)}. Files loaded together join. If they are about different people, "
                "remove them and load each with its own --namespace."
            )
            return


def advice(load: Load) -> str:
    return (
        f"Nothing was loaded. Add {join_option(load)} if the same people are meant, "
        "or --namespace NAME to keep this source's apart."
    )


def join_option(load: Load) -> str:
    """By itself, --join also takes a source out of its namespace."""
    return f"--join --namespace {load.source.namespace}" if load.source.namespace else "--join"


def _shared(load: Load) -> Iterator[list[Description]]:
    """What is said of each of its keys that another source has too. A merge makes no source a partner."""
    for said in (entity.descriptions for entity in load.earlier.values() if len(entity.stated) > 1):
        own = {each.key for each in said if each.source == load.source.name}
        if any(each.key in own and each.source != load.source.name for each in said):
            yield [each for each in said if each.key in own]


def _other_descriptions(
    run: Run, load: Load, loads: Sequence[Load], keys: Mapping[str, Description], aliases: Mapping[str, str]
) -> Iterator[Description]:
    together = {each.source.name for each in loads}
    for entity in find_entities(run, sorted({aliases.get(key, key) for key in keys})).values():
        yield from (each for each in entity.descriptions if each.key in keys and each.source not in together)
    for other in loads:
        if keys and load.old and other.old and other is not load:
            yield from (each for each in other.descriptions if each.key in keys)


def _is_known_name(
    new: Description, before: Description | None, old: Description, partners: set[str]
) -> bool:
    """Sources that are joined already may spell a name differently, and may correct one."""
    known = [own_name(each) for each in (before, old) if each and old.source in partners]
    return bool(known) and bool(likely_corrected(known, [own_name(new)] * len(known)).any())


def _conflict(new: Description, old: Description) -> bool:
    return new.name != old.name and len({called(new), called(old)} - {""}) > 1


def _naming(new: Description, old: Description) -> str:
    id_ = key_parts(new.key)[1]
    return f"{new.source}: the key {id_!r} is {new.name!r} here, but {old.name!r} in {old.source}"


def _passing(load: Load, key: str) -> str:
    old, new = load.departures[key], load.arrivals[key]
    return f"{new.source}: the key {key_parts(key)[1]!r} was {old.name!r} and is now {new.name!r}"
