"""The pairs worth measuring in full, gathered from several cheap sources."""

from collections.abc import Iterator

import numpy as np
from scipy.sparse import csr_array

from tiefinder.model.features.evidence import ATTRIBUTES, Evidence
from tiefinder.model.ranking.top_products import best_of_product
from tiefinder.model.sparse import matrices

# Below this many pairs, all are measured.
FEW_PAIRS = 60_000
SIMILAR_PEOPLE = 8
# Each source's share of the shortlist. They overlap, so together they may pass 1.
MAJOR, MINOR, SPARE = 0.7, 0.3, 0.1

# A share, and candidates as people by nodes, where higher is better.
Source = tuple[float, csr_array]


def shortlist(evidence: Evidence, size: int, top: int) -> np.ndarray:
    """About `size` distinct open pairs, the most promising first, with enough for a person's best `top`."""
    if evidence.possible_pairs <= max(FEW_PAIRS, size):
        return _open(evidence, _all_pairs(evidence))
    found, places = [], []
    for share, candidates in _Sources(evidence, size, top):
        pairs = _best_first(evidence, candidates, int(share * size))
        found.append(pairs)
        places.append((np.arange(len(pairs)) / share).astype(np.int64))
    return _first_of_each(np.concatenate(found)[matrices.stable_order(np.concatenate(places))])


class _Sources:
    def __init__(self, evidence: Evidence, size: int, top: int) -> None:
        self._evidence, self._size = evidence, size
        self._ties, people = evidence.graph.ties, evidence.people
        self._degrees = matrices.row_sizes(self._ties)
        # The nodes that a person's lead can end at.
        self._ends = (people, evidence.nodes) if evidence.two_sided else (0, people)
        each = max(2, min(2 * top, 2 * size // people))
        # People with more ties also lack more.
        quotas = each + self._degrees[:people] * (3 * size / max(self._ties.nnz, 1))
        self._quotas = np.minimum(quotas, 3 * max(top, each)).astype(np.int32)

    def __iter__(self) -> Iterator[Source]:
        evidence = self._evidence
        shared, similar = self._by_allocation(self._ties)
        if not evidence.two_sided:
            yield MAJOR, shared
        yield self._ties_of(similar)
        if evidence.wider is not None:
            shared, similar = self._by_allocation(evidence.wider.ties)
            yield from self._also_for_newcomers(MAJOR, shared)
            yield self._ties_of(similar)
        if ATTRIBUTES in evidence.holdings:
            yield from self._also_for_newcomers(MINOR, self._alike_in_attributes())
        for other in evidence.other_ties.values():
            yield MAJOR / len(evidence.other_ties), other
        yield SPARE, self._hubs()

    def _best(self, left: csr_array, right: csr_array) -> csr_array:
        return best_of_product(left, right, self._quotas, self._ties, self._ends)[0]

    def _by_allocation(self, graph: csr_array) -> tuple[csr_array, csr_array]:
        """Each person's best candidates by resource allocation, and the people most like them by it."""
        return best_of_product(_allocated(graph), graph, self._quotas, self._ties, self._ends, SIMILAR_PEOPLE)

    def _also_for_newcomers(self, share: float, candidates: csr_array) -> Iterator[Source]:
        """People with no ties have no other way in, so some places are theirs alone."""
        yield share, candidates
        yield SPARE, _only(candidates, self._degrees[matrices.entry_rows(candidates)] == 0)

    def _ties_of(self, similar: csr_array) -> Source:
        damping = np.sqrt(np.maximum(self._degrees, 1), dtype=np.float32)[similar.indices]
        candidates = self._best(matrices.with_values(similar, similar.data / damping), self._ties)
        return MAJOR if self._evidence.two_sided else MINOR, candidates

    def _alike_in_attributes(self) -> csr_array:
        profiles = self._evidence.holdings[ATTRIBUTES].rows
        of_ends = _only(profiles, matrices.entry_rows(profiles) >= self._ends[0])
        return self._best(profiles, matrices.compact(of_ends.T))

    def _hubs(self) -> csr_array:
        """In some networks the best connected are tied whether or not they share anything."""
        degrees, side = self._degrees.astype(np.float32), int(np.sqrt(2 * SPARE * self._size)) + 1
        people, ends = (
            low + np.argsort(-degrees[low:high], kind="stable")[:side]
            for low, high in ((0, self._evidence.people), self._ends)
        )
        a, b = np.repeat(people, len(ends)), np.tile(ends, len(people))
        return matrices.compact(csr_array((degrees[a] * degrees[b], (a, b)), shape=self._ties.shape))


def _allocated(ties: csr_array) -> csr_array:
    return matrices.with_values(ties, 1 / matrices.row_sizes(ties).astype(np.float32)[ties.indices])


def _only(matrix: csr_array, kept: np.ndarray) -> csr_array:
    return matrices.compact(matrices.with_values(matrix, matrix.data * kept))


def _all_pairs(evidence: Evidence) -> np.ndarray:
    if evidence.two_sided:
        return np.mgrid[: evidence.people, evidence.people : evidence.nodes].reshape(2, -1).T
    return np.column_stack(np.triu_indices(evidence.people, 1))


def _open(evidence: Evidence, pairs: np.ndarray) -> np.ndarray:
    pairs = pairs[evidence.untied(pairs)]
    return pairs[matrices.values_at(evidence.rejected, pairs) == 0]


def _first_of_each(pairs: np.ndarray) -> np.ndarray:
    keys = matrices.pair_keys(pairs)
    order = np.argsort(keys)
    firsts = np.minimum.reduceat(order, np.flatnonzero(np.diff(keys[order], prepend=-1)))
    return matrices.keyed_pairs(keys[np.sort(firsts)])


def _best_first(evidence: Evidence, candidates: csr_array, count: int) -> np.ndarray:
    rows = matrices.entry_rows(candidates)
    # A person's own best candidates are promising even where their scores are modest.
    highest = np.zeros(candidates.shape[0], np.float32)
    np.maximum.at(highest, rows, candidates.data)
    scores = candidates.data * (candidates.data / highest[rows])
    # Positive floats sort as their bits do. Twice the count, as both of its people may list a pair.
    best = matrices.stable_order(np.int32(2**31 - 1) - scores.view(np.int32))[: 2 * count]
    return _open(evidence, _first_of_each(np.column_stack([rows[best], candidates.indices[best]])))[:count]
