"""How many ties the unwatched lack, of those that their watched contacts in common would predict."""

from typing import NamedTuple

import numpy as np
from scipy.sparse import csr_array

from tiefinder.model.features.walks import by_sharing
from tiefinder.model.sparse import matrices
from tiefinder.model.sparse.odds import expit
from tiefinder.model.sparse.overlap import Holdings
from tiefinder.model.training.logistic import Dense, Examples, fit_logistic

DRAWS = 40_000


class Shortfall(NamedTuple):
    missing: float
    # The share of the predicted ties that are recorded, counting the surest most.
    seen: float


def shortfall(ties: csr_array, watched: np.ndarray) -> Shortfall:
    """Learnt from the pairs with one watched end, whose answer is known. It does not depend on the seed."""
    contacts = matrices.only(ties, watched[ties.indices])
    if not contacts.nnz:
        return Shortfall(0, 1)
    pairs = by_sharing("", csr_array(contacts.T), 1).pairs(np.random.default_rng(0), DRAWS)
    pairs = pairs[(pairs[:, 0] != pairs[:, 1]) & ~watched[pairs].all(axis=1)]
    tied, known = matrices.values_at(ties, pairs) > 0, watched[pairs].any(axis=1)
    if not tied[known].any():
        return Shortfall(0, 0)
    allocation = Holdings.of(contacts).overlap(pairs).allocation
    stands_for = contacts.nnz / (2 * DRAWS * allocation)
    counts = np.sort(matrices.sizes_of(contacts, pairs) - tied[:, None] * watched[pairs[:, ::-1]], axis=1)
    design = np.array([np.ones(len(pairs)), np.log(allocation), *np.log(counts.T)])
    nothing = np.zeros(known.sum())
    examples = Examples({}, tied[known], nothing, stands_for[known], nothing > 0)
    penalty, start = np.diag([1e-4, 1, 1, 1]), np.zeros(len(design))
    slopes, _ = fit_logistic(Dense(design[:, known]), examples, penalty, start, 1, start)
    chances, tied, stands_for = expit(slopes @ design[:, ~known]), tied[~known], stands_for[~known]
    seen = (tied * chances) @ stands_for / max(chances**2 @ stands_for, 1e-9)
    return Shortfall(float((chances - tied) @ stands_for), float(seen))
