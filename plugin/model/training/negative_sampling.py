"""Choosing the untied pairs to learn from.

Nearly all untied pairs are strangers, and teach little. So most are drawn by short random walks, which
find the pairs that look like leads. The chance that a walk draws a pair is one of the pair's own measures,
so each pair's chance of being in the sample is known exactly, and the fit corrects for it.
"""

import numpy as np

from tiefinder.model.features.evidence import Evidence, Measures
from tiefinder.model.features.layers import pair_count
from tiefinder.model.features.walks import Draw
from tiefinder.model.sparse import matrices


class NegativeSampler:
    def __init__(self, evidence: Evidence, draws: int, rng: np.random.Generator) -> None:
        self._evidence, self._rng = evidence, rng
        ways = [_at_random(evidence), *(way for source in evidence.sources for way in source.draws())]
        whole = sum(way.share for way in ways)
        self._ways = [(way, max(1, round(draws * way.share / whole))) for way in ways]

    def draw(self) -> np.ndarray:
        """Distinct pairs of nodes, as (m, 2), that are untied in the evidence."""
        drawn = [way.pairs(self._rng, count) for way, count in self._ways]
        pairs = matrices.distinct_pairs(np.concatenate(drawn))
        return pairs[self._evidence.untied(pairs)]

    def chances(self, measures: Measures) -> np.ndarray:
        """The chance, shape (m,), that each of these pairs is among those drawn, if it is untied."""
        expected = sum(count * np.asarray(way.chance(measures), float) for way, count in self._ways)
        return -np.expm1(-expected * np.ones(pair_count(measures)))


def _at_random(evidence: Evidence) -> Draw:
    people, (first, end) = evidence.people, evidence.ends
    # A pair of people can be drawn either way round.
    chance = (1 if evidence.two_sided else 2) / (end - first) / people
    return Draw(1, lambda rng, count: rng.integers([0, first], [people, end], (count, 2)), lambda _: chance)
