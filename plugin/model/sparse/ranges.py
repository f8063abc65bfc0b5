"""Groups of items that are laid end to end, as a sparse matrix's rows are."""

import numpy as np


def starts(sizes: np.ndarray) -> np.ndarray:
    return np.concatenate([[0], np.cumsum(sizes, dtype=np.int64)])


def spread(sizes: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """For groups of these sizes laid end to end: each item's group, and its place in it."""
    group = np.repeat(np.arange(len(sizes), dtype=np.int32), sizes)
    return group, (np.arange(len(group)) - starts(sizes)[group]).astype(np.int32)


def ranges(first: np.ndarray, sizes: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Each of the `sizes[i]` items from `first[i]` on: `i` and the item."""
    at, place = spread(sizes)
    return at, first[at] + place


def members(start: np.ndarray, groups: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Each item of `groups[i]`, given where groups start: `i` and the item."""
    return ranges(start[groups], start[groups + 1] - start[groups])


def crossed(start: np.ndarray, a: np.ndarray, b: np.ndarray) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Each item of group `a[i]` with each of `b[i]`, given where groups start: `i` and the two items."""
    first, second = start[a], start[b]
    width = (start[b + 1] - second).astype(np.int32)
    pair, place = spread((start[a + 1] - first) * width)
    down, across = np.divmod(place, width[pair])
    return pair, first[pair] + down, second[pair] + across


def leading(groups: np.ndarray) -> np.ndarray:
    """A mask of the first of each run of equal values."""
    return np.diff(groups, prepend=-1) != 0
