"""Memberships, each with a hash of all that a tie derived from it depends on, so that any change is seen."""

from collections.abc import Collection
from typing import NamedTuple

import numpy as np
import pandas as pd

from tiefinder.cypher import quoted, statement
from tiefinder.graph.client.batches import read_columns
from tiefinder.graph.client.store import Store
from tiefinder.graph.schema.keys import hashed

_PERIOD_PROPERTIES = {"start", "end", "snapshot"}


class Memberships(NamedTuple):
    people: np.ndarray
    groups: np.ndarray
    hashes: np.ndarray

    def apart_from(self, nodes: list[int]) -> tuple[np.ndarray, np.ndarray]:
        """The people and groups of those that touch none of the nodes."""
        kept = ~np.isin(self.people, nodes) & ~np.isin(self.groups, nodes)
        return self.people[kept], self.groups[kept]

    def groups_among(self, nodes: list[int]) -> list[int]:
        return list(np.unique(self.groups[np.isin(self.groups, nodes)]).tolist())


def nodes_labelled(store: Store, label: str) -> list[int]:
    return list(store.read(statement("project/refresh/labelled", label=quoted(label)))[0]["nodes"])


def read_memberships(store: Store, through: str, label: str, properties: Collection[str]) -> Memberships:
    """`properties` are those in use, so that facts are not searched for dates that none has."""
    period = statement("project/refresh/period") if _PERIOD_PROPERTIES.intersection(properties) else "null"
    query = statement(
        "project/refresh/memberships", through=quoted(through), label=quoted(label), period=period
    )
    *ends, periods = read_columns(store.read, "Reading memberships", query, nodes_labelled(store, label), 3)
    people, groups = (np.array(nodes, dtype=np.int64) for nodes in ends)
    hashes = pd.util.hash_array(_identities(store, people, "null")) ^ _identities(store, groups, "n.name")
    if periods:
        dated = np.array(periods, dtype=object) != "||"
        hashes ^= hashed(periods) * dated
    return Memberships(people, groups, pd.util.hash_array(hashes))


def _identities(store: Store, nodes: np.ndarray, name: str) -> np.ndarray:
    """Node ids are reused, so they cannot stand for who someone is."""
    codes, distinct = pd.factorize(nodes, sort=True)
    query = statement("project/refresh/identities", name=name)
    (identities,) = read_columns(store.read, "Reading keys", query, distinct.tolist(), 1)
    return hashed(identities)[codes]
