"""What the linkage is given."""

from dataclasses import dataclass
from enum import IntEnum

import numpy as np
import pandas as pd
from scipy.sparse import csr_array


class Sort(IntEnum):
    PERSON = 0
    ORGANIZATION = 1
    # These two are never matched, and are evidence for those that they are joined to.
    HANDSET = 2
    OTHER = 3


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
