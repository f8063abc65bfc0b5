"""Pulling the facts between two things that are not people, such as a company and its owner or address."""

from __future__ import annotations

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field, replace
from itertools import chain

from tiefinder.cypher import quoted, statement
from tiefinder.deferred import np, pd
from tiefinder.graph.client.batches import read_pages
from tiefinder.graph.client.store import Store
from tiefinder.graph.pull.facts import FactColumns, all_apart_from, detail_columns, fact_pages, joined
from tiefinder.graph.schema.catalogue import Catalogue
from tiefinder.graph.schema.layout import Layout

# What is linked to more people and things than this, as an agent may be, says nothing of any two of them.
MOST_LINKS = 500
_ROLE_PROPERTIES = ("role", "term")


@dataclass(frozen=True)
class PulledLinks:
    # By relation, those that can lie on a chain between two people.
    facts: dict[str, FactColumns] = field(default_factory=dict)
    # By the source's word for it: people or things, and the linked things in which they have that part.
    roles: dict[str, FactColumns] = field(default_factory=dict)
    # The nodes that are linked to more than MOST_LINKS things.
    crowded: np.ndarray = field(default_factory=lambda: np.empty(0, int))

    @property
    def nodes(self) -> np.ndarray:
        return np.unique(_column(self.facts.values(), "starts", "ends"))


def count_relationships(store: Store, types: Collection[str]) -> int:
    return store.read(statement("pull/count_all", types=_any_of(types)))[0]["count"] if types else 0


def pull_links(
    store: Store,
    layout: Layout,
    catalogue: Catalogue,
    seats: FactColumns,
    seen: int,
    snapshots: dict[str, int],
    muted: Sequence[int],
) -> PulledLinks:
    """`seats` join people to things. `seen` counts the relationships that are known to touch a person."""
    types = [type_ for type_ in catalogue.types if layout.is_link(type_)]
    count = count_relationships(store, types) - seen * layout.own
    types = [type_ for type_ in types if type_ not in layout.restated]
    if count <= 0 or not types or not len(seats["ends"]):
        return PulledLinks()
    things = f"({layout.entity})&!({layout.person})"
    query = statement(
        "pull/facts",
        pattern=f"(a)-[r:{_any_of(types)}]->(b:{things})",
        condition="",
        type="type(r)",
        made="null",
        details=detail_columns(layout, catalogue.properties, bool(snapshots)),
    )
    nodes = np.sort(np.array(store.read(statement("pull/things", things=things))[0]["nodes"], int))
    found = fact_pages(store, query, nodes, count, snapshots)
    if not found:
        return PulledLinks()
    facts = {type_: joined([page for (each, _), page in found if each == type_]) for type_, _ in dict(found)}
    if not (facts := all_apart_from(facts, muted)):
        return PulledLinks()
    links = _on_chains(dict(sorted(facts.items())), seats)
    return replace(links, roles=all_apart_from(_roles(store, layout, catalogue, links.nodes), muted))


def _on_chains(facts: Mapping[str, FactColumns], seats: FactColumns) -> PulledLinks:
    """A chain has at most four steps, so a link is at someone's group, and leads to or towards another."""
    pairs = np.column_stack([_column(facts.values(), end) for end in ("starts", "ends")])
    codes, nodes = pd.factorize(np.append(pairs, seats["ends"]))
    ends, groups = codes[: pairs.size].reshape(-1, 2), codes[pairs.size :]
    members = _partners(groups, pd.factorize(seats["starts"])[0], len(nodes))
    own, other = ends.ravel(), ends[:, ::-1].ravel()
    linked = _partners(own, other, len(nodes))
    kept = (members + linked <= MOST_LINKS)[ends].all(axis=1) & (ends[:, 0] != ends[:, 1])
    to_group = np.repeat(kept, 2) & (members[other] > 0)
    leads_on = (members > 0) | (_partners(own[to_group], other[to_group], len(nodes)) > 1)
    kept &= leads_on[ends].all(axis=1) & (members[ends] > 0).any(axis=1)
    masks = np.split(kept, np.cumsum([len(each["starts"]) for each in facts.values()])[:-1])
    chosen = {
        type_: {name: column[mask] for name, column in each.items()}
        for (type_, each), mask in zip(facts.items(), masks, strict=True)
        if mask.any()
    }
    return PulledLinks(chosen, crowded=nodes[linked > MOST_LINKS])


def _partners(own: np.ndarray, other: np.ndarray, size: int) -> np.ndarray:
    """How many different others each has: a thousand payments to one account are one link."""
    return np.bincount(pd.unique(own.astype(np.int64) << 32 | other) >> 32, minlength=size)


def _roles(store: Store, layout: Layout, catalogue: Catalogue, nodes: np.ndarray) -> dict[str, FactColumns]:
    cells = [f"r.{name}" for name in _ROLE_PROPERTIES if name in catalogue.properties]
    if not layout.own or not cells:
        return {}
    types = _any_of([type_ for type_ in catalogue.types if layout.kind_of(type_)])
    query = statement("pull/roles", types=types, person=layout.person, role=f"coalesce({', '.join(cells)})")
    pages = read_pages("Reading roles", len(nodes), lambda at: store.read(query, nodes=nodes[at].tolist()))
    parts: dict[str, list[FactColumns]] = {}
    for role, starts, ends in chain.from_iterable(pages):
        parts.setdefault(role, []).append({"starts": np.array(starts), "ends": np.array(ends)})
    return {role: joined(parts[role]) for role in sorted(parts)}


def _column(facts: Collection[FactColumns], *names: str) -> np.ndarray:
    return np.concatenate([np.empty(0, int), *(each[name] for name in names for each in facts)])


def _any_of(types: Collection[str]) -> str:
    return "|".join(map(quoted, types))
