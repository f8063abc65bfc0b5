"""Whether a column's values follow another column's, or the ties, too closely to be evidence of their own."""

import numpy as np
import pandas as pd
from scipy.sparse import csr_array

from tiefinder.model.sparse import matrices

LEAST_PEOPLE = 10
# A copy with a tenth of its values changed still reaches this.
LEAST_AGREEMENT = 0.7
# Of the misplaced people that chance would leave, a partition fitted to the ties leaves less than this share.
MOST_MISPLACED = 0.7
# And it falls short of chance, which is the mean of some deals, by this many standard deviations.
DEVIATIONS, DEALS = 2, 8


def follows(codes: np.ndarray, given: np.ndarray) -> bool:
    """Whether people who share a `given` value nearly always share a code too, beyond chance."""
    if len(codes) < LEAST_PEOPLE:
        return False
    fellows, alike = _others_with(given), _others_with(codes)
    both = _others_with(given.astype(np.int64) << 32 | codes.astype(np.int64) + 1)
    # Values that hardly anyone shares would seem to decide everything.
    if np.median(fellows) < 2:
        return False
    agreement, chance = np.mean(both[fellows > 0] / fellows[fellows > 0]), alike.mean() / (len(codes) - 1)
    return bool(chance < 1 and agreement - chance >= LEAST_AGREEMENT * (1 - chance))


def degree_correlation(people: np.ndarray, numbers: np.ndarray, ties: csr_array) -> float:
    """Spearman's, with the number of ties or with their total: most centralities are near one of these."""
    people, numbers = people[np.isfinite(numbers)], numbers[np.isfinite(numbers)]
    if len(people) < 2 * LEAST_PEOPLE:
        return 0
    rows = ties[people]
    table = pd.DataFrame({"own": numbers, "ties": matrices.row_sizes(rows), "total": rows.sum(axis=1)})
    return float(table.corr("spearman")["own"].iloc[1:].abs().fillna(0).max())


def is_fitted_partition(people: np.ndarray, codes: np.ndarray, ties: csr_array) -> bool:
    """Whether hardly anyone would fit another class better, although many ties cross between classes.

    Real teams and villages leave some people with more ties elsewhere. Community detection moves them.
    So the misplaced are counted, and counted again with as many crossing ties dealt out at random.
    """
    people = people[codes[people] >= 0]
    rows = ties[people]
    known = codes[rows.indices] >= 0
    starts, ends = matrices.entry_rows(rows)[known], codes[rows.indices][known]
    own = codes[people]
    crossing = ends != own[starts]
    if len(ends) < LEAST_PEOPLE or not crossing.any():
        return False
    shares = np.bincount(ends, minlength=codes.max() + 1) / len(ends)
    by_chance = 1 - shares[own[starts]].mean()
    if crossing.mean() > 0.8 * by_chance:
        return False
    rng = np.random.default_rng(0)
    deals = (
        np.where(rng.random(len(ends)) < crossing.mean() / by_chance, rng.permutation(ends), own[starts])
        for _ in range(DEALS)
    )
    expected = np.mean([_misplaced(starts, dealt, own, shares) for dealt in deals])
    found = _misplaced(starts, ends, own, shares)
    return bool(found < MOST_MISPLACED * expected and expected - found > DEVIATIONS * np.sqrt(expected))


def _misplaced(starts: np.ndarray, ends: np.ndarray, own: np.ndarray, shares: np.ndarray) -> int:
    """How many people would raise the modularity by changing class."""
    links = matrices.counts(starts, ends, (len(own), len(shares)))
    rows, degrees = matrices.entry_rows(links), np.bincount(starts, minlength=len(own))
    staying = np.bincount(starts, ends == own[starts], len(own)) - degrees * shares[own]
    moving = links.data - degrees[rows] * shares[links.indices]
    return len(np.unique(rows[moving > staying[rows] + 0.5]))


def _others_with(codes: np.ndarray) -> np.ndarray:
    _, which, times = np.unique(codes, return_inverse=True, return_counts=True)
    return np.asarray(times[which] - 1)
