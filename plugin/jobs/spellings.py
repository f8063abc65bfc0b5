"""Whether two names are likely spellings of one person."""

from collections.abc import Sequence

import numpy as np
from rapidfuzz import fuzz, process, utils


def likely_same_person(first: Sequence[str], second: Sequence[str]) -> np.ndarray:
    """One answer for each pair of names."""
    likeness = process.cpdist(first, second, scorer=fuzz.token_sort_ratio, processor=utils.default_process)
    numbered = np.array(
        [any(map(str.isdigit, a + b)) for a, b in zip(first, second, strict=True)], dtype=bool
    )
    return (likeness >= 92) & ~numbered
