"""Checks on who is tied to whom: groups of a misleading size, and people with no ties."""

from collections.abc import Iterator
from typing import Any, NamedTuple

import numpy as np
from scipy.sparse import csr_array

from tiefinder.graph.browse.audit import Outline
from tiefinder.graph.project.group_sizes import member_counts
from tiefinder.graph.results.muted import muted_nodes
from tiefinder.jobs.audit.findings import DOMINANT_GROUP, LARGE_GROUP, NO_TIES, Finding
from tiefinder.jobs.context import Context
from tiefinder.loaders.tabular.grid import counted
from tiefinder.model.sparse.matrices import symmetric

SMALLEST_DOMINANT = 10
LEAST_SHARE = 0.1


class Group(NamedTuple):
    size: int
    name: str
    kind: str
    expanded: bool

    @property
    def pairs(self) -> int:
        return self.size * (self.size - 1) // 2


def ties_between_people(context: Context, outline: Outline) -> csr_array:
    """Stated, queried or confirmed, as ones. Shared groups are not expanded."""
    people = outline.people
    verdicts = [each for each in context.verdicts().values() if each.verdict == "confirmed"]
    confirmed = [(people.node_of(each.a_key), people.node_of(each.b_key)) for each in verdicts]
    nodes: list[Any] = [
        np.array([pair for pair in confirmed if None not in pair], int).reshape(-1, 2).T,
        *outline.queried,
        *((facts["starts"], facts["ends"]) for facts in outline.stated.facts.values()),
    ]
    starts, ends = (people.positions(np.concatenate([each[end] for each in nodes])) for end in (0, 1))
    kept = (starts >= 0) & (ends >= 0) & (starts != ends)
    return symmetric(np.column_stack([starts, ends])[kept], len(people.keys))


def misleading_groups(context: Context, outline: Outline, ties: csr_array) -> Iterator[Finding]:
    muted = {*muted_nodes(context.store.read, context.layout).values()}
    groups = sorted(_groups(outline, muted), reverse=True)
    limits = context.settings.ties
    for group in groups:
        if not group.expanded:
            limit = "max_group_size" if group.size > limits.max_group_size else "max_pairs"
            detail = f"{group.size:,} members would make {group.pairs:,} {group.kind} pairs"
            yield Finding(LARGE_GROUP, group.name, f"{detail}; {limit} is {getattr(limits, limit):,}")
    yield from _dominant([group for group in groups if group.expanded], ties.nnz // 2)


def people_without_ties(outline: Outline, ties: csr_array) -> Iterator[Finding]:
    people = outline.people
    tied = np.diff(ties.indptr) > 0
    for members, groups in outline.memberships.values():
        nodes, sizes = member_counts(members, groups)
        shared = np.setdiff1d(nodes[sizes > 1], list(outline.large))
        tied[people.positions(members[np.isin(groups, shared)])] = True
    links = np.zeros(len(tied), int)
    for facts in outline.stated.facts.values():
        to_others = outline.stated.others.positions(facts["ends"]) >= 0
        links += np.bincount(people.positions(facts["starts"][to_others]), minlength=len(tied))
    for at in np.flatnonzero(~tied).tolist():
        detail = f"only {counted(links[at], 'link')} to groups or things" if links[at] else "no links at all"
        yield Finding(NO_TIES, people.names[at], detail)


def _groups(outline: Outline, muted: set[int]) -> Iterator[Group]:
    others = outline.stated.others
    for kind, membership in outline.memberships.items():
        nodes, sizes = member_counts(*membership)
        for node, at, size in zip(nodes.tolist(), others.positions(nodes), sizes.tolist(), strict=True):
            if node not in muted:
                yield Group(size, others.names[at], kind.name, node not in outline.large)


def _dominant(groups: list[Group], other_pairs: int) -> Iterator[Finding]:
    """The largest few, if they supply most pairs. A pair counts once for each group that it shares."""
    total = other_pairs + sum(group.pairs for group in groups)
    few = groups[: max(1, len(groups) // 3)]
    few = [group for group in few if group.size >= SMALLEST_DOMINANT and group.pairs >= LEAST_SHARE * total]
    supplied = np.cumsum([group.pairs for group in few])
    if len(supplied) and supplied[-1] > total / 2:
        for group in few[: np.argmax(supplied > total / 2) + 1]:
            detail = f"{group.size:,} members make {group.pairs:,} {group.kind} pairs"
            yield Finding(DOMINANT_GROUP, group.name, f"{detail}, {group.pairs / total:.0%} of all")
