"""The likeliest kind of a predicted tie."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import partial
from pathlib import Path

import numpy as np

from tiefinder.errors import TooLittleDataError
from tiefinder.model import storage
from tiefinder.model.hiding import TargetFacts
from tiefinder.model.kinds.features import KindEvidence, labels_at, targets_by_kind
from tiefinder.model.kinds.regression import KindRegression, Lesson
from tiefinder.model.network import Network, Target

# Folds are hidden in turn until about this many ties have been described.
FOLDS, WANTED_TIES = 10, 20_000
# From pairs to their labels: pairs by kinds, of 1, 0, or NaN for unknown.
Labeller = Callable[[np.ndarray], np.ndarray]


@dataclass(frozen=True, eq=False, repr=False)
class KindModel:
    # For a membership target, the relation alone.
    kinds: list[str]
    # Both are None where there is one kind, and so nothing to learn.
    evidence: KindEvidence | None = None
    regression: KindRegression | None = None

    @classmethod
    def fit(
        cls, network: Network, target: Target, seed: int = 0, label: Labeller | None = None
    ) -> "KindModel":
        """Without `label`, a tie has the kinds that the network gives it, and no others."""
        kinds = list(targets_by_kind(network, target))
        if len(kinds) == 1:
            return cls(kinds)
        evidence = KindEvidence.of(network, target)
        label = label or partial(labels_at, [layer.ties.rows for layer in evidence.layers])
        lessons = _lessons(network, target, np.random.default_rng(seed), label)
        return cls(kinds, evidence, KindRegression.fit(lessons))

    def chances(self, pairs: np.ndarray) -> np.ndarray:
        """Pairs by kinds: the chance of each kind, given that the two are tied."""
        if self.evidence is None or self.regression is None or not len(pairs):
            return np.ones((len(pairs), len(self.kinds)))
        return self.regression.chances(self.evidence, np.asarray(pairs, np.int64))

    def likeliest(self, pairs: np.ndarray) -> list[str]:
        return [self.kinds[best] for best in self.chances(pairs).argmax(axis=1).tolist()]

    def save(self, folder: Path) -> None:
        """Into a subfolder, so that the same folder can hold the TieModel."""
        storage.write(self, folder / "kinds")

    @classmethod
    def load(cls, folder: Path) -> "KindModel":
        return storage.read(cls, folder / "kinds")


def _lessons(network: Network, target: Target, rng: np.random.Generator, label: Labeller) -> Iterator[Lesson]:
    """Hide facts, as the model of ties does, and describe the ties that went with them."""
    facts = TargetFacts(network, target)
    if not len(facts):
        raise TooLittleDataError("there are no ties whose kinds could be learnt; load data first")
    folds = np.array_split(rng.permutation(len(facts)), min(FOLDS, len(facts)))
    folds = folds[: -(-WANTED_TIES // len(folds[0]))]
    for numbers in folds:
        visible, pairs, weights = facts.hide(numbers)
        kept = rng.permutation(len(pairs))[: WANTED_TIES // len(folds)]
        yield Lesson(
            KindEvidence.of(visible, target).measure(pairs[kept]),
            label(pairs[kept]),
            np.minimum(1, weights[kept] * len(pairs) / max(len(kept), 1)),
        )
