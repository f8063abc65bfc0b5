"""Bringing the derived ties up to date.

Each person carries a digest of the facts behind their derived ties of each kind. Only people whose digest
has changed are projected again, so a refresh is quick, sees edits made by hand, and resumes after a kill.
"""

from collections import Counter
from collections.abc import Callable, Collection, Iterator
from dataclasses import dataclass, field
from functools import partial
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from tiefinder.cypher import quoted, statement
from tiefinder.graph.client.batches import read_columns
from tiefinder.graph.client.lock import Lock
from tiefinder.graph.client.store import Run, Store
from tiefinder.graph.project.group_sizes import large_groups
from tiefinder.graph.project.memberships import Memberships, nodes_labelled, read_memberships
from tiefinder.graph.project.pairs import read_pairs
from tiefinder.graph.project.turns import take_turns
from tiefinder.graph.results.muted import muted_nodes
from tiefinder.graph.schema.catalogue import Catalogue
from tiefinder.graph.schema.keys import hashed
from tiefinder.graph.schema.kinds import GroupKind, QueryKind
from tiefinder.graph.schema.layout import Layout
from tiefinder.loaders.vocabulary import FAMILY_GROUP, IN_FAMILY
from tiefinder.progress import track
from tiefinder.settings import TieSettings


@dataclass
class Derivation:
    """What one kind's ties should rest on: for each person, a digest and a bound on the work."""

    pairs: str = ""
    people: pd.DataFrame = field(default_factory=lambda: pd.DataFrame({"digest": [], "work": []}, dtype=int))
    partners: dict[int, list[Any]] = field(default_factory=dict)
    members: pd.DataFrame = field(
        default_factory=lambda: pd.DataFrame(columns=["people", "groups", "sizes"], dtype=np.int64)
    )


class Refreshed(NamedTuple):
    derived_ties: int = 0
    # How many people's ties were derived again.
    people_refreshed: int = 0


class Projection(NamedTuple):
    kinds: dict[str, Refreshed]
    # The name and size of each group that was not expanded.
    large: list[tuple[str, int]]


def project(lock: Lock, layout: Layout, settings: TieSettings, catalogue: Catalogue) -> Projection:
    """A kind whose facts are not in the catalogue costs nothing."""
    store, (types, properties) = lock.store, catalogue
    bases = {(kind.through, kind.label) for kind in layout.group_kinds} | {(IN_FAMILY, FAMILY_GROUP)}
    memberships = {base: read_memberships(store, *base, properties) for base in bases if base[0] in types}
    muted = list(muted_nodes(store.read, layout).values())
    sizes = large_groups([each.apart_from(muted) for each in memberships.values()], settings)
    # A muted group derives no ties, just as one that is too large.
    large = {*sizes, *(node for each in memberships.values() for node in each.groups_among(muted))}
    names = _mark_large(lock, large)
    plans = {
        kind.name: _group_plan(kind, memberships[kind.through, kind.label], large)
        for kind in layout.group_kinds
        if kind.through in types
    } | {
        kind.name: _query_plan(store, layout, kind, large)
        for kind in layout.query_kinds
        if not kind.basis or set(kind.basis) & set(types)
    }
    earlier = projected_kinds(store)
    touched = sorted({*earlier, *plans})
    if touched != earlier:
        lock.write(statement("project/refresh/record_kinds"), kinds=touched)
    entities = nodes_labelled(store, layout.entity) if touched else []
    refreshed = {kind: _refresh(lock, kind, plans.get(kind, Derivation()), entities) for kind in touched}
    if touched != sorted(plans):
        lock.write(statement("project/refresh/record_kinds"), kinds=sorted(plans))
    return Projection(
        refreshed,
        sorted(((names[node], sizes[node]) for node in names if node in sizes), key=lambda g: -g[1]),
    )


def projected_kinds(store: Store) -> list[str]:
    """The kinds that may have derived ties in the graph."""
    return [kind for row in store.read(statement("project/refresh/projected_kinds")) for kind in row["kinds"]]


def _mark_large(lock: Lock, large: set[int]) -> dict[int, str]:
    marked = {node for node, _ in lock.store.read(statement("project/refresh/large_groups"))}
    if marked != large:
        changes = {"large": list(large - marked), "small": list(marked - large)}
        lock.write(statement("project/refresh/mark_large_groups"), **changes)
    return dict(map(tuple, lock.store.read(statement("project/refresh/large_groups"))))


def _group_plan(kind: GroupKind, memberships: Memberships, large: Collection[int]) -> Derivation:
    table = pd.DataFrame(memberships._asdict())
    table = table[~table["groups"].isin(large)]
    by_group = table.groupby("groups")["hashes"]
    hashes = pd.util.hash_array(by_group.transform("sum").to_numpy() ^ hashed([kind.query()]))
    members = table[["people", "groups"]].assign(sizes=by_group.transform("size"))
    return Derivation(kind.query(), _per_person(table["people"], hashes, members["sizes"]), members=members)


def _query_plan(store: Store, layout: Layout, kind: QueryKind, large: Collection[int]) -> Derivation:
    found = read_pairs(store, layout, kind, large, described=True)
    through: dict[tuple[int, int, str], set[str]] = {}
    for start, end, keys, names in zip(*found.values(), strict=True):
        through.setdefault((start, end, keys), set()).update(names)
    partners: dict[int, list[Any]] = {}
    for (start, end, _), names in through.items():
        partners.setdefault(start, []).append([end, sorted(names)])
    hashes = hashed([f"{keys}{sorted(names)}" for (_, _, keys), names in through.items()])
    people = _per_person([start for start, _, _ in through], hashes, 1)
    return Derivation(statement("project/refresh/given_pairs"), people, partners)


def _per_person(people: Any, hashes: np.ndarray, work: Any) -> pd.DataFrame:
    table = pd.DataFrame({"person": people, "digest": hashes.view(np.int64), "work": work})
    return table.astype(np.int64).groupby("person").sum()


def _refresh(lock: Lock, kind: str, plan: Derivation, entities: list[int]) -> Refreshed:
    names = {"kind": quoted(kind), "stamp": quoted(f"_projected_{kind}")}
    columns = read_columns(
        lock.store.read, "Reading stamps", statement("project/refresh/stamps", **names), entities, 3
    )
    people, digests, ties = np.array(columns, dtype=np.int64)
    everyone = plan.people.index.astype(np.int64).union(pd.Index(people))
    stamped = pd.DataFrame({"digest": digests, "ties": ties}, people).reindex(everyone, fill_value=0)
    wanted = plan.people.reindex(everyone, fill_value=0)
    is_stale = wanted["digest"] != stamped["digest"]
    stale, derived = wanted[is_stale], int(stamped["ties"][~is_stale].sum())
    if stale.empty:
        return Refreshed(derived)
    # Clearing a tie is work too.
    work = stale["work"] + stamped["ties"][is_stale] + 5
    turns = take_turns(work, stale.index.difference(pd.Index(people)), plan.members)
    with track(f"Deriving {kind}", len(stale)) as advance:

        def transactions(batches: list[pd.Index]) -> Iterator[Callable[[Run], int]]:
            for batch in batches:
                yield partial(_derive, names, plan, stale.loc[batch])
                advance(len(batch))

        derived += sum(lock.transactions(transactions(turns.overlapping)))
        derived += sum(map(lock.transaction, transactions(turns.alone)))
    return Refreshed(derived, len(stale))


def _derive(names: dict[str, str], plan: Derivation, batch: pd.DataFrame, run: Run) -> int:
    people, starts = batch.index.tolist(), []
    run(statement("project/refresh/clear", **names), people=people)
    if plan.pairs:
        partners = [plan.partners.get(person, []) for person in people] if plan.partners else []
        query = statement("project/refresh/derive", pairs=plan.pairs, **names)
        starts = run(query, people=people, partners=partners)[0]["starts"]
    counts = Counter(starts)
    ties = [counts[person] for person in people]
    run(
        statement("project/refresh/stamp", **names),
        people=people,
        digests=batch["digest"].tolist(),
        ties=ties,
    )
    return len(starts)
