"""The largest entries in each row of a sparse product, without ever holding the product."""

from typing import NamedTuple

import numpy as np
from scipy.sparse import csr_array

from tiefinder.model.features.neighbourhood import widest_window
from tiefinder.model.features.neighbourhood_kernel import window_of
from tiefinder.model.sparse import matrices
from tiefinder.model.sparse.threads import in_threads, kernel, spans


class _Kept(NamedTuple):
    """Places for each row's best entries within a range of columns. `scores` holds the bits of floats."""

    starts: np.ndarray
    columns: np.ndarray
    scores: np.ndarray
    wanted: tuple[int, int]

    @classmethod
    def of(cls, quotas: np.ndarray, wanted: tuple[int, int]) -> "_Kept":
        starts = np.concatenate([[0], np.cumsum(quotas, dtype=np.int64)])
        return cls(starts, np.zeros(starts[-1], np.int32), np.zeros(starts[-1], np.int32), wanted)

    def matrix(self, width: int) -> csr_array:
        best = csr_array(
            (self.scores.view(np.float32), self.columns, self.starts), shape=(len(self.starts) - 1, width)
        )
        best.eliminate_zeros()
        return matrices.in_layout(best)


def best_of_product(
    left: csr_array,
    right: csr_array,
    quotas: np.ndarray,
    barred: csr_array,
    wanted: tuple[int, int],
    nearest: int = 0,
) -> tuple[csr_array, csr_array]:
    """The largest entries of each row of left @ right within the wanted columns, less the barred ones.

    Both results have a row for each of `quotas`, and the width of `barred`. The second, from the same pass,
    is each row's `nearest` largest among the other rows, barred or not. A row's columns come in no order.
    """
    window = widest_window(matrices.column_sizes(left), matrices.row_sizes(right))
    best, near = _Kept.of(quotas, wanted), _Kept.of(np.full(len(quotas), nearest), (0, len(quotas)))
    width = max(right.shape[1], barred.shape[1])

    def fill(rows: slice) -> None:
        _fill_best(
            (left.indptr, left.indices, left.data), (right.indptr, right.indices, right.data),
            (barred.indptr, barred.indices), window, rows.start, rows.stop,
            np.zeros(width, np.float32), np.empty(width + 1, np.int32), np.empty((2, width + 1), np.int32),
            tuple(best), tuple(near),
        )  # fmt: skip

    in_threads(fill, spans(len(quotas), 500, 32))
    return best.matrix(barred.shape[1]), near.matrix(barred.shape[1])


@kernel
def _fill_best(
    left: tuple, right: tuple, barred: tuple, window: int, first_row: int, end_row: int,
    sums: np.ndarray, met: np.ndarray, scratch: np.ndarray, best: tuple, near: tuple,
) -> None:  # fmt: skip
    left_starts, left_columns, left_values = left
    right_starts, right_columns, right_values = right
    bits = sums.view(np.int32)
    for row in range(first_row, end_row):
        count = 0
        for k in range(left_starts[row], left_starts[row + 1]):
            between, value = left_columns[k], left_values[k]
            first, last = window_of(right_starts[between], right_starts[between + 1], window, row)
            for j in range(np.uint32(first), np.uint32(last)):
                column = np.uint32(right_columns[j])
                met[np.uint32(count)] = column
                count += sums[column] == 0
                sums[column] += value * right_values[j] + np.float32(1e-30)
        sums[row] = 0
        _keep_best(near, row, met[:count], bits, scratch)
        for k in range(barred[0][row], barred[0][row + 1]):
            sums[barred[1][k]] = 0
        _keep_best(best, row, met[:count], bits, scratch)
        for k in range(count):
            sums[np.uint32(met[k])] = 0


@kernel
def _keep_best(kept: tuple, row: int, met: np.ndarray, bits: np.ndarray, scratch: np.ndarray) -> None:
    """Positive floats sort as their bits do. Nothing here branches on a score, which a heap would."""
    starts, columns, scores, (low, high) = kept
    place, quota = starts[row], starts[row + 1] - starts[row]
    if quota == 0:
        return
    found, ranks, count = scratch[0], scratch[1], np.uint32(0)
    for column in met:
        rank = bits[np.uint32(column)]
        found[count], ranks[count] = column, rank
        count += np.uint32((rank > 0) & (low <= column) & (column < high))
    bar, above = _bar(ranks[:count], quota)
    spare, taken = quota - above, np.uint32(0)
    for k in range(count):
        tied = (ranks[k] == bar) & (spare > 0)
        found[taken], spare = found[k], spare - tied
        taken += np.uint32((ranks[k] > bar) | tied)
    for k in range(taken):
        columns[place + k], scores[place + k] = found[k], bits[found[k]]


@kernel
def _bar(ranks: np.ndarray, quota: int) -> tuple[int, int]:
    """By bisection, the rank in place `quota`, and how many are above it."""
    if len(ranks) <= quota:
        return 0, len(ranks)
    low, high, above_high = 0, 2**31 - 1, 0
    while low < high:
        middle, above = np.int32((low + high) >> 1), np.int32(0)
        next_up, next_down = np.int32(high), np.int32(low)
        for k in range(len(ranks)):
            rank = ranks[k]
            above = np.int32(above + (rank > middle))
            next_up = min(next_up, rank if rank > middle else np.int32(high))
            next_down = max(next_down, rank if rank <= middle else np.int32(low))
        if above >= quota:
            low = int(next_up)
        else:
            high, above_high = int(next_down), int(above)
    return high, above_high
