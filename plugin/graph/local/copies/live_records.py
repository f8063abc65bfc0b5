"""Copying the record files of Neo4j's aligned store format, with zeros for every byte that is not live.

Neo4j frees a record by clearing one flag, and writes a short value over a long one without clearing the rest.
Live records keep their places, so all that points to them stays right.
"""

from collections.abc import Callable
from pathlib import Path

import numpy as np

from tiefinder.errors import StoreError

STORE_FORMAT = "record-aligned-1.1"
PAGE_BYTES = 8192
PAGES_AT_ONCE = 1024

_PROPERTY_HEADER, _BLOCK_BYTES, _BLOCKS = 9, 8, 4
_CHAIN_HEADER = 8
# By a short string's encoding.
_BITS_A_CHARACTER = np.array([8, 4, 4, 5, 5, 5, 6, 6, 6, 7, 8, 4, 4])


def copy_live_records(old: Path, new: Path) -> None:
    """Indexes, counts and lists of free ids are left behind. Neo4j makes them anew from the records."""
    new.mkdir(parents=True)
    for name in _WITHOUT_VALUES:
        (new / name).write_bytes((old / name).read_bytes())
    for name, (size, has_header, live_bytes) in _STORES.items():
        _copy_store(old / name, new / name, size, has_header, live_bytes)


def _copy_store(
    old: Path, new: Path, size: int, has_header: bool, live_bytes: Callable[[np.ndarray], np.ndarray]
) -> None:
    filled = PAGE_BYTES - PAGE_BYTES % size
    with old.open("rb") as source, new.open("wb") as target:
        while chunk := source.read(PAGES_AT_ONCE * PAGE_BYTES):
            pages = np.frombuffer(chunk, np.uint8).reshape(-1, PAGE_BYTES)
            records = pages[:, :filled].reshape(-1, size)
            lengths = live_bytes(records)
            if has_header and target.tell() == 0:
                lengths[0] = size
            copy = np.zeros_like(pages)
            copy[:, :filled] = (records * (np.arange(size) < lengths[:, None])).reshape(-1, filled)
            target.write(copy.data)


def _flagged(records: np.ndarray) -> np.ndarray:
    return np.where(records[:, 0] & 1, records.shape[1], 0)


def _chained(records: np.ndarray) -> np.ndarray:
    """A piece of a long string or list."""
    header = records[:, :4].copy().view(">i4")[:, 0]
    return np.where(_bits(header, 28, 1), _CHAIN_HEADER + _bits(header, 0, 24), 0)


def _properties(records: np.ndarray) -> np.ndarray:
    """Each value takes one or more of a record's blocks. A block of zeros follows the last, if it fits."""
    blocks = records[:, _PROPERTY_HEADER:].copy().view(">i8")
    used = np.zeros(len(blocks), np.int64)
    for place in range(_BLOCKS):
        starts = (used == place) & (blocks[:, place] != 0)
        used[starts] += _blocks_of_value(blocks[starts, place])
    if (used > _BLOCKS).any():
        raise StoreError("The local database holds a value that cannot be copied. Nothing was changed.")
    return np.where(used, _PROPERTY_HEADER + used * _BLOCK_BYTES, 0)


def _blocks_of_value(first: np.ndarray) -> np.ndarray:
    """More than a record has, for a type that is unknown."""
    kind, variant = _bits(first, 24, 4), _bits(first, 28, 4)
    text_bits = 39 + _bits(first, 33, 6) * _BITS_A_CHARACTER.take(_bits(first, 28, 5), mode="clip")
    item_bits = _bits(first, 38, 6)
    list_bits = 44 + _bits(first, 32, 6) * np.where(item_bits, item_bits, 64)
    is_time = kind == 14
    cases = [
        (np.isin(kind, (1, 2, 3, 4, 5, 7, 9, 10)), 1),  # a small number, or a pointer to a chain
        (kind == 6, 2 - _bits(first, 28, 1)),  # an integer, within the first block if it fits
        (kind == 8, 2),  # a float
        (kind == 11, (text_bits + 63) // 64),
        (kind == 12, (list_bits + 63) // 64),
        (kind == 13, 1 + _bits(first, 32, 4)),  # a point
        (is_time & np.isin(variant, (1, 2)), 2 - _bits(first, 32, 1)),  # a date or local time
        (is_time & np.isin(variant, (3, 4)), 2),  # a local datetime or zoned time
        (is_time & (variant == 5), 3),  # a zoned datetime
        (is_time & (variant == 6), 4),  # a duration
    ]
    return np.select([case for case, _ in cases], [blocks for _, blocks in cases], _BLOCKS + 1)


def _bits(numbers: np.ndarray, lowest: int, count: int) -> np.ndarray:
    return (numbers >> lowest) & ((1 << count) - 1)


# The store's identity, pointers to its indexes' definitions, and the names of labels, types and properties.
_WITHOUT_VALUES = [
    "neostore",
    "neostore.schemastore.db",
    "neostore.labeltokenstore.db",
    "neostore.labeltokenstore.db.names",
    "neostore.relationshiptypestore.db",
    "neostore.relationshiptypestore.db.names",
    "neostore.propertystore.db.index",
    "neostore.propertystore.db.index.keys",
]
# A record's size, whether the first is a header, and how many of each one's bytes are live.
_STORES = {
    "neostore.nodestore.db": (15, False, _flagged),
    "neostore.nodestore.db.labels": (64, True, _chained),
    "neostore.relationshipstore.db": (34, False, _flagged),
    "neostore.relationshipgroupstore.db": (25, True, _flagged),
    "neostore.propertystore.db": (41, False, _properties),
    "neostore.propertystore.db.strings": (128, True, _chained),
    "neostore.propertystore.db.arrays": (128, True, _chained),
}
