"""Pulling all that the model learns from, in an order that does not depend on how it was loaded."""

from bisect import bisect_left
from collections.abc import Collection, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property, partial
from itertools import compress
from operator import eq
from typing import Any

import numpy as np
import pandas as pd

from tiefinder.cypher import statement
from tiefinder.errors import InputError
from tiefinder.graph.client.batches import read_columns
from tiefinder.graph.client.store import Store
from tiefinder.graph.project.group_sizes import large_groups
from tiefinder.graph.project.pairs import read_pairs
from tiefinder.graph.project.refresh import projected_kinds
from tiefinder.graph.pull.attributes import pull_attributes
from tiefinder.graph.pull.facts import FactColumns, all_apart_from, apart_from, joined, pull_facts
from tiefinder.graph.pull.links import PulledLinks, pull_links
from tiefinder.graph.schema.catalogue import Catalogue
from tiefinder.graph.schema.kinds import GroupKind, Kind
from tiefinder.graph.schema.layout import Layout
from tiefinder.graph.stored.erasures import Erased
from tiefinder.progress import notice
from tiefinder.settings import TieSettings


@dataclass(frozen=True)
class Nodes:
    """Sorted by key."""

    nodes: np.ndarray
    keys: list[str]
    names: list[str]

    def positions(self, nodes: np.ndarray) -> np.ndarray:
        """Where each node id is in this table, or -1."""
        return np.asarray(self._index.get_indexer(nodes))

    def node_of(self, key: str) -> int | None:
        at = bisect_left(self.keys, key)
        return int(self.nodes[at]) if self.keys[at : at + 1] == [key] else None

    def still(self, keys: dict[int, str]) -> np.ndarray:
        """Which of these have the same key there, by node id."""
        return np.fromiter(map(eq, map(keys.get, self.nodes.tolist()), self.keys), bool, len(self.keys))

    def where(self, kept: np.ndarray) -> "Nodes":
        return Nodes(self.nodes[kept], list(compress(self.keys, kept)), list(compress(self.names, kept)))

    @cached_property
    def _index(self) -> pd.Index:
        # Node ids have gaps and no known range, so they are looked up, not used as offsets.
        return pd.Index(self.nodes)


@dataclass(frozen=True)
class Pulled:
    people: Nodes
    # Whatever else people, or their groups, are linked to, and which of those carry each group kind's label.
    others: Nodes
    labelled: dict[str, np.ndarray]
    # By kind or relation.
    stated: dict[str, FactColumns]
    derived: dict[Kind, FactColumns]
    # The nodes of the groups that are not expanded.
    large: Collection[int]
    # A person's node, a property's name, and its value.
    properties: tuple[list[int], list[str], list[Any]]
    # By kind: the nodes of those who are stated to have been watched.
    watched: dict[str, np.ndarray] = field(default_factory=dict)
    links: PulledLinks = field(default_factory=PulledLinks)


@dataclass(frozen=True)
class Stated:
    """The relationships that touch people, by kind or relation, and the nodes at their far ends."""

    facts: dict[str, FactColumns]
    # The derived ties that are stored in the graph, by kind.
    derived: dict[str, FactColumns]
    others: Nodes
    labelled: dict[str, np.ndarray]
    links: PulledLinks

    def memberships(self, layout: Layout) -> dict[GroupKind, tuple[np.ndarray, np.ndarray]]:
        """The nodes of people and of their groups, for each kind that has any facts."""
        found = {}
        for kind in layout.group_kinds:
            if facts := self.facts.get(kind.through):
                kept = np.isin(facts["ends"], self.others.nodes[self.labelled[kind.label]])
                found[kind] = facts["starts"][kept], facts["ends"][kept]
        return found


def pull(
    store: Store,
    layout: Layout,
    catalogue: Catalogue,
    settings: TieSettings,
    projected: bool,
    snapshots: dict[str, int],
    muted: Sequence[int] = (),
) -> Pulled:
    """Unless the graph was just `projected`, its derived ties are worked out by read-only queries.

    It is as if the `muted` nodes and their facts were not there.
    """
    people = require_unique_keys(read_people(store, layout))
    people = people.where(~np.isin(people.nodes, muted)) if muted else people
    # Who each group is must be known from before its members are read.
    groups = {} if layout.own else _keys(store, layout, f"({layout.entity})&!{layout.person}")
    stated = pull_stated(store, layout, catalogue, people, snapshots, linked=True, muted=muted)
    memberships = stated.memberships(layout)
    if projected:
        large = [node for node, _ in store.read(statement("project/refresh/large_groups"))]
        derived = {kind: stated.derived.get(kind.name, _NO_PAIRS) for kind in layout.kinds}
    else:
        large = [*large_groups(list(memberships.values()), settings), *muted]
        derived = {
            kind: {end: np.array(nodes, int) for end, nodes in read_pairs(store, layout, kind, large).items()}
            for kind in layout.kinds
            if kind in memberships or kind in layout.query_kinds
        }
        derived = {kind: apart_from(pairs, muted) for kind, pairs in derived.items()}
    properties = pull_attributes(store, layout, catalogue, people.nodes)
    facts = dict(stated.facts)
    if restated := {name: facts.pop(name) for name in sorted(layout.restated & facts.keys())}:
        facts |= all_apart_from(restated, stated.others.nodes.tolist())
    pulled = Pulled(
        people, stated.others, stated.labelled, facts, derived, large, properties, links=stated.links
    )
    return pulled if layout.own else _unchanged(pulled, groups, _keys(store, layout, layout.entity))


def require_same_nodes(store: Store, layout: Layout, pulled: Pulled) -> None:
    """For after further reads that were matched to `pulled` by node id."""
    if not layout.own:
        now = _keys(store, layout, layout.entity)
        if not (pulled.people.still(now).all() and pulled.others.still(now).all()):
            raise InputError("People or groups were deleted while the graph was being read. Run this again.")


def _keys(store: Store, layout: Layout, label: str) -> dict[int, str]:
    return dict(zip(*store.read(statement("pull/keys", label=label, key=layout.key("n")))[0], strict=True))


def _unchanged(pulled: Pulled, groups_before: dict[int, str], now: dict[int, str]) -> Pulled:
    """Without whoever came or went meanwhile: Neo4j reuses ids, so what was read of them may be another's.

    No lock holds a user's own graph still, and one that is in use may never be.
    """
    people, others = pulled.people.still(now), pulled.others.still(now) & pulled.others.still(groups_before)
    if people.all() and others.all():
        return pulled
    count = len({*pulled.people.nodes[~people], *pulled.others.nodes[~others]})
    notice(f"People or groups that came or went while the graph was read are left out: {count:,}.")
    return _only(pulled, people, others)


def without_erased(pulled: Pulled, erasures: Collection[Erased]) -> Pulled:
    """A user's own graph keeps its nodes, so there the erased are passed over."""
    erased = [any(each.has_key(key) for each in erasures) for key in pulled.people.keys]
    return _only(pulled, ~np.array(erased, dtype=bool), np.ones(len(pulled.others.keys), dtype=bool))


def _only(pulled: Pulled, people: np.ndarray, others: np.ndarray) -> Pulled:
    changed = np.concatenate([pulled.people.nodes[~people], pulled.others.nodes[~others]])
    without = partial(apart_from, nodes=changed.tolist())
    described = ~np.isin(pulled.properties[0], changed)
    nodes, names, values = pulled.properties
    return Pulled(
        pulled.people.where(people),
        pulled.others.where(others),
        {label: held[others] for label, held in pulled.labelled.items()},
        {kind: without(facts) for kind, facts in pulled.stated.items()},
        {kind: without(pairs) for kind, pairs in pulled.derived.items()},
        pulled.large,
        (
            list(compress(nodes, described)),
            list(compress(names, described)),
            list(compress(values, described)),
        ),
        links=replace(pulled.links, facts={name: without(each) for name, each in pulled.links.facts.items()}),
    )


def pull_stated(
    store: Store,
    layout: Layout,
    catalogue: Catalogue,
    people: Nodes,
    snapshots: dict[str, int],
    linked: bool = False,
    muted: Sequence[int] = (),
) -> Stated:
    """With `linked`, also the facts between those far ends."""
    # In a user's graph, leads may be left under any type that was once the prediction type.
    marked = bool(projected_kinds(store)) if layout.own else "_tiefinder" in catalogue.properties
    found = pull_facts(store, layout, catalogue, people.nodes, marked, snapshots)
    seen = sum(len(facts["starts"]) for facts in found.values())
    found = all_apart_from(found, muted)
    parts: dict[str, list[FactColumns]] = {}
    for (type_, made), facts in found.items():
        if made is None:
            parts.setdefault(str(layout.kind_of(type_)), []).append(facts)
    stated = {kind: joined(parts[kind]) for kind in sorted(parts)}
    derived = {type_: facts for (type_, made), facts in found.items() if made == "derived"}
    seats = joined([_NO_PAIRS, *(_to_others(people, facts) for facts in stated.values())])
    links = pull_links(store, layout, catalogue, seats, seen, snapshots, muted) if linked else PulledLinks()
    return Stated(stated, derived, *_others(store, layout, np.union1d(seats["ends"], links.nodes)), links)


def _to_others(people: Nodes, facts: FactColumns) -> FactColumns:
    kept = people.positions(facts["ends"]) < 0
    return {end: facts[end][kept] for end in ("starts", "ends")}


_NO_PAIRS = {"starts": np.empty(0, int), "ends": np.empty(0, int)}


def read_people(store: Store, layout: Layout) -> Nodes:
    query = statement("pull/nodes", label=layout.person, key=layout.key("n"), name=layout.name("n"))
    return sorted_nodes(*store.read(query)[0])[0]


def require_unique_keys(people: Nodes) -> Nodes:
    for key, following in zip(people.keys, people.keys[1:], strict=False):
        if key == following:
            raise InputError(
                f"Two people have the key {key!r}. Set [graph] key to a property that is unique."
            )
    return people


def _others(store: Store, layout: Layout, nodes: np.ndarray) -> tuple[Nodes, dict[str, np.ndarray]]:
    wanted = sorted({kind.label for kind in layout.group_kinds})
    query = statement("pull/others", label=layout.entity, key=layout.key("n"), name=layout.name("n"))
    *columns, labels = read_columns(store.read, "Reading groups", query, nodes.tolist(), 4, labels=wanted)
    others, order = sorted_nodes(*columns)
    return others, {label: np.array([label in labels[at] for at in order], dtype=bool) for label in wanted}


def sorted_nodes(nodes: list[int], keys: list[str], names: list[str]) -> tuple[Nodes, list[int]]:
    order = sorted(range(len(keys)), key=keys.__getitem__)
    ids = np.array(nodes, dtype=np.int64)[order]
    return Nodes(ids, [keys[at] for at in order], [names[at] for at in order]), order
