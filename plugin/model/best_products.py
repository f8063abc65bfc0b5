"""The largest entries in each row of a sparse product, without ever holding the product."""

from typing import NamedTuple

import numpy as np
from scipy.sparse import csr_array

from tiefinder.model import matrices
from tiefinder.model.neighbourhood import widest_window
from tiefinder.model.sweep import window_of
from tiefinder.model.threads import in_threads, kernel, spans


class _Heaps(NamedTuple):
    """A min-heap for each row, holding its best entries within a range of columns."""

    starts: np.ndarray
    columns: np.ndarray
    scores: np.ndarray
    wanted: tuple[int, int]

    @classmethod
    def of(cls, quotas: np.ndarray, wanted: tuple[int, int]) -> "_Heaps":
        starts = np.concatenate([[0], np.cumsum(quotas, dtype=np.int64)])
        return cls(starts, np.zeros(starts[-1], np.int32), np.zeros(starts[-1], np.float32), wanted)

    def matrix(self, width: int) -> csr_array:
        best = csr_array((self.scores, self.columns, self.starts), shape=(len(self.starts) - 1, width))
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

    Also, from the same pass, each row's `nearest` largest among the other rows, barred or not. The columns
    of a row come in no order.
    """
    window = widest_window(matrices.column_sizes(left), matrices.row_sizes(right))
    best, near = _Heaps.of(quotas, wanted), _Heaps.of(np.full(len(quotas), nearest), (0, len(quotas)))
    width = max(right.shape[1], barred.shape[1])

    def fill(rows: slice) -> None:
        _fill_best(
            (left.indptr, left.indices, left.data), (right.indptr, right.indices, right.data),
            (barred.indptr, barred.indices), window, rows.start, rows.stop,
            np.zeros(width, np.float32), np.empty(width + 1, np.int32), tuple(best), tuple(near),
        )  # fmt: skip

    in_threads(fill, spans(len(quotas), 500, 32))
    return best.matrix(barred.shape[1]), near.matrix(barred.shape[1])


@kernel
def _fill_best(
    left: tuple, right: tuple, barred: tuple, window: int, first_row: int, end_row: int,
    sums: np.ndarray, met: np.ndarray, best: tuple, near: tuple,
) -> None:  # fmt: skip
    left_starts, left_columns, left_values = left
    right_starts, right_columns, right_values = right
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
        _keep_best(near, row, met, count, sums)
        for k in range(barred[0][row], barred[0][row + 1]):
            sums[barred[1][k]] = 0
        _keep_best(best, row, met, count, sums)
        for k in range(count):
            sums[np.uint32(met[k])] = 0


@kernel
def _keep_best(heaps: tuple, row: int, met: np.ndarray, count: int, sums: np.ndarray) -> None:
    starts, columns, scores, (low, high) = heaps
    start, quota = starts[row], starts[row + 1] - starts[row]
    least = np.float32(0)
    for k in range(count if quota else 0):
        score = sums[np.uint32(met[k])]
        if score > least and low <= met[k] < high:
            _replace_least(scores, columns, start, quota, score, met[k])
            least = scores[start]


@kernel
def _replace_least(
    scores: np.ndarray, columns: np.ndarray, start: int, size: int, score: float, column: int
) -> None:
    """Sift down in the min-heap that fills scores[start : start + size]."""
    place = 0
    while 2 * place + 1 < size:
        child = 2 * place + 1
        child += child + 1 < size and scores[start + child + 1] < scores[start + child]
        if scores[start + child] >= score:
            break
        scores[start + place], columns[start + place] = scores[start + child], columns[start + child]
        place = child
    scores[start + place], columns[start + place] = score, column
