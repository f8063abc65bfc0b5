"""Learning what watching loses, by forgetting that some of the watched were watched.

Their ties to the unwatched go, as they would have in the real record, and their pairs have a known answer.
"""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from tiefinder.model.features.evidence import Evidence
from tiefinder.model.hiding import HIDDEN_SHARE, TargetFacts, target_adjacency
from tiefinder.model.network import Network, Target
from tiefinder.model.recording import Recording
from tiefinder.model.sparse import matrices
from tiefinder.model.training.cross_fitting import Fold

PARTS = round(1 / HIDDEN_SHARE)
# The ties of one forgotten person move together, so each teaches this much of what an independent one would.
WORTH = 0.25


@dataclass(frozen=True)
class ForgottenFold(Fold):
    # The forgotten people's share of the watched people's ties, and how much each person's pairs teach.
    share: float
    worth: np.ndarray
    SPARE_DRAWS = 8

    def left_of(self, visible: float, shrinks: int) -> float:
        """A watched contact in common goes whole, not tie by tie."""
        return (1 - min(self.share, 0.5) * (1 - visible) / HIDDEN_SHARE) ** min(shrinks, 1)

    def weights(self, pairs: np.ndarray) -> np.ndarray:
        return WORTH * self.worth[pairs].prod(axis=1)


@dataclass(frozen=True)
class Forgetting:
    network: Network
    target: Target
    recording: Recording

    @cached_property
    def _watched(self) -> np.ndarray:
        assert self.recording.watched is not None
        return self.recording.watched

    @cached_property
    def _facts(self) -> TargetFacts:
        return TargetFacts(self.network, Target(self.recording.kinds))

    @cached_property
    def _watched_ties(self) -> np.ndarray:
        """Each watched person's number of ties, and 0 for the others."""
        return matrices.row_sizes(self._facts.ties) * self._watched

    @cached_property
    def _likeness(self) -> np.ndarray:
        """How far each watched person can stand for the unwatched: great hubs seldom escape watching."""
        own, ties = self._watched_ties, self._facts.ties
        watched = own > 0
        true = np.where(
            watched,
            own,
            matrices.row_sizes(ties) * own.sum() / max(watched @ ties @ watched.astype(float), 1),
        )
        # The rate, for each tie, at which people come to be watched.
        rate = watched.sum() / true.sum()
        for _ in range(10):
            rate *= watched.sum() / -np.expm1(-rate * true).sum()
        escapes = np.exp(-rate * own) + 0.02
        return escapes / np.average(escapes, weights=own)

    def parts(self, rng: np.random.Generator) -> list[np.ndarray]:
        """The watched, dealt out so that each part has some of the well connected. A lone one is kept."""
        people = np.flatnonzero(self._watched_ties)
        if len(people) < 2:
            return []
        people = people[np.lexsort((rng.random(len(people)), -self._watched_ties[people]))]
        count = min(PARTS, len(people))
        hands = rng.permuted(np.tile(np.arange(count), (-(-len(people) // count), 1)), axis=1).ravel()
        return [people[hands[: len(people)] == hand] for hand in range(count)]

    def forget(self, people: np.ndarray, rng: np.random.Generator) -> tuple[Network, np.ndarray, Recording]:
        """The network as it would be had these not been watched, the (m, 2) ties lost, and its recording."""
        network, recording = self.network, self.recording
        assert recording.chances is not None
        forgotten = np.isin(np.arange(network.size), people)
        chances = recording.chances * ~forgotten
        pairs = self._facts.stated
        lost = forgotten[pairs].any(axis=1) & ~(self._watched & ~forgotten)[pairs].any(axis=1)
        visible, pairs, _ = self._facts.hide(
            np.flatnonzero(lost & (rng.random(len(lost)) >= recording.by_chance))
        )
        visible = replace(
            visible, watched={kind: mask & ~forgotten for kind, mask in network.watched.items()}
        )
        ties = target_adjacency(visible, self.target)
        # Someone who is left with no tie would not be in the record at all.
        chances[(matrices.row_sizes(ties) == 0) & (matrices.row_sizes(self._facts.ties) > 0)] = 1
        left = replace(recording, chances=chances, forgotten=forgotten)
        return visible, pairs[(matrices.values_at(ties, pairs) == 0) & left.admits(pairs)], left

    def fold(self, people: np.ndarray, rng: np.random.Generator) -> Fold:
        visible, hidden, recording = self.forget(people, rng)
        share = self._watched_ties[people].sum() / self._watched_ties.sum()
        assert recording.forgotten is not None
        worth = np.where(recording.forgotten, self._likeness, 1)
        return ForgottenFold(Evidence.of(visible, self.target, rng, recording), hidden, float(share), worth)
