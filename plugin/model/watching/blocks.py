"""Who was watched, by Gibbs sampling in a degree-corrected block model with two blocks.

Two people are tied in proportion to how sociable each is. The tie is recorded if either is watched, and
otherwise only by chance. So the watched come near to a vertex cover (Benson and Kleinberg 2018), but one
stray tie does not upset the estimate. The random numbers are fixed: no seed changes the conclusion.
"""

from typing import NamedTuple

import numpy as np
from scipy.sparse import csr_array

from tiefinder.model.sparse import matrices
from tiefinder.model.sparse.odds import expit
from tiefinder.model.sparse.threads import kernel

SWEEPS, BURN_IN = 48, 16
# The share of ties among the unwatched that are seen by chance. It is held at first, while the blocks form.
FIRST_GUESS, HELD_SWEEPS = 0.1, 6
NEXT_TO_NONE = 1e-3
# Most whole networks are told early, by a share that rises past this.
HOPELESS = 0.35


class Blocks(NamedTuple):
    # For each person, the chance of being watched.
    chances: np.ndarray
    # Ties among the unwatched: those recorded, and how many there would be if everyone mixed freely.
    seen: float
    expected: float
    # The nats that it takes to say who is watched. A gap of fewer ties can be found in any network.
    cost: float


def independent_set(ties: csr_array, stated: np.ndarray) -> np.ndarray:
    """A mask of people with no tie among them and none `stated`, taken greedily from the fewest ties up."""
    order, chosen = matrices.stable_order(matrices.row_sizes(ties)), np.zeros(len(stated), bool)
    field = np.where(stated, -1.0, 0.5)
    _sweep(ties.indptr, ties.indices, order, field, -1.0, chosen, np.zeros(len(stated), np.int32))
    return chosen


def sample_blocks(ties: csr_array, stated: np.ndarray, start: np.ndarray, held: bool) -> Blocks | None:
    """From the independent set `start`, with `stated` people kept as watched.

    If `held`, the share seen by chance can only fall. None where that share is plainly too high.
    """
    rng, degrees = np.random.default_rng(0), matrices.row_sizes(ties)
    unwatched, strays = start.copy(), (ties @ start).astype(np.int32)
    order, by_chance, tied = np.arange(len(start)), FIRST_GUESS, degrees > 0
    chances, figures = np.zeros(len(start)), np.zeros(3)
    for sweep in range(SWEEPS):
        seen = strays @ unwatched / 2
        covered = strays.sum() - 2 * seen
        # A watched person's ties to the unwatched, for each to the watched.
        ratio = (covered + 1) / (ties.nnz - 2 * (seen + covered) + 2)
        expected = covered * ratio / 2 + 1
        if sweep >= HELD_SWEEPS:
            by_chance = min(max((seen + 0.5) / expected, NEXT_TO_NONE), FIRST_GUESS if held else 1)
            if by_chance > HOPELESS:
                return None
        # An unwatched person has this many ties for each that was recorded.
        scale = (1 + ratio) / (1 + by_chance * ratio)
        # The well connected draw more attention.
        sociable = np.where(unwatched, scale, 1) * degrees
        prior = np.clip(np.count_nonzero(~unwatched) * sociable / sociable.sum(), NEXT_TO_NONE, 0.7)
        field = np.where(stated, -np.inf, degrees * np.log(scale) + np.log(1 / prior - 1))
        noisy = field + rng.logistic(size=len(field))
        _sweep(ties.indptr, ties.indices, order, noisy, np.log(by_chance), unwatched, strays)
        if sweep >= BURN_IN:
            chances += expit(-field - strays * np.log(by_chance)) * (tied | stated)
            figures += seen, expected, -np.log(np.where(unwatched, 1 - prior, prior)) @ (tied & ~stated)
    return Blocks(chances / (SWEEPS - BURN_IN), *(figures / (SWEEPS - BURN_IN)).tolist())


@kernel
def _sweep(
    starts: np.ndarray, ends: np.ndarray, order: np.ndarray, field: np.ndarray, per_stray: float,
    unwatched: np.ndarray, strays: np.ndarray,
) -> None:  # fmt: skip
    """Decide each person in turn. `strays` keeps count of everybody's ties to the unwatched."""
    for person in order:
        now = field[person] + strays[person] * per_stray > 0
        if now != unwatched[person]:
            unwatched[person] = now
            for k in range(starts[person], starts[person + 1]):
                strays[ends[k]] += 1 if now else -1
