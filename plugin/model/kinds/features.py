"""What is measured of a pair to tell the kind of its tie."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from scipy.sparse import csr_array

from tiefinder.model.hiding import target_adjacency
from tiefinder.model.network import Network, Target
from tiefinder.model.sparse import matrices
from tiefinder.model.sparse.overlap import Holdings
from tiefinder.model.sparse.parts import connected_parts

# How many ties are read to learn which kinds each attribute goes with.
MOST_TIES_FOR_ATTRIBUTES = 30_000


class KindMeasures(NamedTuple):
    # Kinds by measures by pairs.
    by_kind: np.ndarray
    # Measures by pairs: those that are about no one kind.
    general: np.ndarray


@dataclass(frozen=True)
class _Layer:
    """The ties of one kind."""

    ties: Holdings
    components: np.ndarray
    # Its share of the ties whose kind is known.
    share: float

    @classmethod
    def of(cls, ties: csr_array, known: csr_array) -> "_Layer":
        return cls(Holdings.of(ties), connected_parts(ties), ties.nnz / max(known.nnz, 1))

    def measure(
        self, pairs: np.ndarray, known_ties: np.ndarray, known_common: np.ndarray
    ) -> list[np.ndarray]:
        counts, common = self.ties.sizes(pairs), self.ties.overlap(pairs).count
        shares = (counts + self.share / 2) / (known_ties + 0.5)
        return [
            *_low_and_high(shares),
            shares[:, 0] * shares[:, 1],
            *_low_and_high(np.log1p(counts)),
            counts.min(axis=1) > 0,
            common > 0,
            np.log1p(common),
            common / (known_common + 0.5),
            self.components[pairs[:, 0]] == self.components[pairs[:, 1]],
        ]


@dataclass(frozen=True)
class _Leanings:
    """Attributes, and how much more often than usual each goes with each kind (attributes by kinds)."""

    held: csr_array
    rarity: np.ndarray
    when_shared: np.ndarray
    when_held: np.ndarray

    @classmethod
    def of(cls, attributes: csr_array, by_kind: list[csr_array], known: csr_array) -> "_Leanings":
        held = matrices.pattern(attributes)
        rarity = np.log((held.shape[0] + 1) / np.maximum(matrices.column_sizes(held), 1))
        pairs = matrices.upper_pairs(known)
        pairs = pairs[:: 1 + len(pairs) // MOST_TIES_FOR_ATTRIBUTES]
        labels = labels_at(by_kind, pairs)
        excess = labels - labels.sum(axis=0) / max(len(pairs), 1)
        a, b = held[pairs[:, 0]], held[pairs[:, 1]]
        return cls(
            held, rarity, *(ends.T @ excess / (ends.sum(axis=0)[:, None] + 1) for ends in (a * b, a + b))
        )

    def measure(self, pairs: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """The leanings (kinds by two by pairs), and how alike the two people are."""
        a, b = (self.held[ends] for ends in pairs.T)
        shared, either = (matrices.with_values(rows, self.rarity[rows.indices]) for rows in (a * b, a + b))
        in_both, in_either = shared.sum(axis=1), either.sum(axis=1) + 1
        leanings = [(shared @ self.when_shared).T / (in_both + 1), (either @ self.when_held).T / in_either]
        return np.stack(leanings, axis=1), np.sqrt(in_both / in_either)


@dataclass(frozen=True)
class KindEvidence:
    layers: list[_Layer]
    # The ties whose kind is known, and all ties.
    known: Holdings
    every: Holdings
    leanings: _Leanings | None
    # Ties of kinds that are not predicted, and memberships.
    other_ties: list[csr_array]
    groups: list[Holdings]

    @classmethod
    def of(cls, network: Network, target: Target) -> "KindEvidence":
        by_kind = ties_by_kind(network, target)
        known = matrices.pattern(matrices.total(by_kind, network.size))
        others = [matrices.pattern(ties) for kind, ties in network.ties.items() if kind not in target.kinds]
        return cls(
            [_Layer.of(ties, known) for ties in by_kind],
            Holdings.of(known),
            Holdings.of(matrices.pattern(matrices.total([known, *others], network.size))),
            None if network.attributes is None else _Leanings.of(network.attributes, by_kind, known),
            others,
            [Holdings.of(matrices.pattern(groups.members)) for groups in network.groups.values()],
        )

    def measure(self, pairs: np.ndarray) -> KindMeasures:
        known = self.known.sizes(pairs), self.known.overlap(pairs).count
        by_kind = np.stack([np.array(layer.measure(pairs, *known), np.float32) for layer in self.layers])
        general = self._closeness(pairs)
        general += [matrices.values_at(ties, pairs) for ties in self.other_ties]
        general += [np.log1p(members.overlap(pairs).count) for members in self.groups]
        if self.leanings is not None:
            leanings, likeness = self.leanings.measure(pairs)
            by_kind = np.concatenate([by_kind, leanings], axis=1, dtype=np.float32)
            general.append(likeness)
        return KindMeasures(by_kind, np.array(general, np.float32))

    def _closeness(self, pairs: np.ndarray) -> list[np.ndarray]:
        """The pair's own tie is not counted, so that a pair looks the same whether or not it is listed."""
        degrees = self.every.sizes(pairs) - matrices.values_at(self.every.rows, pairs)[:, None]
        (low, high), common = _low_and_high(degrees), self.every.overlap(pairs).count
        return [*np.log1p([low, high, common]), common / (low + high - common + 0.5), common / (low + 0.5)]


def targets_by_kind(network: Network, target: Target) -> dict[str, Target]:
    """The part of the target behind each kind. One kind can be both stated and derived."""
    if target.membership is not None:
        return {target.membership: target}
    derives = {relation: network.groups[relation].kind or "KNOWS" for relation in target.derived}
    return {
        kind: Target(
            kinds=(kind,) if kind in target.kinds else (),
            derived=tuple(relation for relation in derives if derives[relation] == kind),
        )
        for kind in [*target.kinds, *derives.values()]
    }


def ties_by_kind(network: Network, target: Target) -> list[csr_array]:
    return [target_adjacency(network, part) for part in targets_by_kind(network, target).values()]


def labels_at(by_kind: list[csr_array], pairs: np.ndarray) -> np.ndarray:
    """Pairs by kinds, of 0 and 1."""
    return np.column_stack([matrices.values_at(ties, pairs) for ties in by_kind])


def _low_and_high(ends: np.ndarray) -> list[np.ndarray]:
    return [np.minimum(ends[:, 0], ends[:, 1]), np.maximum(ends[:, 0], ends[:, 1])]
