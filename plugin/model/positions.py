"""Where people stand in the network as a whole: its truncated SVD, and its connected parts."""

from dataclasses import dataclass

import numpy as np
from scipy.sparse import csr_array
from scipy.sparse.csgraph import connected_components

from tiefinder.model import matrices
from tiefinder.model.threads import in_threads, kernel, spans

MOST_RANK, LEAST_RANK = 64, 16
# The rank falls from the most to the least as people times rank passes this.
FACTOR_ENTRIES = 8_000_000
POWER_STEPS = 3


@dataclass(frozen=True)
class Positions:
    # People by rank, and a signed weight for each column, largest first.
    factors: np.ndarray
    weights: np.ndarray
    parts: np.ndarray
    part_sizes: np.ndarray

    @classmethod
    def of(cls, ties: csr_array, rng: np.random.Generator) -> "Positions":
        _, parts = connected_components(ties, connection="strong")
        return cls(*_factorise(ties, rng), parts, np.bincount(parts))

    def measure(self, pairs: np.ndarray) -> dict[str, np.ndarray]:
        rank = len(self.weights)
        cuts = np.array([rank // 16, rank // 4, rank // 2, rank])
        products = _products(self.factors, self.weights, cuts, pairs)
        found = {f"svd {step}": product for step, product in enumerate(products[:-1])}
        found["svd angle"] = products[-1]
        parts = self.parts[pairs]
        apart = parts[:, 0] != parts[:, 1]
        sizes = self.part_sizes[parts]
        found["apart"] = apart.astype(np.float32)
        found["smaller part"] = np.minimum(sizes[:, 0], sizes[:, 1]) * found["apart"]
        found["part"] = (len(self.parts) / np.maximum(sizes[:, 0], sizes[:, 1])).astype(np.float32)
        return found


def _factorise(ties: csr_array, rng: np.random.Generator) -> tuple[np.ndarray, np.ndarray]:
    """Randomised SVD of S A S with S = degree^(-1/4), which keeps hubs from taking every factor.

    The matrix is symmetric, so its SVD is its eigendecomposition with the signs kept in the weights.
    Rows are scaled back, so that (factors * weights) @ factors.T approximates A.
    """
    size = ties.shape[0]
    rank = min(max(LEAST_RANK, min(MOST_RANK, FACTOR_ENTRIES // size)), max(2, size // 6))
    scale = np.maximum(matrices.row_sizes(ties), 1).astype(np.float32) ** np.float32(-0.25)
    scaled = matrices.with_values(ties, scale[matrices.entry_rows(ties)] * scale[ties.indices])
    basis = rng.random((size, rank), np.float32) - np.float32(0.5)
    for _ in range(POWER_STEPS):
        basis = _orthonormal(_multiply(scaled, _multiply(scaled, basis)))
    weights, turn = np.linalg.eigh((basis.T @ _multiply(scaled, basis)).astype(float))
    order = np.argsort(-np.abs(weights), kind="stable")
    return basis @ turn[:, order].astype(np.float32) / scale[:, None], weights[order].astype(np.float32)


def _orthonormal(columns: np.ndarray) -> np.ndarray:
    """Through the small Gram matrix, far faster than QR. Directions lost in rounding become zero."""
    lengths, turn = np.linalg.eigh((columns.T @ columns).astype(float))
    kept = lengths > max(lengths[-1] * 1e-6, 1e-30)
    return columns @ (turn * kept / np.sqrt(np.where(kept, lengths, 1))).astype(np.float32)


def _multiply(matrix: csr_array, dense: np.ndarray) -> np.ndarray:
    result = np.zeros_like(dense)

    def multiply(rows: slice) -> None:
        starts = matrix.indptr[rows.start : rows.stop + 1]
        _add_product(starts, matrix.indices, matrix.data, dense, result[rows])

    in_threads(multiply, spans(len(dense), 2000, 16))
    return result


def _products(rows: np.ndarray, weights: np.ndarray, cuts: np.ndarray, pairs: np.ndarray) -> np.ndarray:
    """For each pair, the weighted product of its rows up to each cut, and last their cosine."""
    found = np.empty((len(cuts) + 1, len(pairs)), np.float32)
    work = spans(len(pairs), 20_000)
    in_threads(lambda span: _fill_products(rows, weights, cuts, pairs, span.start, span.stop, found), work)
    return found


@kernel
def _add_product(
    starts: np.ndarray, columns: np.ndarray, values: np.ndarray, dense: np.ndarray, result: np.ndarray
) -> None:
    for row in range(len(result)):
        for k in range(starts[row], starts[row + 1]):
            column, value = np.uint32(columns[k]), values[k]
            for j in range(dense.shape[1]):
                result[row, j] += value * dense[column, j]


@kernel
def _fill_products(
    rows: np.ndarray, weights: np.ndarray, cuts: np.ndarray, pairs: np.ndarray, start: int, stop: int,
    found: np.ndarray,
) -> None:  # fmt: skip
    for i in range(start, stop):
        a, b = rows[pairs[i, 0]], rows[pairs[i, 1]]
        product = a_length = b_length = 0.0
        done = 0
        for step in range(len(cuts)):
            for j in range(np.uint32(done), np.uint32(cuts[step])):
                product += weights[j] * (a[j] * b[j])
                a_length += abs(weights[j]) * (a[j] * a[j])
                b_length += abs(weights[j]) * (b[j] * b[j])
            found[step, i], done = product, cuts[step]
        found[len(cuts), i] = product / (np.sqrt(a_length * b_length) + 1e-20)
