"""Reading from the graph those whom a text may mean. `Directory` says which of them it does mean."""

import re
from collections.abc import Collection, Mapping, Sequence
from difflib import get_close_matches
from string import ascii_lowercase, digits

from neo4j import Record

from tiefinder.cypher import statement
from tiefinder.errors import InputError
from tiefinder.graph.browse.directory import Directory, Entity, choices, the_one
from tiefinder.graph.browse.name_index import has_name_index, is_large
from tiefinder.graph.client.store import Store
from tiefinder.graph.schema.catalogue import read_catalogue
from tiefinder.graph.schema.keys import internal_key
from tiefinder.graph.schema.layout import Layout, MappedLayout
from tiefinder.graph.schema.name_terms import partial_query, whole_query
from tiefinder.graph.schema.other_names import other_names
from tiefinder.graph.stored.aliases import stored_homes
from tiefinder.loaders.accents import composed
from tiefinder.loaders.dialling import international_forms, is_dialled
from tiefinder.loaders.tables import IRI_SCOPE
from tiefinder.loaders.vocabulary import PERSON
from tiefinder.phrases import PLAIN_LETTERS, searchable, typed_words
from tiefinder.progress import notice

MOST_CANDIDATES = 500
# Of those in the index who hold part of a name, no more are looked at.
MOST_HITS = 5_000
# Beyond this, reading every name is quicker than a scan for each.
MOST_SCANS = 5
# A national phone number is looked for in some 200 countries. Beyond this many, reading everyone is quicker.
MOST_NUMBERS = 200
_ALL = 2**31 - 1000
# Common letters first, so that the scan can give most names up after a letter or two.
_ALPHABETS = ("aeinrolsthmdubcgkpyfvwjzxq", "اليمنرودبهعسحفقكت", "аеоинрлвсктмд")


class NobodyError(InputError):
    """No person or group in the graph has the id or name."""


def find_entity(store: Store, layout: Layout, text: str) -> Entity:
    text = str(text).strip()
    near = candidates(store, layout, text)
    if fitting := near.fitting(text):
        found = the_one(text, fitting)
        rivals = [each for each in near.loosely(text) if each.is_person == found.is_person and each != found]
        if rivals and text not in (found.id, found.key):
            notice(f"{text!r} is taken as {choices([found])}. It nearly fits {choices(rivals)} too.")
        return found
    similar = ", ".join(map(repr, _similar_names(store, layout, text)))
    raise NobodyError(f"Nobody has the id or name {text!r}." + (f" Similar: {similar}." if similar else ""))


def _similar_names(store: Store, layout: Layout, text: str) -> list[str]:
    if is_large(store, layout) and not has_name_index(store, layout):
        return []  # not worth three more scans
    names = [each.name for each in entities_like(store, layout, text)[:5]]
    # A typing error seldom spoils both the start and the end of a name.
    parts = (each.name for part in (text[:5], text[-5:]) for each in entities_like(store, layout, part))
    return names or get_close_matches(text.title(), list(dict.fromkeys(parts)))


def entities_like(store: Store, layout: Layout, text: str) -> list[Entity]:
    """Those whom the text means, and then those with a name that holds its every word."""
    near, words = _sieved(store, layout, text, whole=False), typed_words(text)
    held = {each: searchable(" ".join(near.names_of(each))) for each in near.entities}
    holding = [each for each in held if all(word in held[each] for word in words)]
    holding.sort(key=lambda each: (not each.is_person, each.name))
    return list(dict.fromkeys([*near.fitting(text), *holding]))


def candidates(store: Store, layout: Layout, text: str) -> Directory:
    """All whom the text may mean. An id or key that the index knows spares the scan."""
    found = by_id(store, text) if layout.own else _by_own_key(store, layout, text)
    # A node that a merge has left bare is no person, and its id now means another node.
    if people := [each for each in found if each.is_person or each.key not in _homes(store, layout)]:
        return Directory(people)
    if text.startswith("["):
        key = _homes(store, layout).get(text, text)
        if keyed := entities_by_key(store, layout, [key]):
            return Directory([keyed[key]], {key: [text]})
    return _sieved(store, layout, text, whole=True)


def directory_for(store: Store, layout: Layout, texts: Collection[str]) -> Directory:
    """For many texts at once. Its `fitting` gives for each of them what a directory of everyone would."""
    texts = {text.strip() for text in texts}
    if has_name_index(store, layout):
        rows = _indexed(store, layout, [whole_query(text) for text in texts], _ALL, _ALL)
        return _with_merged(store, layout, rows, texts)
    if is_large(store, layout):
        lowered = list({form for text in texts for form in (text.lower(), composed(text).lower())})
        rows = store.read(statement("browse/lookup/as_written", **_naming(store, layout)), texts=lowered)
        found = _with_merged(store, layout, rows, texts)
        if len(missed := [text for text in texts if not found.as_written(text)]) <= MOST_SCANS:
            rows += [row for text in missed for row in _scanned(store, layout, text, whole=True)]
            return _with_merged(store, layout, rows, texts)
    return read_directory(store, layout)


def directory_of(store: Store, layout: Layout, keys: Collection[str]) -> Directory:
    """Those with these keys, and their other names."""
    if not keys:
        return Directory([])
    rows = store.read(statement("browse/lookup/with_names", **_naming(store, layout)), keys=list(keys))
    return _directory([*rows], {})


def read_directory(store: Store, layout: Layout) -> Directory:
    """Of everyone, for many texts at once."""
    return _named(store, layout, f"{layout.key('n')} IS NOT NULL")


def other_names_of(
    store: Store, layout: Layout, keys: Collection[str] | None = None
) -> Mapping[str, Sequence[str]]:
    """By key, of these or of everyone. The id of a record that was merged is a name too."""
    among = "IS NOT NULL" if keys is None else "IN $keys"
    which = f"{_naming(store, layout)['aliases']} <> [] AND {layout.key('n')} {among}"
    return _named(store, layout, which, keys=list(keys or ())).aliases


def _named(store: Store, layout: Layout, which: str, **given: object) -> Directory:
    (columns,) = store.read(statement("browse/lookup/named", which=which, **_naming(store, layout)), **given)
    homes = _homes(store, layout)
    rows = [row for row in zip(*columns, strict=True) if row[1] not in homes]
    return _directory(rows, _merged_ids(layout, homes))


def _sieved(store: Store, layout: Layout, text: str, whole: bool) -> Directory:
    """All whom the text may mean and, unless it is a `whole` name, some whose names hold it."""
    if has_name_index(store, layout):
        rows = _indexed(store, layout, [whole_query(text)], _ALL, MOST_CANDIDATES)
        if not whole and (query := partial_query(text)):
            rows += _indexed(store, layout, [query], MOST_HITS, MOST_CANDIDATES)
    else:
        rows = _scanned(store, layout, text, whole)
    return _with_merged(store, layout, rows, [text])


def _indexed(store: Store, layout: Layout, queries: list[str], hits: int, most: int) -> list[Record]:
    query = statement("browse/lookup/by_terms", **_naming(store, layout))
    return store.read(query, queries=queries, hits=hits, most=most)


def _scanned(store: Store, layout: Layout, text: str, whole: bool) -> list[Record]:
    words = [word for word in typed_words(text) if any(map(str.isalnum, word))]
    letters = sorted(set("".join(words)), key="".join(_ALPHABETS)[::-1].find)
    # A whole name has no letter that the text lacks, which is the cheapest thing to ask of it.
    alphabet = "".join(each for each in _ALPHABETS if whole and set(each) & set(letters))
    foreign = "".join(each for each in alphabet if each not in letters)
    return store.read(
        statement("browse/lookup/by_name", **_naming(store, layout)),
        id=text.lower(),
        words=words,
        foreign=[*foreign[:4], *foreign.upper()[:4], *foreign[4:], *foreign.upper()[4:]],
        letters=[[each, *(odd for odd, plain in PLAIN_LETTERS.items() if each in plain)] for each in letters],
        plain={each: each for each in (*letters, *ascii_lowercase, *digits)} | PLAIN_LETTERS,
        most=MOST_CANDIDATES,
    )


def _with_merged(store: Store, layout: Layout, rows: list[Record], texts: Collection[str]) -> Directory:
    """With those whom a text names by a key, a phone number in another form, or a merged record's id."""
    aliases, lowered = _homes(store, layout), {text.lower() for text in texts}
    known = {name for row in rows for name in (row["id"], *(row[5] or ()))}
    unknown = [text for text in texts if layout.own and text not in known and is_dialled(text)]
    if len(unknown) > MOST_NUMBERS:
        return read_directory(store, layout)
    numbers = [form for text in unknown for form in international_forms(text)]
    lowered.update(numbers)
    merged, rows = _merged_ids(layout, aliases), [row for row in rows if row["key"] not in aliases]
    homes = [key for key, ids in merged.items() if not lowered.isdisjoint(map(str.lower, ids))]
    homes += [text for text in texts if text.startswith("[") and text not in aliases]
    found = [*entities_by_key(store, layout, homes).values()] if homes else []
    found += [each for each in by_id(store, *numbers) if each.key not in aliases] if numbers else []
    return _directory([*((*each, []) for each in found), *rows], merged)


def _naming(store: Store, layout: Layout) -> dict[str, str]:
    return identity(layout) | {"aliases": other_names(read_catalogue(store), "n")}


def _directory(rows: list[tuple], merged: dict[str, list[str]]) -> Directory:
    """A row is an entity's fields, and then its other names."""
    names = {row[1]: [*filter(None, row[5]), *merged.get(row[1], [])] for row in rows if row[5]}
    return Directory(list(dict.fromkeys(Entity(*row[:5]) for row in rows)), merged | names)


def _merged_ids(layout: Layout, homes: dict[str, str]) -> dict[str, list[str]]:
    merged: dict[str, list[str]] = {}
    for alias, home in homes.items():
        merged.setdefault(home, []).append(layout.id_in(alias))
    return merged


def _homes(store: Store, layout: Layout) -> dict[str, str]:
    return stored_homes(store.read) if layout.own else {}


def by_id(store: Store, *ids: str) -> list[Entity]:
    """The people with these ids, in any namespace, in a graph that tiefinder loaded."""
    prefixes = [internal_key(scope, id_).removesuffix("]") for id_ in ids for scope in (PERSON, IRI_SCOPE)]
    return [Entity(*row) for row in store.read(statement("browse/lookup/by_id"), prefixes=prefixes)]


def _by_own_key(store: Store, layout: Layout, text: str) -> list[Entity]:
    """The people with this id in a large mapped graph. Most such graphs have an index on it."""
    if not isinstance(layout, MappedLayout) or not is_large(store, layout):
        return []
    query = statement("browse/lookup/by_own_key", property=layout.key_property, **identity(layout))
    values = [text, *([int(text)] if re.fullmatch(r"-?[0-9]{1,18}", text) else [])]
    return [Entity(*row) for row in store.read(query, values=values) if row["id"] == text]


def element_id(store: Store, entity: Entity) -> str:
    return str(store.read(statement("browse/lookup/element"), node=entity.node)[0][0])


def entities_by_key(store: Store, layout: Layout, keys: Collection[str]) -> dict[str, Entity]:
    ((rows,),) = store.read(statement("browse/lookup/by_key", **identity(layout)), keys=list(keys))
    return {row[1]: Entity(*row) for row in rows}


def identity(layout: Layout) -> dict[str, str]:
    """The Cypher for the labels, key, id and name of node `n`."""
    fields = {"key": layout.key("n"), "id": layout.id("n"), "name": layout.name("n")}
    return {"entity": layout.entity, "person": layout.person, **fields}
