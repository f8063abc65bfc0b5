"""The likeliest kind of a predicted tie."""

from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from scipy.sparse import csr_array

from tiefinder.errors import TooLittleDataError
from tiefinder.model import storage
from tiefinder.model.hiding import TargetFacts, target_adjacency
from tiefinder.model.kinds.features import KindEvidence, labels_at
from tiefinder.model.kinds.regression import WANTED_TIES, KindRegression, Lesson, folds_to_hide
from tiefinder.model.network import Network, Target
from tiefinder.model.sparse import matrices


@dataclass(frozen=True, eq=False, repr=False)
class KindModel:
    # For a membership target, the relation alone.
    kinds: list[str]
    # Both are None where there is one kind, and so nothing to learn.
    evidence: KindEvidence | None = None
    regression: KindRegression | None = None

    @classmethod
    def fit(cls, network: Network, target: Target, seed: int = 0) -> "KindModel":
        kinds = list(targets_by_kind(network, target))
        if len(kinds) == 1:
            return cls(kinds)
        evidence = _evidence(network, target)
        lessons = _lessons(network, target, evidence, np.random.default_rng(seed))
        return cls(kinds, evidence, KindRegression.fit(lessons))

    def likeliest(self, pairs: np.ndarray) -> list[str]:
        if self.evidence is None or self.regression is None or not len(pairs):
            return [self.kinds[0]] * len(pairs)
        chances = self.regression.chances(self.evidence, np.asarray(pairs, np.int64))
        return [self.kinds[best] for best in chances.argmax(axis=1).tolist()]

    def save(self, folder: Path) -> None:
        """Into a subfolder, so that the same folder can hold the TieModel."""
        storage.write(self, folder / "kinds")

    @classmethod
    def load(cls, folder: Path) -> "KindModel":
        return storage.read(cls, folder / "kinds")


def targets_by_kind(network: Network, target: Target) -> dict[str, Target]:
    """The part of the target behind each kind. One kind can be both stated and derived."""
    if target.membership is not None:
        return {target.membership: target}
    derives = {relation: network.groups[relation].kind or relation for relation in target.derived}
    return {
        kind: Target(
            kinds=(kind,) if kind in target.kinds else (),
            derived=tuple(relation for relation in derives if derives[relation] == kind),
        )
        for kind in [*target.kinds, *derives.values()]
    }


def ties_by_kind(network: Network, target: Target) -> list[csr_array]:
    return [target_adjacency(network, part) for part in targets_by_kind(network, target).values()]


def _evidence(network: Network, target: Target) -> KindEvidence:
    by_kind = ties_by_kind(network, target)
    known = matrices.pattern(matrices.total(by_kind, network.size))
    others = tuple(matrices.pattern(ties) for kind, ties in network.ties.items() if kind not in target.kinds)
    every = matrices.pattern(matrices.total([known, *others], network.size))
    groups = tuple(matrices.pattern(groups.members) for groups in network.groups.values())
    return KindEvidence.of(by_kind, known, every, network.attributes, others, groups)


def _lessons(
    network: Network, target: Target, whole: KindEvidence, rng: np.random.Generator
) -> Iterator[Lesson]:
    """Hide facts, as the model of ties does, and describe the ties that went with them."""
    facts = TargetFacts(network, target)
    if not len(facts):
        raise TooLittleDataError("there are no ties whose kinds could be learnt; load data first")
    folds = folds_to_hide(len(facts), rng)
    for numbers in folds:
        visible, pairs, weights = facts.hide(numbers)
        kept = rng.permutation(len(pairs))[: WANTED_TIES // len(folds)]
        yield Lesson(
            _evidence(visible, target).measure(pairs[kept]),
            labels_at([layer.ties.rows for layer in whole.layers], pairs[kept]),
            np.minimum(1, weights[kept] * len(pairs) / max(len(kept), 1)),
        )
