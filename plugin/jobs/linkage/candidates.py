"""The pairs that are worth comparing: those in a small block of records with a key in common."""

from collections.abc import Iterator
from itertools import combinations

import numpy as np
import pandas as pd

from tiefinder.jobs.linkage.fields import Field
from tiefinder.jobs.names.evidence import Names
from tiefinder.model.sparse.matrices import keyed_pairs, pair_keys
from tiefinder.model.sparse.ranges import ranges

LARGEST_BLOCK = 100
# One sort of key gives at most this many pairs, and one more for each record. Its smallest blocks come first.
_PAIRS_A_KEY = 100_000
# A field in which strangers agree more often than this narrows nothing down.
_LOOSEST_FIELD = 0.02


def candidate_pairs(
    names: Names, fields: list[Field], contacts: pd.DataFrame, count: int, listed: np.ndarray | None
) -> np.ndarray:
    """(m, 2) pairs. `contacts` has `entity` and `key`. With `listed`, each block has one of those."""
    budget, found = _PAIRS_A_KEY + count, np.zeros(0, np.int64)
    for keys, share in _keys(names, fields, contacts):
        if listed is not None:
            keys = keys[keys["key"].isin(keys["key"][listed[keys["entity"]]])]
        found = pd.unique(np.concatenate([found, block_pairs(keys, int(budget * share))]))
    return keyed_pairs(np.sort(found)).astype(np.int32)


def block_pairs(keys: pd.DataFrame, budget: int) -> np.ndarray:
    """The `pair_keys` of the entities that share a key, in blocks up to the size that the budget allows."""
    codes = pd.factorize(keys["key"])[0]
    entries = np.sort(pd.unique(codes << 32 | keys["entity"].to_numpy()))
    block, entity = entries >> 32, entries & 0xFFFFFFFF
    sizes = np.bincount(block)
    blocks = np.bincount(sizes, minlength=LARGEST_BLOCK + 1)[: LARGEST_BLOCK + 1]
    cost = np.cumsum(blocks * np.arange(LARGEST_BLOCK + 1) * np.arange(-1, LARGEST_BLOCK) / 2)
    is_kept = sizes[block] < np.searchsorted(cost, budget, side="right")
    later = np.where(is_kept, np.cumsum(sizes)[block] - np.arange(len(block)) - 1, 0)
    first, second = ranges(np.arange(len(block)) + 1, later)
    return pair_keys(np.column_stack([entity[first], entity[second]]))


def _keys(names: Names, fields: list[Field], contacts: pd.DataFrame) -> Iterator[tuple[pd.DataFrame, float]]:
    """Each sort of key, and its share of the budget. Two together split the blocks that are too large."""
    whole, words = names.keys(), names.words()
    yield whole, 4
    yield words, 2
    yield _both(words, contacts), 1
    narrow = []
    for field in fields:
        codes = pd.factorize(field.rows["value"])[0]
        keys = pd.DataFrame({"entity": field.rows["entity"], "key": codes})
        if np.square(np.bincount(codes) / len(codes)).sum() < _LOOSEST_FIELD + 1 / len(codes):
            narrow.append(keys)
            yield _both(words, keys), 1
        yield keys, 1
    for first, second in combinations(narrow, 2):
        yield _both(first, second), 0.5


def _both(first: pd.DataFrame, second: pd.DataFrame) -> pd.DataFrame:
    joined = first.merge(second, on="entity")
    return pd.DataFrame(
        {"entity": joined["entity"], "key": joined["key_x"] * 1_000_000_007 + joined["key_y"]}
    )
