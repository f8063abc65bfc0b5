"""From pairs to people: the surest join first, and a set of records is then judged by all that it holds."""

from typing import NamedTuple

import numpy as np
import pandas as pd

from tiefinder.jobs.linkage.records import are_across
from tiefinder.jobs.linkage.weights import CONTACTS, NAME_BESIDE_KIN, Weights, probability
from tiefinder.model.sparse.matrices import keyed_pairs, pair_keys
from tiefinder.model.sparse.ranges import leading

# All the pairs of a cluster are proposed, so this bounds them.
LARGEST_CLUSTER = 200
_MOST_ROUNDS = 40
# A smaller change in a score is none.
_SETTLED = 0.001


class Clusters(NamedTuple):
    # For each entity, the one that stands for its cluster.
    label: np.ndarray
    # Sorted `pair_keys`: all the pairs within a cluster, and the others that were given.
    keys: np.ndarray
    scores: np.ndarray

    def is_like(self, other: "Clusters") -> bool:
        is_same = np.array_equal(self.label, other.label) and np.array_equal(self.keys, other.keys)
        return is_same and np.allclose(self.scores, other.scores, rtol=0, atol=_SETTLED)


class _Sets:
    """The clusters so far, each known by one of its records, and the pairs of them that were compared.

    A piece of evidence between two clusters is the mean of its ratios between their records. Two records
    that were never compared have nothing in common. Whether names are those of kin goes by the mean of
    the bits, so that a short name does not hide a conflict between two longer ones.
    """

    def __init__(
        self, pairs: np.ndarray, bits: np.ndarray, weights: Weights, sources: np.ndarray, holds: np.ndarray
    ) -> None:
        self.weights, self.sources, self._holders = weights, sources.copy(), holds.astype(np.float32)
        self.sizes = np.ones(len(sources), int)
        self._in_bits = np.arange(CONTACTS, bits.shape[1]) == NAME_BESIDE_KIN
        self._conflict, ratios = (
            np.where(self._in_bits, each, np.exp2(np.clip(each, -20, 100)))
            for each in (weights.conflict_bits, np.nan_to_num(bits[:, CONTACTS:]))
        )
        order = np.argsort(pair_keys(pairs))
        self._above = ((ratios - self._conflict) * (holds[pairs[:, 0]] & holds[pairs[:, 1]]))[order]
        self.keys, self._told = pair_keys(pairs)[order], bits[order, :CONTACTS]
        self.odds = self._odds(np.arange(len(pairs)))

    def bits(self, at: np.ndarray) -> np.ndarray:
        first, second = keyed_pairs(self.keys[at]).T
        count = self._holders[first] * self._holders[second]
        means = self._conflict + self._above[at] / np.maximum(count, 1)
        np.log2(means, out=means, where=~self._in_bits)
        return np.column_stack([self._told[at], np.where(count > 0, means, 0)])

    def merge(self, large: np.ndarray, small: np.ndarray) -> np.ndarray:
        """Returns the cluster that each is now part of."""
        moves, is_changed = np.arange(len(self.sizes)), np.zeros(len(self.sizes), bool)
        moves[small], is_changed[large] = large, True
        self.sources[large] |= self.sources[small]
        self.sizes[large] += self.sizes[small]
        self._holders[large] += self._holders[small]
        ends = moves[keyed_pairs(self.keys)]
        apart, keys = np.flatnonzero(ends[:, 0] != ends[:, 1]), pair_keys(ends)
        order = apart[np.argsort(keys[apart], kind="stable")]
        starts = np.flatnonzero(leading(keys[order]))
        self.keys, self.odds = keys[order[starts]], self.odds[order[starts]]
        self._told = np.fmax.reduceat(self._told[order], starts)
        self._above = np.add.reduceat(self._above[order], starts)
        changed = np.flatnonzero(is_changed[keyed_pairs(self.keys)].any(axis=1))
        self.odds[changed] = self._odds(changed)
        return moves

    def _odds(self, at: np.ndarray) -> np.ndarray:
        ends = keyed_pairs(self.keys[at])
        odds = self.weights.odds(self.bits(at), are_across(self.sources, ends), self.sizes[ends].prod(axis=1))
        return np.where(self.sizes[ends].sum(axis=1) > LARGEST_CLUSTER, -np.inf, np.minimum(odds, 500))


def cluster(
    pairs: np.ndarray, bits: np.ndarray, weights: Weights, sources: np.ndarray, holds: np.ndarray
) -> Clusters:
    """`sources` has a bit for each source of each entity. `holds` says which have each piece of evidence."""
    label, belonging = np.arange(len(sources)), np.ones(len(sources))
    sets, joined = _Sets(pairs, bits, weights, sources, holds), []
    for _ in range(_MOST_ROUNDS):
        ends = keyed_pairs(sets.keys)
        best = _mutually_best(ends, sets.odds, len(label))
        scores = probability(sets.odds[best] + _rivalry(sets, best))
        merging, scores = ends[best[scores > 0.5]], scores[scores > 0.5]
        if not len(merging):
            break
        is_turned = sets.sizes[merging[:, 0]] < sets.sizes[merging[:, 1]]
        large, small = np.where(is_turned[:, None], merging[:, ::-1], merging).T
        joined.append(_member_pairs(label, large, small, scores, belonging))
        weakest = np.ones(len(label))
        weakest[small] = scores
        belonging, label = np.minimum(belonging, weakest[label]), sets.merge(large, small)[label]
    keys, scores = map(np.concatenate, zip(*joined, _left_over(pairs, label, sets, belonging), strict=True))
    order = np.argsort(keys)
    return Clusters(label, keys[order], scores[order])


def _mutually_best(ends: np.ndarray, odds: np.ndarray, count: int) -> np.ndarray:
    likely = np.flatnonzero(odds > 0)
    # Equal odds are ordered by a hash, so that many equal records pair off at once.
    likely = likely[np.lexsort((pd.util.hash_array(pair_keys(ends[likely])), odds[likely]))]
    best = np.full(count, -1)
    np.maximum.at(best, ends[likely].ravel(), np.repeat(np.arange(len(likely)), 2))
    return likely[(best[ends[likely]] == np.arange(len(likely))[:, None]).all(axis=1)]


def _rivalry(sets: _Sets, best: np.ndarray) -> np.ndarray:
    """The bits that each best pair loses to records that fit one of the two, and conflict with the other."""
    odds, weights, sources = sets.odds, sets.weights, sets.sources
    ends, partner = keyed_pairs(sets.keys), np.full(len(sources), -1)
    partner[ends[best]] = ends[best, ::-1]
    is_other = odds > -5
    is_other[best] = False
    own, rival = np.concatenate([ends[is_other], ends[is_other, ::-1]]).T
    has_partner = partner[own] >= 0
    own, rival, chances = (
        own[has_partner],
        rival[has_partner],
        np.tile(np.exp2(odds[is_other]), 2)[has_partner],
    )
    third = np.column_stack([partner[own], rival])
    at = np.minimum(np.searchsorted(sets.keys, pair_keys(third)), len(ends) - 1)
    against = np.where(sets.keys[at] == pair_keys(third), weights.objections(sets.bits(at)), 0)
    is_crowded = ~are_across(sources, third) & are_across(sources, np.column_stack([own, rival]))
    together = chances * np.exp2(against + weights.crowding * is_crowded)
    loss = np.log2(
        (1 + np.bincount(own, together, len(sources))) / (1 + np.bincount(own, chances, len(sources)))
    )
    return loss[ends[best]].min(axis=1)


def _member_pairs(
    label: np.ndarray, large: np.ndarray, small: np.ndarray, scores: np.ndarray, belonging: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    """No pair is surer than the merge, or than either record is of belonging to its side."""
    sides = []
    for side in (large, small):
        merge = np.full(len(label), -1)
        merge[side] = np.arange(len(side))
        members = np.flatnonzero(merge[label] >= 0)
        sides.append(pd.DataFrame({"merge": merge[label[members]], "entity": members}))
    both = sides[0].merge(sides[1], on="merge")
    pairs = both[["entity_x", "entity_y"]].to_numpy()
    return pair_keys(pairs), np.minimum(scores[both["merge"]], belonging[pairs].min(axis=1))


def _left_over(
    pairs: np.ndarray, label: np.ndarray, sets: _Sets, belonging: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    """The pairs whose clusters stayed apart. A cluster's candidates share one probability between them."""
    ends = keyed_pairs(sets.keys)
    chances = np.exp2(sets.odds)
    totals = np.bincount(ends.ravel(), np.repeat(chances, 2), len(label))
    scores = np.minimum(chances / (1 + totals[ends].max(axis=1)), 0.49)
    apart = pairs[label[pairs[:, 0]] != label[pairs[:, 1]]]
    at = np.searchsorted(sets.keys, pair_keys(label[apart]))
    return pair_keys(apart), scores[at] * belonging[apart].min(axis=1)
