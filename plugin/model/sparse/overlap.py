"""What two rows of a matrix have in common, be they ties, groups or attributes."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from scipy.sparse import csr_array

from tiefinder.model.sparse import matrices
from tiefinder.model.sparse.threads import in_threads, kernel, spans


class Overlap(NamedTuple):
    count: np.ndarray  # type: ignore[assignment]
    # Resource allocation: each shared column counts as one over the number of rows that hold it.
    allocation: np.ndarray
    product: np.ndarray
    # (m, 2): the two rarest shared columns, or -1.
    rarest: np.ndarray


@dataclass(frozen=True)
class Holdings:
    """People by the things that they hold, and how many hold each thing."""

    rows: csr_array
    holders: np.ndarray
    # The sum of each row.
    totals: np.ndarray

    @classmethod
    def of(cls, rows: csr_array) -> "Holdings":
        return cls(rows, matrices.column_sizes(rows).astype(np.int32), rows.sum(axis=1))

    def sizes(self, people: np.ndarray) -> np.ndarray:
        return matrices.sizes_of(self.rows, people)

    def shared(self, a: int, b: int) -> np.ndarray:
        """The columns that both hold, rarest first."""
        both = np.intersect1d(
            matrices.row_of(self.rows, a), matrices.row_of(self.rows, b), assume_unique=True
        )
        return both[np.argsort(self.holders[both], kind="stable")]

    def overlap(self, pairs: np.ndarray, weights: np.ndarray | None = None) -> Overlap:
        """Of (m, 2) pairs of rows. With `weights`, one a column, a shared one adds that to `allocation`."""
        weights = 1 / np.maximum(self.holders, 1) if weights is None else np.array(weights, float)
        sizes = self.sizes(pairs)
        ends = np.where((sizes[:, 0] < sizes[:, 1])[:, None], pairs[:, ::-1], pairs).astype(
            np.int64, order="C"
        )
        order = matrices.stable_order(ends[:, 0])
        sums, rarest = np.zeros((3, len(pairs)), np.float32), np.full((len(pairs), 2), -1, np.int32)

        def compare(span: slice) -> None:
            rows, held = self.rows, np.zeros(len(self.holders), np.float32)
            _compare(
                rows.indptr,
                rows.indices,
                rows.data,
                self.holders,
                weights,
                order[span],
                ends,
                held,
                sums,
                rarest,
            )

        in_threads(compare, spans(len(pairs), 8000, 16))
        return Overlap(sums[0], sums[1], sums[2], rarest)


@kernel
def _compare(
    starts: np.ndarray, columns: np.ndarray, values: np.ndarray, holders: np.ndarray, weights: np.ndarray,
    order: np.ndarray, pairs: np.ndarray, held: np.ndarray, sums: np.ndarray, rarest: np.ndarray,
) -> None:  # fmt: skip
    """Spread the longer row out once for all its pairs and read only the shorter, so hubs cost little."""
    spread, places = -1, np.empty(len(held) + 1, np.int32)
    for i in order:
        a, b = pairs[i, 0], pairs[i, 1]
        if a != spread:
            if spread >= 0:
                for k in range(starts[spread], starts[spread + 1]):
                    held[columns[k]] = 0
            for k in range(starts[a], starts[a + 1]):
                held[columns[k]] = values[k]
            spread = a
        # Shared columns are gathered without a branch, which in long texts would often be mispredicted.
        count, allocation, product, first, second = 0, 0.0, 0.0, -1, -1
        for k in range(np.uint32(starts[b]), np.uint32(starts[b + 1])):
            places[np.uint32(count)] = k
            count += held[np.uint32(columns[k])] != 0
        for k in places[:count]:
            column = np.uint32(columns[k])
            allocation += weights[column]
            product += held[column] * values[k]
            if second < 0 or holders[column] < holders[second]:
                if first < 0 or holders[column] < holders[first]:
                    first, second = columns[k], first
                else:
                    second = columns[k]
        sums[0, i], sums[1, i], sums[2, i] = count, allocation, product
        rarest[i, 0], rarest[i, 1] = first, second
