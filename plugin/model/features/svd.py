"""Where people stand in the network as a whole: its truncated SVD, and its connected parts."""

from dataclasses import dataclass

import numpy as np
from scipy.sparse import csr_array, eye_array

from tiefinder.model.sparse import matrices
from tiefinder.model.sparse.parts import connected_parts
from tiefinder.model.sparse.threads import in_threads, kernel, spans

MOST_RANK, LEAST_RANK = 128, 16
# The rank falls from the most to the least as people times rank passes this.
FACTOR_ENTRIES = 2_000_000
# Few people can afford more iterations, and their leads would otherwise change with the seed.
POWER_ITERATIONS, MORE_ITERATIONS, FEW_PEOPLE = 4, 12, 300
# The ridge penalty of the reconstruction, as a multiple of the mean degree.
RIDGE, WATCHED_RIDGE = 3, 0.3


@dataclass(frozen=True)
class TruncatedSVD:
    """The adjacency A is symmetric, so its SVD is V diag(w) V' with the signs kept in w.

    A ridge regression of each person's ties on everybody else's keeps the share s = w^2 / (w^2 + ridge) of
    each factor. Its fit to a person b leans on b's own ties, gaps included; dividing by one less b's
    leverage, (V^2 s)[b], leaves them out.
    """

    # V: people by rank.
    factors: np.ndarray
    # w, largest first.
    weights: np.ndarray
    # s.
    kept: np.ndarray
    leverage: np.ndarray
    parts: np.ndarray
    part_sizes: np.ndarray

    @classmethod
    def of(cls, ties: csr_array, rng: np.random.Generator) -> "TruncatedSVD":
        parts = connected_parts(ties)
        factors, weights = _randomised_svd(ties, max(2, ties.shape[0] // 6), ties.shape[0], rng)
        kept = weights**2 / (weights**2 + np.float32(RIDGE * max(ties.nnz, 1) / ties.shape[0]))
        return cls(factors, weights, kept, factors**2 @ kept, parts, np.bincount(parts))

    @classmethod
    def through(cls, watched: np.ndarray, ties: csr_array, rng: np.random.Generator) -> "TruncatedSVD":
        """Where only the rows of the `watched` are whole, a plain SVD would learn that the rest is empty.

        So only the block B among the watched is factored, and everyone is placed by their ties X to those:
        the reconstruction is X B^+ X' (Nystrom's method), with a ridge in the inverse.
        """
        parts = connected_parts(ties)
        people, size = np.flatnonzero(watched), ties.shape[0]
        block = matrices.pattern(ties[people][:, people] + eye_array(len(people)))
        basis, weights = _randomised_svd(block, len(people), size, rng)
        kept = 1 / (weights**2 + np.float32(WATCHED_RIDGE * block.nnz / len(people)))
        return cls(
            ties[:, people] @ basis, weights, kept, np.zeros(size, np.float32), parts, np.bincount(parts)
        )

    def measure(self, pairs: np.ndarray) -> dict[str, np.ndarray]:
        """By name, arrays of shape (m,), for (m, 2) pairs of nodes."""
        *products, angle = self._products(pairs)
        found = {f"svd {step}": product for step, product in enumerate(products[:-1])}
        left_out = np.maximum(1 - self.leverage[pairs], np.float32(0.01))
        found["svd low"] = products[-1] / np.maximum(left_out[:, 0], left_out[:, 1])
        found["svd high"] = products[-1] / np.minimum(left_out[:, 0], left_out[:, 1])
        found["svd angle"] = angle
        parts = self.parts[pairs]
        sizes = self.part_sizes[parts].astype(np.float32)
        found["apart"] = (parts[:, 0] != parts[:, 1]).astype(np.float32)
        found["smaller part"] = np.minimum(sizes[:, 0], sizes[:, 1]) * found["apart"]
        found["part"] = len(self.parts) / np.maximum(sizes[:, 0], sizes[:, 1])
        return found

    def _products(self, pairs: np.ndarray) -> np.ndarray:
        """For each pair, the reconstructed tie at rising ranks, and last the cosine of their factors.

        NumPy's `einsum` is quicker on small networks, and slower on the large ones where time matters.
        """
        cuts, weights = len(self.weights) // np.array([16, 4, 2, 1]), self.weights * self.kept
        found = np.empty((len(cuts) + 1, len(pairs)), np.float32)

        def fill(span: slice) -> None:
            _fill_products(self.factors, weights, cuts, pairs, span.start, span.stop, found)

        in_threads(fill, spans(len(pairs), 20_000))
        return found


def _randomised_svd(
    ties: csr_array, most: int, people: int, rng: np.random.Generator
) -> tuple[np.ndarray, np.ndarray]:
    """V (nodes, rank) and w (rank,): subspace iteration, then the exact factors within that subspace.

    It is rougher than SciPy's `eigsh` and `svds`, but about four times as fast, and each round needs one.
    """
    size = ties.shape[0]
    rank = min(max(LEAST_RANK, min(MOST_RANK, FACTOR_ENTRIES // people)), most)
    basis = rng.random((size, rank), np.float32) - np.float32(0.5)
    for _ in range(POWER_ITERATIONS if size > FEW_PEOPLE else MORE_ITERATIONS):
        basis = _orthonormal(_multiply(ties, basis))
    weights, turn = np.linalg.eigh((basis.T @ _multiply(ties, basis)).astype(float))
    order = np.argsort(-np.abs(weights), kind="stable")
    return basis @ turn[:, order].astype(np.float32), weights[order].astype(np.float32)


def _orthonormal(columns: np.ndarray) -> np.ndarray:
    """Through the small Gram matrix, far faster than QR. Directions lost in rounding become zero."""
    lengths, turn = np.linalg.eigh((columns.T @ columns).astype(float))
    kept = lengths > max(lengths[-1] * 1e-6, 1e-30)
    return columns @ (turn * kept / np.sqrt(np.where(kept, lengths, 1))).astype(np.float32)


def _multiply(ties: csr_array, dense: np.ndarray) -> np.ndarray:
    """SciPy's product is about as fast when taken whole, but sharing it among threads copies its rows."""
    result = np.zeros_like(dense)

    def multiply(rows: slice) -> None:
        starts = ties.indptr[rows.start : rows.stop + 1]
        _add_product(starts, ties.indices, dense, result[rows])

    in_threads(multiply, spans(len(dense), 2000, 16))
    return result


@kernel
def _add_product(starts: np.ndarray, ends: np.ndarray, dense: np.ndarray, result: np.ndarray) -> None:
    for row in range(len(result)):
        for k in range(starts[row], starts[row + 1]):
            end = np.uint32(ends[k])
            for j in range(dense.shape[1]):
                result[row, j] += dense[end, j]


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
