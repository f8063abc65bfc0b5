"""Hiding part of what is known, to learn from it or to test on it.

The unit is the fact: a stated pair, or a membership. One membership derives a whole clique, and a pair
hidden from a clique is trivially found again, so a membership goes with every tie that rests on it alone.
"""

from dataclasses import replace
from functools import cached_property

import numpy as np
from scipy.sparse import csr_array

from tiefinder.errors import InputError
from tiefinder.model.network import Groups, Network, Target
from tiefinder.model.sparse import matrices

HIDDEN_SHARE = 0.1


def target_adjacency(network: Network, target: Target) -> csr_array:
    """The ties being predicted, as 0 and 1: people by people, or people by groups for a membership."""
    _check(network, target)
    if target.membership is not None:
        return matrices.pattern(network.groups[target.membership].members)
    return matrices.pattern(matrices.total(_kinds_of(network, target), network.size))


def is_recorded(network: Network, target: Target, a: int, b: int) -> bool:
    """One entry of `target_adjacency`, without the cost of the rest."""
    if target.membership is not None:
        return bool(network.groups[target.membership].members[a, b])
    return any(ties[a, b] for ties in _kinds_of(network, target))


def _kinds_of(network: Network, target: Target) -> list[csr_array]:
    derived = [derived_ties(network.groups[relation]) for relation in target.derived]
    return [network.ties[kind] for kind in target.kinds] + derived


def derived_ties(groups: Groups) -> csr_array:
    return _sharing(deriving(groups)) if groups.pairs is None else groups.pairs


def hide(
    network: Network, target: Target, rng: np.random.Generator, share: float = HIDDEN_SHARE
) -> tuple[Network, np.ndarray, np.ndarray]:
    """Hide a random share of the facts; see `TargetFacts.hide` for what comes back."""
    facts = TargetFacts(network, target)
    return facts.hide(rng.permutation(len(facts))[: facts.count_of(share)])


class TargetFacts:
    """The facts behind a target, numbered: stated pairs first, then the memberships of each relation."""

    def __init__(self, network: Network, target: Target) -> None:
        _check(network, target)
        self._network, self._target = network, target
        stated = matrices.total((network.ties[kind] for kind in target.kinds), network.size)
        self.stated = matrices.upper_pairs(stated)
        self._memberships = {
            name: matrices.entries(deriving(network.groups[name])) for name in target.derived
        }
        if target.membership is not None:
            self._memberships = {target.membership: matrices.entries(target_adjacency(network, target))}

    def __len__(self) -> int:
        return len(self.stated) + sum(map(len, self._memberships.values()))

    @cached_property
    def ties(self) -> csr_array:
        return target_adjacency(self._network, self._target)

    @property
    def pair_count(self) -> int:
        """How many tied pairs the facts amount to."""
        return self.ties.nnz // 2 if self._target.derived else len(self)

    @property
    def bulk(self) -> int:
        """The size of the network in tied pairs, with attributes counted by the memory that they take."""
        attributes = self._network.attributes
        return self.pair_count + (0 if attributes is None else attributes.nnz // 20)

    @property
    def membership_share(self) -> float:
        """The share of those pairs that rest on memberships alone."""
        return 1 - len(self.stated) / max(self.pair_count, 1)

    def count_of(self, share: float) -> int:
        return min(len(self), max(1, round(share * len(self))))

    def hide(self, numbers: np.ndarray) -> tuple[Network, np.ndarray, np.ndarray]:
        """The network without these facts, the pairs that it lost, and weights that count each fact once.

        Pairs are (m, 2): (lower, higher), or (person, group) for a membership. Weights are (m,). A pair
        that still rests on a visible fact is not lost.
        """
        chosen = np.zeros(len(self), bool)
        chosen[numbers] = True
        lists = [self.stated, *self._memberships.values()]
        masks = np.split(chosen, np.cumsum([len(facts) for facts in lists])[:-1])
        stated, *rest = (facts[mask].astype(np.int64) for facts, mask in zip(lists, masks, strict=True))
        memberships = dict(zip(self._memberships, rest, strict=True))
        visible = self._without(stated, memberships)
        if self._target.membership is not None:
            return visible, rest[0], np.ones(len(rest[0]))
        if not memberships:
            return visible, stated, np.ones(len(stated))
        return self._with_lost_ties(visible, stated, memberships)

    def _without(self, stated: np.ndarray, memberships: dict[str, np.ndarray]) -> Network:
        network = self._network
        gone = matrices.symmetric(stated, network.size)
        ties = {kind: matrices.without(network.ties[kind], gone) for kind in self._target.kinds}
        groups = {name: _leaving(network.groups[name], facts) for name, facts in memberships.items()}
        times = None if network.times is None else matrices.without(network.times, gone)
        return replace(
            network, ties={**network.ties, **ties}, groups={**network.groups, **groups}, times=times
        )

    def _with_lost_ties(
        self, visible: Network, stated: np.ndarray, memberships: dict[str, np.ndarray]
    ) -> tuple[Network, np.ndarray, np.ndarray]:
        lost = matrices.compact(self.ties - target_adjacency(visible, self._target))
        credits = [(stated, matrices.values_at(lost, stated))]
        credits += [_credit(self._network.groups[name], facts, lost) for name, facts in memberships.items()]
        credited, amounts = (np.concatenate(part) for part in zip(*credits, strict=True))
        pairs = matrices.upper_pairs(lost).astype(np.int64)
        places = np.searchsorted(matrices.pair_keys(pairs), matrices.pair_keys(credited[amounts > 0]))
        if visible.times is not None:
            visible = replace(visible, times=matrices.without(visible.times, lost))
        return visible, pairs, np.bincount(places, amounts[amounts > 0], minlength=len(pairs))


def _check(network: Network, target: Target) -> None:
    if target.membership is not None and (target.kinds or target.derived):
        raise InputError("a job predicts either ties or memberships, not both")
    relations = target.derived if target.membership is None else (target.membership,)
    for wanted, known in (target.kinds, network.ties), (relations, network.groups):
        if missing := [name for name in wanted if name not in known]:
            raise InputError(f"the network has no {missing[0]}; it has: {', '.join(known) or 'none'}")


def deriving(groups: Groups) -> csr_array:
    """The memberships that derive ties: those of expanded groups with two members or more."""
    members = matrices.pattern(groups.members)
    derives = matrices.column_sizes(members) > 1
    if groups.expanded is not None:
        derives &= np.asarray(groups.expanded, bool)
    return matrices.only(members, derives[members.indices])


def _sharing(members: csr_array) -> csr_array:
    shared = matrices.pattern(members @ members.T)
    return matrices.only(shared, matrices.entry_rows(shared) != shared.indices)


def _leaving(groups: Groups, facts: np.ndarray) -> Groups:
    members = matrices.without(groups.members, matrices.from_pairs(facts, groups.members.shape))
    left = replace(groups, members=members)
    if groups.pairs is None:
        return left
    return replace(left, pairs=csr_array(groups.pairs.multiply(_sharing(deriving(left)))))


def _credit(groups: Groups, facts: np.ndarray, lost: csr_array) -> tuple[np.ndarray, np.ndarray]:
    """Share each hidden membership's weight of 1 among the ties that were lost with it."""
    fellows = csr_array(deriving(groups).T)[facts[:, 1]]
    fact = matrices.entry_rows(fellows)
    pairs = np.column_stack([facts[fact, 0], fellows.indices])
    is_lost = matrices.values_at(lost, pairs)
    return pairs, is_lost / np.maximum(np.bincount(fact, is_lost, minlength=len(facts)), 1)[fact]
