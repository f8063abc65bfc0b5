"""Choosing the untied pairs to learn from.

Nearly all untied pairs are strangers, and teach little. So most are drawn by short random walks, which
find the pairs that look like leads. The chance that a walk draws a pair is one of the pair's own measures,
so each pair's chance of being in the sample is known exactly, and the fit corrects for it.
"""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
from scipy.sparse import csr_array

from tiefinder.model.features.evidence import ATTRIBUTES, TIES, WIDER, Evidence, Measures
from tiefinder.model.features.neighbourhood import TieGraph
from tiefinder.model.sparse import matrices


@dataclass(frozen=True)
class _Way:
    share: float
    draw: Callable[[int], np.ndarray]
    # The chance that one draw gives each of the pairs measured.
    chance: Callable[[Measures], np.ndarray | float]


class Sampler:
    def __init__(self, evidence: Evidence, draws: int, rng: np.random.Generator) -> None:
        self._evidence, self._rng = evidence, rng
        ways = [self._at_random(), *self._by_degree(), *self._along(TIES, evidence.graph)]
        if evidence.wider is not None:
            ways += self._along(WIDER, evidence.wider)
        if ATTRIBUTES in evidence.holdings:
            ways.append(self._by_sharing(ATTRIBUTES, csr_array(evidence.holdings[ATTRIBUTES].rows.T), 1))
        ways += [self._among(source, ties) for source, ties in evidence.other_ties.items()]
        whole = sum(way.share for way in ways)
        self._ways = [(way, max(1, round(draws * way.share / whole))) for way in ways]

    def draw(self) -> np.ndarray:
        """Distinct pairs that are untied in the evidence."""
        pairs = matrices.distinct_pairs(np.concatenate([way.draw(count) for way, count in self._ways]))
        return pairs[self._evidence.untied(pairs)]

    def chances(self, measures: Measures) -> np.ndarray:
        """The chance that each of these pairs, if untied, is among those drawn."""
        expected = sum(count * np.asarray(way.chance(measures), float) for way, count in self._ways)
        return -np.expm1(-expected * np.ones(len(measures[TIES, "common"])))

    def _at_random(self) -> _Way:
        people, nodes = self._evidence.people, self._evidence.nodes
        first_other, chance = (people, 1 / (nodes - people)) if nodes > people else (0, 2 / people)

        def draw(count: int) -> np.ndarray:
            return self._rng.integers([0, first_other], [people, nodes], (count, 2))

        return _Way(1, draw, lambda _: chance / people)

    def _by_degree(self) -> list[_Way]:
        ends = self._evidence.graph.ties.indices
        way = _Way(
            0.5,
            lambda count: self._rng.choice(ends, (count, 2)),
            lambda found: found[TIES, "degree product"] * (2 / len(ends) ** 2),
        )
        return [way] if len(ends) else []

    def _along(self, source: str, graph: TieGraph) -> list[_Way]:
        """Two ties of one go-between; and a tie at each end of a middle tie."""
        ties = graph.ties
        read_whole = matrices.row_sizes(ties) <= graph.window
        rows = matrices.entry_rows(ties)
        middles = np.flatnonzero(read_whole[rows] & read_whole[ties.indices])

        def draw(count: int) -> np.ndarray:
            chosen = self._rng.choice(middles, count)
            return self._one_of(ties, np.column_stack([rows[chosen], ties.indices[chosen]]))

        three_steps = _Way(1.5, draw, lambda found: found[source, "three steps"] * (2 / len(middles)))
        two_steps_can_pair = ties.nnz and not (source == TIES and self._evidence.two_sided)
        ways = [self._by_sharing(source, ties, 4)] if two_steps_can_pair else []
        return [*ways, three_steps] if len(middles) else ways

    def _by_sharing(self, source: str, holders: csr_array, share: float) -> _Way:
        def draw(count: int) -> np.ndarray:
            chosen = np.sort(self._rng.integers(holders.nnz, size=count))
            things = np.searchsorted(holders.indptr, chosen, side="right") - 1
            return np.column_stack([holders.indices[chosen], self._one_of(holders, things)])

        return _Way(share, draw, lambda found: found[source, "allocation"] * (2 / holders.nnz))

    def _among(self, source: str, ties: csr_array) -> _Way:
        pairs = matrices.upper_pairs(ties)
        return _Way(
            1 / len(self._evidence.other_ties),
            lambda count: self._rng.choice(pairs, count),
            lambda found: (found[source, "strength"] > 0) / len(pairs),
        )

    def _one_of(self, lists: csr_array, rows: np.ndarray) -> np.ndarray:
        return lists.indices[self._rng.integers(lists.indptr[rows], lists.indptr[rows + 1])]
