"""The connected parts of a graph. scipy.sparse.csgraph would bring all of SciPy's linear algebra with it."""

import numpy as np
from scipy.sparse import csr_array

from tiefinder.model.sparse.threads import kernel


def connected_parts(ties: csr_array) -> np.ndarray:
    """For each node of a symmetric matrix, the number of its part, in the order of their first nodes."""
    parts, queue = np.full((2, ties.shape[0]), -1, np.int32)
    _spread(ties.indptr, ties.indices, parts, queue)
    return parts


@kernel
def _spread(starts: np.ndarray, ends: np.ndarray, parts: np.ndarray, queue: np.ndarray) -> None:
    count = done = found = 0
    for first in range(len(parts)):
        if parts[first] >= 0:
            continue
        parts[first], queue[found], found = count, first, found + 1
        while done < found:
            for k in range(starts[queue[done]], starts[queue[done] + 1]):
                if parts[ends[k]] < 0:
                    parts[ends[k]], queue[found], found = count, ends[k], found + 1
            done += 1
        count += 1
