"""Finding the person whom a user names."""

from collections.abc import Collection
from difflib import get_close_matches
from typing import NamedTuple

from tiefinder.cypher import statement
from tiefinder.errors import InputError
from tiefinder.graph.client.store import Store
from tiefinder.graph.schema.keys import internal_key
from tiefinder.graph.schema.layout import Layout
from tiefinder.loaders.tables import IRI_SCOPE
from tiefinder.loaders.vocabulary import PERSON


class NobodyError(InputError):
    """No person or group in the graph has the id or name."""


class Entity(NamedTuple):
    node: int
    key: str
    id: str
    name: str
    is_person: bool


def find_entity(store: Store, layout: Layout, text: str) -> Entity:
    """By id, then by name in any letter case, then by an alias. A person wins over a group."""
    text = str(text).strip()
    matches = by_id(store, text) if layout.own else []
    if text.startswith("["):
        matches = matches or list(entities_by_key(store, layout, [text]).values())
    if not matches:
        similar = entities_like(store, layout, text)
        matches = [entity for entity, exact in similar.items() if exact]
        if not matches:
            near = ", ".join(map(repr, _suggestions(store, layout, text, similar)))
            raise NobodyError(f"Nobody has the id or name {text!r}." + (f" Similar: {near}." if near else ""))
    matches = [each for each in matches if each.is_person] or matches
    matches = [each for each in matches if each.id == text] or matches
    if len(matches) > 1:
        same_id = len({each.id for each in matches}) < len(matches)
        choices = "; ".join(each.key if same_id else each.id for each in matches[:8])
        raise InputError(f"{text!r} fits several people. Give one of these instead: {choices}")
    return matches[0]


def entities_like(store: Store, layout: Layout, text: str) -> dict[Entity, bool]:
    """A few whose name holds the text, and whether it is their whole name, id or alias. Those come first."""
    rows = store.read(statement("browse/lookup/by_name", **identity(layout)), text=text, lower=text.lower())
    return {Entity(*row[:5]): row["exact"] for row in rows}


def _suggestions(store: Store, layout: Layout, text: str, containing: Collection[Entity]) -> list[str]:
    names = [entity.name for entity in containing]
    if names:
        return names[:5]
    # A typing error seldom spoils both the start and the end of a name.
    names = [entity.name for part in (text[:5], text[-5:]) for entity in entities_like(store, layout, part)]
    return get_close_matches(text.title(), list(dict.fromkeys(names)))


def by_id(store: Store, *ids: str) -> list[Entity]:
    """The people with these ids, in any namespace, in a graph that tiefinder loaded."""
    prefixes = [internal_key(scope, id_).removesuffix("]") for id_ in ids for scope in (PERSON, IRI_SCOPE)]
    return [Entity(*row) for row in store.read(statement("browse/lookup/by_id"), prefixes=prefixes)]


def entities_by_key(store: Store, layout: Layout, keys: Collection[str]) -> dict[str, Entity]:
    rows = store.read(statement("browse/lookup/by_key", **identity(layout)), keys=list(keys))
    return {row["key"]: Entity(*row) for row in rows}


def identity(layout: Layout) -> dict[str, str]:
    """The Cypher for the labels, key, id and name of node `n`."""
    fields = {"key": layout.key("n"), "id": layout.id("n"), "name": layout.name("n")}
    return {"entity": layout.entity, "person": layout.person, **fields}
