"""Sparse matrices and lists of pairs, in the one layout that the kernels are compiled for."""

from collections.abc import Iterable

import numpy as np
from scipy.sparse import csr_array, sparray

from tiefinder.model.sparse.threads import kernel


def compact(matrix: sparray) -> csr_array:
    """Sorted 32-bit rows without repeats or stored zeros. The input is never changed."""
    rows = matrix if isinstance(matrix, csr_array) else csr_array(matrix)
    if not (rows.has_canonical_format and rows.data.all()):
        rows = rows.copy()
        rows.sum_duplicates()
        rows.eliminate_zeros()
    return in_layout(rows)


def in_layout(rows: csr_array) -> csr_array:
    """The same object where it has the layout, as on a small network making one costs more than using it."""
    parts = (rows.data, np.float32), (rows.indices, np.int32), (rows.indptr, np.int32)
    if all(part.dtype == kind and part.flags.carray for part, kind in parts):
        return rows
    return csr_array(tuple(np.require(part, kind, ["C", "W"]) for part, kind in parts), shape=rows.shape)


def with_values(matrix: csr_array, values: np.ndarray) -> csr_array:
    return csr_array((values.astype(np.float32, copy=False), matrix.indices, matrix.indptr), matrix.shape)


def only(matrix: csr_array, kept: np.ndarray) -> csr_array:
    """The entries where `kept`, of shape (nnz,), is true."""
    return compact(with_values(matrix, matrix.data * kept))


def pattern(matrix: sparray) -> csr_array:
    rows = compact(matrix)
    return rows if (rows.data == 1).all() else with_values(rows, np.ones_like(rows.data))


def total(matrices: Iterable[sparray], size: int) -> csr_array:
    """The sum of square matrices, each padded to `size`."""
    parts = [padded(compact(matrix), size, size) for matrix in matrices]
    return compact(sum(parts[1:], parts[0]) if parts else csr_array((size, size)))


def padded(matrix: csr_array, rows: int, columns: int) -> csr_array:
    if matrix.shape == (rows, columns):
        return matrix
    starts = np.pad(matrix.indptr, (0, rows - matrix.shape[0]), mode="edge")
    return csr_array((matrix.data, matrix.indices, starts), shape=(rows, columns))


def row_sizes(matrix: csr_array) -> np.ndarray:
    return np.diff(matrix.indptr)


def sizes_of(matrix: csr_array, rows: np.ndarray) -> np.ndarray:
    return matrix.indptr[rows + 1] - matrix.indptr[rows]


def column_sizes(matrix: csr_array) -> np.ndarray:
    return np.bincount(matrix.indices, minlength=matrix.shape[1])


def entry_rows(matrix: csr_array) -> np.ndarray:
    return np.repeat(np.arange(matrix.shape[0], dtype=np.int32), row_sizes(matrix))


def row_of(matrix: csr_array, row: int) -> np.ndarray:
    return matrix.indices[matrix.indptr[row] : matrix.indptr[row + 1]]


def entries(matrix: csr_array) -> np.ndarray:
    """Each entry's row and column, as (nnz, 2)."""
    return np.column_stack([entry_rows(matrix), matrix.indices])


def upper_pairs(matrix: csr_array) -> np.ndarray:
    """The entries above the diagonal, as (m, 2)."""
    rows = entry_rows(matrix)
    upper = rows < matrix.indices
    return np.column_stack([rows[upper], matrix.indices[upper]])


def counts(rows: np.ndarray, columns: np.ndarray, shape: tuple[int, int]) -> csr_array:
    """How often each cell is listed in `rows` and `columns`, both of shape (m,)."""
    return csr_array((np.ones(len(rows), np.float32), (rows, columns)), shape=shape)


def from_pairs(pairs: np.ndarray, shape: tuple[int, int]) -> csr_array:
    """1 in the cells that (m, 2) pairs list."""
    ends = pairs.astype(np.int32, copy=False)
    return pattern(counts(ends[:, 0], ends[:, 1], shape))


def symmetric(pairs: np.ndarray, size: int) -> csr_array:
    """The (size, size) adjacency of (m, 2) pairs."""
    return from_pairs(np.concatenate([pairs, pairs[:, ::-1]]), (size, size))


def without(matrix: csr_array, mask: csr_array) -> csr_array:
    """`matrix` less the entries where `mask` is 1."""
    return csr_array(matrix - matrix.multiply(mask))


def pair_keys(pairs: np.ndarray) -> np.ndarray:
    """One number for each of (m, 2) unordered pairs."""
    a, b = pairs[:, 0], pairs[:, 1]
    return np.minimum(a, b).astype(np.int64) << 32 | np.maximum(a, b)


def among(pairs: np.ndarray, others: np.ndarray) -> np.ndarray:
    """Which of (m, 2) pairs are in `others`, either way round."""
    return np.isin(pair_keys(pairs), pair_keys(others))


def keyed_pairs(keys: np.ndarray) -> np.ndarray:
    return np.column_stack([keys >> 32, keys & 0xFFFFFFFF])


def distinct_pairs(pairs: np.ndarray) -> np.ndarray:
    """From (m, 2) pairs in either order, each once as (lower, higher), sorted."""
    keys = np.sort(pair_keys(pairs))
    return keyed_pairs(keys[np.diff(keys, prepend=-1) != 0])


def stable_order(numbers: np.ndarray) -> np.ndarray:
    """A stable argsort of numbers from 0 to 2**31, several times as fast as NumPy's."""
    return np.sort(numbers.astype(np.int64) << 32 | np.arange(len(numbers))) & 0xFFFFFFFF


def values_at(matrix: csr_array, pairs: np.ndarray) -> np.ndarray:
    """The (m,) entries of a compact matrix at (m, 2) pairs. SciPy's look-up may read a hub's whole row."""
    found = np.zeros(len(pairs), np.float32)
    _look_up(matrix.indptr, matrix.indices, matrix.data, np.require(pairs, np.int64, ["C", "W"]), found)
    return found


@kernel
def _look_up(
    starts: np.ndarray, columns: np.ndarray, values: np.ndarray, pairs: np.ndarray, found: np.ndarray
) -> None:
    for i in range(len(pairs)):
        low, end = starts[pairs[i, 0]], starts[pairs[i, 0] + 1]
        high = end
        while low < high:
            middle = (low + high) >> 1
            if columns[middle] < pairs[i, 1]:
                low = middle + 1
            else:
                high = middle
        if low < end and columns[low] == pairs[i, 1]:
            found[i] = values[low]
