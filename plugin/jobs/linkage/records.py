"""What the linkage is given."""

from dataclasses import dataclass
from enum import IntEnum

import numpy as np
import pandas as pd
from scipy.sparse import csr_array

SOURCE_BITS = 31


class Sort(IntEnum):
    PERSON = 0
    ORGANIZATION = 1
    # A person or an organization: nothing says which, so it is compared with both.
    EITHER = 2
    # These two are never matched, and are evidence for those that they are joined to.
    HANDSET = 3
    OTHER = 4


def are_matched(sorts: np.ndarray) -> np.ndarray:
    return sorts <= Sort.EITHER


@dataclass(frozen=True)
class Records:
    """Entities, numbered from 0."""

    # (entities,): each one's `Sort`.
    sorts: np.ndarray
    # (entities,): what a reason calls each.
    titles: np.ndarray
    # `entity`, `name`: every name and alias of the people and organizations.
    names: pd.DataFrame
    # `entity`, `field`, `value`: their attributes as text, with dates in ISO form. A field may repeat.
    values: pd.DataFrame
    # (entities, sources): which sources state each. It may have no columns.
    sources: csr_array
    # `a`, `b`, `seconds`: stated facts of any type, never derived ties. An undated one has NaN.
    facts: pd.DataFrame

    def __len__(self) -> int:
        return len(self.sorts)

    def source_bits(self, listed: np.ndarray | None) -> np.ndarray:
        """(entities,): a bit for each source, and the first for a list. Past thirty, sources share them."""
        stated, bits = self.sources.tocoo(), np.zeros(len(self), np.int64)
        np.bitwise_or.at(bits, stated.row, 2 << stated.col.astype(np.int64) % (SOURCE_BITS - 1))
        bits[bits == 0] = 2
        return bits if listed is None else np.where(listed, 1, bits)


def are_across(sources: np.ndarray, pairs: np.ndarray) -> np.ndarray:
    """Which of (m, 2) pairs have no source in common, by `source_bits`."""
    return sources[pairs[:, 0]] & sources[pairs[:, 1]] == 0
