"""The network as it stood at an earlier moment, and the contacts that had been made by then."""

from collections.abc import Iterable
from dataclasses import replace

import numpy as np
from scipy.sparse import csr_array

from tiefinder.model.hiding import derived_ties, deriving
from tiefinder.model.network import Groups, History, Network, Occurrences, Target
from tiefinder.model.sparse import matrices

NO_HISTORY = History({})


def as_of(network: Network, moment: float) -> Network:
    """With the same people and groups. Facts that have no time, and attributes, have always held."""
    history = network.history or NO_HISTORY
    stated = {kind: _until(each, moment) for kind, each in history.ties.items()}
    seats = {relation: _until(each, moment) for relation, each in history.groups.items()}
    ties = {kind: _strengths(each, network.size) for kind, each in stated.items()}
    groups = {relation: _with_members(network.groups[relation], each) for relation, each in seats.items()}
    if links := network.links:
        links = replace(links, facts={name: _until(each, moment) for name, each in links.facts.items()})
    return replace(
        network,
        links=links,
        ties={**network.ties, **ties},
        groups={**network.groups, **groups},
        # Those are of the whole record. A forecast measures time from the history.
        times=None,
        history=replace(history, ties=stated, groups=seats),
    )


def moments_of(network: Network, target: Target) -> np.ndarray:
    """The distinct times, in order, at which the facts behind the target were recorded."""
    history = network.history or NO_HISTORY
    parts = [*map(history.ties.get, target.kinds), *map(history.groups.get, target.derived)]
    times = _joined(filter(None, parts)).times
    return np.unique(times[np.isfinite(times)])


def contacts_of(network: Network, target: Target) -> Occurrences:
    """The occurrences of the ties being predicted, whether stated or derived."""
    history = network.history or NO_HISTORY
    parts = [history.ties.get(kind) or _undated(network.ties[kind]) for kind in target.kinds]
    for relation in target.derived:
        groups, seats = network.groups[relation], history.groups.get(relation)
        parts.append(_meetings(groups, seats) if seats else _undated(derived_ties(groups)))
    return _joined(parts)


def _until(facts: Occurrences, moment: float) -> Occurrences:
    kept = facts.times <= moment
    return Occurrences(facts.pairs[kept], facts.times[kept], facts.weights[kept])


def _joined(parts: Iterable[Occurrences]) -> Occurrences:
    columns = [(np.empty((0, 2), np.int64), np.empty(0), np.empty(0))]
    columns += [(each.pairs, each.times, each.weights) for each in parts]
    return Occurrences(*map(np.concatenate, zip(*columns, strict=True)))


def _undated(ties: csr_array) -> Occurrences:
    pairs = matrices.upper_pairs(ties)
    return Occurrences(pairs, np.full(len(pairs), -np.inf), np.ones(len(pairs)))


def _strengths(facts: Occurrences, size: int) -> csr_array:
    one_way = csr_array((facts.weights.astype(float), tuple(facts.pairs.T)), shape=(size, size))
    return matrices.compact(one_way + one_way.T)


def _with_members(groups: Groups, seats: Occurrences) -> Groups:
    then = replace(groups, members=matrices.from_pairs(seats.pairs, groups.members.shape), pairs=None)
    if groups.pairs is None:
        return then
    return replace(then, pairs=matrices.compact(groups.pairs.multiply(derived_ties(then))))


def _meetings(groups: Groups, seats: Occurrences) -> Occurrences:
    """Two members meet when the later of them joins, and again when both were last recorded there.

    Someone who leaves a group and comes back is dated from their first joining.
    """
    members = matrices.compact(deriving(groups).T)
    numbered = csr_array((np.arange(1, members.nnz + 1), members.indices, members.indptr), members.shape)
    numbers = numbered[seats.pairs[:, 1], seats.pairs[:, 0]] if len(seats.times) else np.empty(0, int)
    first, last = np.full(members.nnz + 1, np.inf), np.full(members.nnz + 1, -np.inf)
    np.minimum.at(first, numbers, seats.times)
    np.maximum.at(last, numbers, seats.times)
    fellows = numbered[matrices.entry_rows(members)]
    own, other = matrices.entry_rows(fellows) + 1, fellows.data
    pairs = np.column_stack([members.indices[own - 1], fellows.indices])
    # Each pair once, from the one who joined later.
    kept = (first[own] > first[other]) | ((first[own] == first[other]) & (own > other))
    kept &= matrices.values_at(matrices.compact(derived_ties(groups)), pairs) > 0
    pairs, met, again = pairs[kept], first[own[kept]], np.minimum(last[own], last[other])[kept]
    times = np.append(met, again[again > met])
    return Occurrences(np.concatenate([pairs, pairs[again > met]]), times, np.ones(len(times)))
