"""The records that a verdict on identity is about. A node holds several once they are merged."""

from collections.abc import Collection, Mapping
from itertools import product
from typing import NamedTuple

from tiefinder.cypher import statement
from tiefinder.errors import InputError
from tiefinder.graph.browse.directory import Directory
from tiefinder.graph.browse.lookup import entities_by_key, find_entity
from tiefinder.graph.client.batches import read_columns
from tiefinder.graph.results.identities import stored_identities
from tiefinder.graph.stored.descriptions import Description, name_of
from tiefinder.graph.stored.entities import find_entities
from tiefinder.jobs.context import Context


class Node(NamedTuple):
    name: str
    is_person: bool
    # False for a legal entity, which may be a person or an organization.
    is_typed: bool = True
    # The greater is the better recorded: it has a type, a real name, and then more facts and values.
    worth: tuple[int, ...] = ()

    def may_be(self, other: "Node") -> bool:
        return self.is_person == other.is_person or not (self.is_typed and other.is_typed)


def read_nodes(context: Context, keys: Collection[str]) -> dict[str, Node]:
    """The people and organizations among these keys. In a mapped graph, any group counts as one."""
    if not context.layout.own:
        found = entities_by_key(context.store, context.layout, keys)
        return {key: Node(each.name, each.is_person) for key, each in found.items()}
    columns = read_columns(
        context.store.read, "Reading records", statement("load/weigh_entities"), [*keys], 6
    )
    return {
        key: Node(name, is_person, is_typed, (is_typed, _is_name(name, id_), recorded, len(name)))
        for key, id_, name, is_person, is_typed, recorded in zip(*columns, strict=True)
    }


def records_at(context: Context, homes: Collection[str]) -> dict[str, str]:
    """The key and name of each record that these nodes hold."""
    if not context.layout.own:
        return {key: each.name for key, each in entities_by_key(context.store, context.layout, homes).items()}
    said: dict[str, list[Description]] = {}
    for node in find_entities(context.store.read, sorted(homes)).values():
        for each in node.descriptions:
            said.setdefault(each.key, []).append(each)
    return {key: name_of(key, descriptions) for key, descriptions in said.items()}


def keys_at(aliases: Mapping[str, str], homes: Collection[str]) -> list[str]:
    return [*homes, *(key for key, home in aliases.items() if home in homes)]


def find_records(context: Context, a: str, b: str) -> tuple[str, str]:
    """The keys of the two records that the texts mean, even if these are one node now."""
    first, second = (find_entity(context.store, context.layout, text) for text in (a, b))
    fitting = []
    for text, entity in ((a, first), (b, second)):
        held = Directory.remembered(context.layout, records_at(context, [entity.key]).items())
        keys = [each.key for each in held.fitting(text) or held.entities] or [entity.key]
        fitting.append(sorted(keys, key=entity.key.__ne__))
    pairs = [(one, other) for one, other in product(*fitting) if one != other]
    if not pairs:
        raise InputError(f"Both names mean {first.name}. Name two different records.")
    if len(pairs) == 1:
        return pairs[0]
    judged = {each.pair for each in stored_identities(context.store.read, among=fitting[0] + fitting[1])}
    meant = {frozenset(pair): pair for pair in pairs if frozenset(pair) in judged}
    if len(meant) > 1:
        raise several_verdicts(a, b)
    return next(iter(meant.values()), pairs[0])


def several_verdicts(a: str, b: str) -> InputError:
    return InputError(f"{a!r} and {b!r} fit several verdicts. Give keys from `tiefinder review list --json`.")


def _is_name(name: str, id_: str) -> bool:
    return any(map(str.isalpha, name)) and (name != id_ or " " in name)
