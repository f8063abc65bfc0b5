"""The papers' matrices: adjacency with unknown entries filled by column averages, never made dense."""

from dataclasses import dataclass

import numpy as np
from scipy.sparse import csr_array, diags_array
from scipy.sparse.linalg import LinearOperator, aslinearoperator


@dataclass(frozen=True)
class Imputed:
    """The matrix whose entry (i, j) is sparse[i, j] + fill[j]."""

    sparse: csr_array
    fill: np.ndarray

    def row_means(self) -> np.ndarray:
        return self.sparse.mean(axis=1) + self.fill.mean()

    def less(self, rows: np.ndarray) -> LinearOperator:
        """The matrix with rows[i] taken from each entry of row i: sparse + 1 fill^T - rows 1^T."""
        ones = np.ones(len(rows))
        left, right = np.column_stack([ones, rows]), np.vstack([self.fill, -ones])
        return aslinearoperator(self.sparse) + aslinearoperator(left) @ aslinearoperator(right)


def both_ways(size: int, pairs: np.ndarray, values: np.ndarray) -> csr_array:
    """A symmetric matrix of the pairs' values. Those of a repeated pair add up."""
    one_way = csr_array((values.astype(float), (pairs[:, 0], pairs[:, 1])), shape=(size, size))
    return one_way + one_way.T


def impute_unlisted(size: int, pairs: np.ndarray, labels: np.ndarray) -> Imputed:
    """Doi's matrix: a listed pair is +1 or -1 (their mean if listed twice), and all others are unknown."""
    listings = both_ways(size, pairs, np.ones(len(pairs)))
    signs = both_ways(size, pairs, np.where(labels, 1, -1)) * listings.power(-1.0)
    known = listings.sign()
    counts = known.sum(axis=0)
    averages = signs.sum(axis=0) / np.maximum(counts, 1)
    averages[counts == 0] = averages[counts > 0].mean()
    return Imputed(csr_array(signs - known @ diags_array(averages)), averages)


def impute_hidden(matrix: csr_array, unknown: csr_array) -> Imputed:
    """Asplund and Fedus's matrix: all is known but where `unknown` is 1, which `matrix` leaves 0."""
    size = matrix.shape[0]
    averages = matrix.sum(axis=0) / (size - unknown.sum(axis=0))
    return Imputed(csr_array(matrix + unknown @ diags_array(averages)), np.zeros(size))
