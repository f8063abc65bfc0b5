"""Whom to mute: those with far more ties than their peers, whose contacts are strangers to each other.

A leader has many ties too, but the people around a leader hang together.
"""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np
from scipy.sparse import csr_array
from scipy.sparse.csgraph import connected_components

from tiefinder.graph.pull.entities import pull_entities, pull_stated_facts
from tiefinder.graph.pull.watched import watched_nodes
from tiefinder.graph.results.muted import muted_nodes
from tiefinder.graph.schema.catalogue import Catalogue
from tiefinder.jobs.audit.findings import HUB, Finding
from tiefinder.jobs.context import Context
from tiefinder.loaders.dialling import is_business_line
from tiefinder.loaders.lexicon import group_type_of
from tiefinder.loaders.vocabulary import ORGANIZATION
from tiefinder.model.sparse.matrices import row_of, symmetric
from tiefinder.shell import command_line

FEWEST_CONTACTS = 20
# Far more is this many times as many as the middle one of the peers, and as all but a tenth of them.
TIMES_THE_MIDDLE, TIMES_THE_HIGH = 8, 3
FEWEST_PEERS = 4
MOST_EXAMINED = 200
# Of those with the most contacts, so many are looked up as phone numbers.
MOST_NUMBERS = 2_000
# Contacts are strangers if their largest circle holds less than this share of them,
LARGEST_CIRCLE = 0.25
# or if under this share of their pairs are joined, and few more than among any who are as well connected.
JOINED_PAIRS, TIMES_CHANCE = 0.015, 1.5


class Hub(NamedTuple):
    entity: int
    contacts: int
    # The contacts of the middle one of its peers.
    usual: int
    largest_circle: int
    joined_pairs: float


def hubs_to_mute(context: Context, catalogue: Catalogue) -> Iterator[Finding]:
    store, layout = context.store, context.layout
    entities = pull_entities(store, layout)
    nodes = entities.nodes
    pairs = pull_stated_facts(store, layout, catalogue, nodes, layout.is_fact)[["a", "b"]].to_numpy()
    muted = nodes.positions(np.array([*muted_nodes(store.read, layout).values()], int))
    pairs = pairs[(pairs[:, 0] != pairs[:, 1]) & ~np.isin(pairs, muted).any(axis=1)]
    if not len(pairs):
        return
    labels = [_sort(held, layout.person_label) for held, _ in entities.origins]
    sorts = np.unique(labels, return_inverse=True)[1][entities.origin]
    people = np.array([each == layout.person_label for each in labels])[entities.origin]
    ties = symmetric(pairs, len(nodes.keys))
    firms = np.array([ORGANIZATION in map(group_type_of, each.split(":")) for each in labels])[
        entities.origin
    ]
    # Most who sit on a board have no other seat. An agent differs in that its contacts are companies.
    hubs = [
        hub
        for hub in strangers_hubs(ties, sorts, people)
        if not (firms[hub.entity] and people[row_of(ties, hub.entity)].mean() > 0.5)
    ]
    if hubs and layout.own:
        # A watched phone's contacts look like strangers, as no call between two of them is on record.
        for watched in watched_nodes(store).values():
            owners = nodes.positions(np.array(watched, int))
            if 2 * len(owners) < people.sum():
                hubs = [hub for hub in hubs if hub.entity not in owners]
    reasons = {hub.entity: _reason(hub) for hub in hubs}
    degrees = np.diff(ties.indptr)
    for at in np.argsort(-degrees, kind="stable")[:MOST_NUMBERS].tolist():
        if degrees[at] > 1 and is_business_line(layout.id_in(nodes.keys[at])):
            reasons.setdefault(at, f"a freephone or service number, with {degrees[at]:,} contacts")
    ids = list(map(layout.id_in, nodes.keys)) if reasons else []
    for at, reason in reasons.items():
        handle = ids[at] if ids.count(ids[at]) == 1 else nodes.keys[at]
        command = command_line("tiefinder", "review", "mute", handle)
        yield Finding(HUB, nodes.names[at], f"{reason}. `{command}`")


def strangers_hubs(ties: csr_array, sorts: np.ndarray, people: np.ndarray) -> Iterator[Hub]:
    """Most contacts first. `ties` is (n, n) ones. Peers have one number in `sorts`; `people` is a mask."""
    degrees = np.diff(ties.indptr)
    usual, high = np.ones((2, len(degrees)))
    for sort in np.unique(sorts[degrees >= FEWEST_CONTACTS]):
        peers = degrees[(sorts == sort) & (degrees > 0)]
        peers = peers if len(peers) >= FEWEST_PEERS else degrees[degrees > 0]
        usual[sorts == sort], high[sorts == sort] = np.quantile(peers, [0.5, 0.9], method="lower")
    is_hub = degrees >= np.maximum(
        FEWEST_CONTACTS, np.maximum(TIMES_THE_MIDDLE * usual, TIMES_THE_HIGH * high)
    )
    hubs = np.flatnonzero(is_hub)
    for hub in hubs[np.argsort(-degrees[hubs], kind="stable")][:MOST_EXAMINED].tolist():
        contacts = row_of(ties, hub)
        circle, direct, through = _among(ties, contacts, ~is_hub, people)
        count = len(contacts)
        joined = min(1.0, (direct + through) / (count * (count - 1) / 2))
        by_chance = float((degrees[contacts] - 1).sum()) ** 2 / (2 * (ties.nnz - 2 * count) or 1)
        is_random = joined < JOINED_PAIRS and direct + through <= TIMES_CHANCE * by_chance
        if circle < LARGEST_CIRCLE * count or is_random:
            yield Hub(hub, count, int(usual[hub]), circle, joined)


def _among(
    ties: csr_array, contacts: np.ndarray, ordinary: np.ndarray, people: np.ndarray
) -> tuple[int, int, int]:
    """The size of the largest circle of contacts, and their pairs that a tie, or something shared, joins.

    Two people may share a group, and two companies a person. Another hub joins nobody.
    """
    rows, others = ties[contacts].nonzero()
    is_direct = np.isin(others, contacts)
    is_shared = ~is_direct & ordinary[others] & (people[others] != people[contacts[rows]])
    sharing = np.unique(others[is_shared], return_counts=True)[1]
    kept = is_direct | is_shared
    nodes, numbers = np.unique(np.concatenate([contacts, others[kept]]), return_inverse=True)
    own, far = numbers[: len(contacts)], numbers[len(contacts) :]
    around = csr_array((np.ones(len(far)), (own[rows[kept]], far)), shape=(len(nodes),) * 2)
    circles = connected_components(around, directed=False)[1][own]
    return (
        int(np.bincount(circles).max()),
        int(is_direct.sum()) // 2,
        int((sharing * (sharing - 1) // 2).sum()),
    )


def _sort(labels: Sequence[str], person: str) -> str:
    return (
        person if person in labels else ":".join(sorted(x for x in labels if not x.startswith("Tiefinder")))
    )


def _reason(hub: Hub) -> str:
    apart = (
        "no two of them are joined in another way"
        if hub.largest_circle == 1
        else f"the largest circle among them holds only {hub.largest_circle:,}"
        if hub.largest_circle < LARGEST_CIRCLE * hub.contacts
        else f"only {hub.joined_pairs:.1%} of their pairs are joined, about as by chance"
    )
    return f"{hub.contacts:,} contacts where {hub.usual:,} is usual, and {apart}"
