"""Short random walks. The chance that one draws a pair is among the pair's own measures."""

from collections.abc import Callable, Iterator
from typing import NamedTuple

import numpy as np
from scipy.sparse import csr_array

from tiefinder.model.features.layers import Measures
from tiefinder.model.features.neighbourhood import TieGraph
from tiefinder.model.sparse import matrices


class Draw(NamedTuple):
    # Its weight among the ways to draw.
    share: float
    # So many pairs of nodes, as (count, 2).
    pairs: Callable[[np.random.Generator, int], np.ndarray]
    # The chance that one draw gives each of the pairs measured.
    chance: Callable[[Measures], np.ndarray | float]


def along(key: str, graph: TieGraph, two_steps: bool = True) -> Iterator[Draw]:
    """Two ties of one go-between; and a tie at each end of a middle tie."""
    ties = graph.ties
    read_whole = matrices.row_sizes(ties) <= graph.window
    rows = matrices.entry_rows(ties)
    middles = np.flatnonzero(read_whole[rows] & read_whole[ties.indices])

    def draw(rng: np.random.Generator, count: int) -> np.ndarray:
        chosen = rng.choice(middles, count)
        return _one_of(ties, np.column_stack([rows[chosen], ties.indices[chosen]]), rng)

    if two_steps and ties.nnz:
        yield by_sharing(key, ties, 4)
    if len(middles):
        yield Draw(1.5, draw, lambda found: found[key, "three steps"] * (2 / len(middles)))


def by_sharing(key: str, holders: csr_array, share: float) -> Draw:
    """Two holders of one thing, from a matrix of things by nodes."""

    def draw(rng: np.random.Generator, count: int) -> np.ndarray:
        chosen = np.sort(rng.integers(holders.nnz, size=count))
        things = np.searchsorted(holders.indptr, chosen, side="right") - 1
        return np.column_stack([holders.indices[chosen], _one_of(holders, things, rng)])

    return Draw(share, draw, lambda found: found[key, "allocation"] * (2 / holders.nnz))


def _one_of(lists: csr_array, rows: np.ndarray, rng: np.random.Generator) -> np.ndarray:
    return lists.indices[rng.integers(lists.indptr[rows], lists.indptr[rows + 1])]
