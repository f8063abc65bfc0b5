"""Finding all the records of the person to erase, who may have left the graph already."""

import pyarrow as pa

from tiefinder.errors import InputError
from tiefinder.graph.browse.directory import Directory, Entity, the_one
from tiefinder.graph.browse.lookup import NobodyError, candidates, entities_by_key, find_entity
from tiefinder.graph.erase.erase import Subject
from tiefinder.graph.pull.pull import read_people
from tiefinder.graph.results.identities import named_records, stored_identities
from tiefinder.graph.results.runs import leads_of_run, stored_runs
from tiefinder.graph.results.verdicts import judged_names
from tiefinder.graph.schema.keys import is_bare_number
from tiefinder.graph.schema.other_names import holds_names
from tiefinder.graph.stored.claims import stored_claims
from tiefinder.graph.stored.entities import find_entities
from tiefinder.graph.stored.erasures import stored_erasures
from tiefinder.jobs.context import Context
from tiefinder.phrases import phrase_of, words_in


def find_subject(context: Context, text: str) -> Subject:
    present = candidates(context.store, context.layout, text := text.strip())
    fitting = present.fitting(text)
    # A loose fit must not go on to someone else, where the person meant has left or was erased.
    if not present.as_written(text):
        if former := _former(context, text, fitting):
            return former
        if any(each.answers_to(text) for each in stored_erasures(context.store.read)):
            raise NobodyError(f"{text!r} has been erased.")
    entity = the_one(text, fitting) if fitting else find_entity(context.store, context.layout, text)
    if not entity.is_person:
        raise InputError(f"{entity.name} is not a person. To take out a group, delete its rows and reload.")
    return _subject(context, entity, entity.key, [entity.name])


def _subject(context: Context, entity: Entity | None, key: str | None, names: list[str]) -> Subject:
    read, aliases, own = context.store.read, context.aliases(), context.layout.own
    home = key and aliases.get(key, key)
    keys = sorted({*filter(None, [key, home]), *(alias for alias in aliases if aliases[alias] == home)})
    said = [each for node in find_entities(read, keys if own else []).values() for each in node.descriptions]
    values = [(name, value) for each in said for name, value, _, _ in each.values if isinstance(value, str)]
    claims, judged = (
        stored_claims(read),
        named_records(stored_identities(read, with_mutes=True)) | judged_names(read),
    )
    names = [
        *names,
        *(each.name for each in said if each.name),
        *(value for name, value in values if holds_names(name)),
        *(name for key in keys if key in claims for name in claims[key].names),
        *(judged[key] for key in keys if key in judged),
    ]
    names = [name for name in dict.fromkeys(names) if words_in(name) and not is_bare_number(name)]
    people, own_words = read_people(context.store, context.layout), {*words_in(" ".join(names))}
    named = zip(people.keys, map(words_in, people.names), strict=True)
    others = {other: words for other, words in named if other not in keys and not own_words.isdisjoint(words)}
    phrases = {phrase_of(words_in(name)) for name in names}
    namesakes = [other for other, words in others.items() if phrase_of(words) in phrases]
    return Subject(
        entity,
        keys,
        ids=list(dict.fromkeys(map(context.layout.id_in, keys))),
        names=names,
        values=[value for _, value in values],
        sources=[each.source for each in said],
        namesakes=list(entities_by_key(context.store, context.layout, namesakes).values()),
        shared_words=sorted({word for words in others.values() for word in words} & own_words),
    )


def _former(context: Context, text: str, present: list[Entity]) -> Subject | None:
    known, aliases = Directory.remembered(context.layout, _remembered(context)), context.aliases()
    found = [
        each._replace(key=aliases.get(each.key, each.key))
        for each in known.as_written(text) + known.loosely(text)
    ]
    # A key that is in the graph, while the name is not, has passed to someone else.
    live = entities_by_key(context.store, context.layout, {each.key for each in found})
    rivals = [*(each for each in found if each.key not in live), *present]
    chosen = the_one(text, Directory(rivals).as_written(text) or rivals) if rivals else None
    if not found or chosen in present:
        return None
    names = [each.name for each in found if not chosen or each.key == chosen.key]
    return _subject(context, None, chosen.key if chosen else None, names)


def _remembered(context: Context) -> set[tuple[str, str]]:
    """Every key that is kept outside the graph itself, with the name that went with it, if any."""
    read, known = context.store.read, set[tuple[str, str]]()
    for file in context.home.models.glob("*/keys.arrow"):
        with pa.ipc.open_file(file) as keys:
            known.update((key, "") for key in keys.read_all()["key"].to_pylist())
    known.update((key, "") for pair in context.aliases().items() for key in pair)
    known.update((key, name) for key, claim in stored_claims(read).items() for name in claim.names)
    known.update(judged_names(read).items(), named_records(stored_identities(read, with_mutes=True)).items())
    for leads in (leads_of_run(read, record.id) for record in stored_runs(read)):
        for end in "ab":
            known.update(zip(leads[f"{end}_key"].tolist(), leads[f"{end}_name"].tolist(), strict=True))
    return known
