"""Sparse matrices from columns of positions."""

import numpy as np
from scipy.sparse import csr_array


def summed(rows: np.ndarray, columns: np.ndarray, values: np.ndarray, shape: tuple[int, int]) -> csr_array:
    positions = (rows.astype(np.int32), columns.astype(np.int32))
    # Summed in double and then rounded, so that the order of the terms does not show.
    return csr_array((values.astype(np.float64), positions), shape=shape).astype(np.float32)


def incidence(rows: np.ndarray, columns: np.ndarray, shape: tuple[int, int]) -> csr_array:
    return summed(rows, columns, np.ones(len(rows)), shape).sign()


def symmetric(first: np.ndarray, second: np.ndarray, values: np.ndarray, size: int) -> csr_array:
    """Each pair's sum, in whichever order it is given, on both sides of an empty diagonal."""
    low, high = np.minimum(first, second), np.maximum(first, second)
    upper = summed(low[low < high], high[low < high], values[low < high], (size, size))
    return csr_array(upper + upper.T)


def latest(first: np.ndarray, second: np.ndarray, times: np.ndarray, size: int) -> csr_array:
    """Each pair's last time, counted from just before the earliest of all so that none is zero."""
    pairs = np.minimum(first, second).astype(np.int64) * size + np.maximum(first, second)
    order = np.lexsort((times, pairs))
    last = order[np.append(pairs[order][1:] != pairs[order][:-1], True)]
    return symmetric(first[last], second[last], times[last] - times.min() + 1, size)
