"""The papers' four feature sets for a pair of people."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from scipy.linalg import lu, qr, svd
from scipy.sparse import csr_array, hstack
from scipy.sparse.linalg import LinearOperator

from tiefinder.model.papers.imputation import Imputed

TCON = "Tcon"
# Asplund and Fedus call it D-pt.
TPT = "Tpt"
SVD_DOT = "SVD-dot"
SVD_PT = "SVD-pt"

SPARE_DIRECTIONS = 12
# The SVD of a small matrix is iterated until it is all but exact; that of a large one stops sooner.
STEP_ENTRIES, LEAST_STEPS, MOST_STEPS = 5_000_000, 4, 30


@dataclass(frozen=True)
class LowRank:
    """The prediction P[i, j] = row_means[i] + left[i] . right[j], with the strongest direction first."""

    row_means: np.ndarray
    left: np.ndarray
    right: np.ndarray

    def truncated(self, rank: int) -> "LowRank":
        return LowRank(self.row_means, self.left[:, :rank], self.right[:, :rank])

    def terms(self, pairs: np.ndarray) -> np.ndarray:
        """SVD-pt: the row mean, then one product a direction. They add up to SVD-dot."""
        first, second = pairs.T
        return np.column_stack([self.row_means[first], self.left[first] * self.right[second]])


def decompose(matrix: Imputed, rank: int, seed: int, *, centred: bool) -> LowRank:
    """U sqrt(S) and V sqrt(S) of the matrix, less its row means if `centred`."""
    row_means = matrix.row_means() if centred else np.zeros(len(matrix.fill))
    left, strengths, right = _truncated_svd(matrix.less(row_means), rank, np.random.default_rng(seed))
    return LowRank(row_means, left * np.sqrt(strengths), right * np.sqrt(strengths))


def _truncated_svd(matrix: LinearOperator, rank: int, rng: np.random.Generator) -> tuple[np.ndarray, ...]:
    """Randomised subspace iteration, like the default model's, but for a matrix that is not symmetric.

    SciPy's svds restarts from an unseeded vector on a few small cliques, and then varies from run to run.
    """
    size = matrix.shape[0]
    basis = rng.standard_normal((size, min(rank + SPARE_DIRECTIONS, size)))
    for _ in range(np.clip(STEP_ENTRIES // basis.size, LEAST_STEPS, MOST_STEPS)):
        # LU keeps the directions apart at a fraction of QR's cost. Only the last basis must be orthonormal.
        basis = lu(matrix.H @ (matrix @ basis), permute_l=True, overwrite_a=True, check_finite=False)[0]
    basis = qr(basis, mode="economic", overwrite_a=True)[0]
    left, strengths, turn = svd(matrix @ basis, full_matrices=False, overwrite_a=True)
    return left[:, :rank], strengths[:rank], basis @ turn[:rank].T


def pair_features(
    sets: Sequence[str], pairs: np.ndarray, low_rank: LowRank, attributes: csr_array
) -> csr_array:
    """One row a pair, with the columns of each set in turn."""
    first, second = pairs.T
    builders = {
        TCON: lambda: hstack([attributes[first], attributes[second]], format="csr"),
        TPT: lambda: attributes[first] * attributes[second],
        SVD_DOT: lambda: csr_array(low_rank.terms(pairs).sum(axis=1, keepdims=True)),
        SVD_PT: lambda: csr_array(low_rank.terms(pairs)),
    }
    parts = [builders[name]() for name in sets]
    return hstack(parts, format="csr") if len(parts) > 1 else parts[0]
