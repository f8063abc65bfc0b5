"""People's properties as a matrix of tokens that two people can share."""

import math
from collections import defaultdict
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass
from datetime import date
from functools import cache
from numbers import Real
from typing import Any

import numpy as np
from scipy.sparse import csr_array, hstack

from tiefinder.model.attribute_tokens import Tokens, counts, date_tokens, number_tokens, text_tokens
from tiefinder.model.sensitive import is_sensitive, words_of

__all__ = ["Attributes", "attribute_matrix", "is_sensitive"]

# Numbers under a name that ends so are labels: near values have nothing in common.
_CODE_WORDS = frozenset(
    {"account", "code", "id", "mobile", "no", "number", "phone", "postcode", "zip", "zipcode"}
)


@dataclass(frozen=True)
class Attributes:
    # People by tokens: counts.
    matrix: csr_array
    # For each token, in plain words: "role: courier", "biography mentions harbour".
    names: list[str]
    # The sensitive properties that were not used.
    left_out: list[str]


def attribute_matrix(
    people: int,
    rows: Sequence[int],
    names: Sequence[str],
    values: Sequence[object],
    allowed: Collection[str] = (),
) -> Attributes:
    """Tokens from one entry for each person and property. Those that only one person holds are dropped."""
    blocks, tokens, left_out = [], [], set()
    for (name, sort), (owners, held) in _columns(rows, names, values).items():
        is_allowed = _is_listed(name, allowed)
        if is_sensitive(name) and not is_allowed:
            left_out.add(name)
            continue
        block, endings = _tokens(name, sort, held, is_allowed)
        blocks.append(counts(np.array(owners), np.arange(len(owners)), (people, len(owners))).tocsc() @ block)
        tokens += [name + ending for ending in endings]
    matrix = hstack(blocks, format="csr") if blocks else csr_array((people, 0), dtype=np.float32)
    return Attributes(*_shared(matrix, tokens), sorted(left_out))


def _columns(
    rows: Sequence[int], names: Sequence[str], values: Sequence[object]
) -> dict[tuple[str, type], tuple[list[int], list[Any]]]:
    """The owners and the values of each property, apart by sort of value: str, Real or date."""
    columns: dict[tuple[str, type], tuple[list[int], list[Any]]] = defaultdict(lambda: ([], []))
    for row, name, value in zip(rows, names, values, strict=True):
        for item in _flattened(value) if isinstance(value, list | tuple) else (value,):
            sort = _sort_of(type(item))  # type: ignore[arg-type]
            if item is None or (sort is Real and not math.isfinite(item)):  # type: ignore[arg-type]
                continue
            owners, held = columns[name, sort]
            owners.append(row)
            held.append(str(item) if sort is str else item)
    return columns


def _flattened(values: Sequence[object]) -> Iterator[object]:
    for value in values:
        yield from _flattened(value) if isinstance(value, list | tuple) else (value,)


@cache
def _sort_of(cls: type) -> type:
    if issubclass(cls, Real | np.bool_):
        return Real
    return date if issubclass(cls, date) else str


def _tokens(name: str, sort: type, values: list[Any], keep_sensitive: bool) -> Tokens:
    if sort is Real:
        return number_tokens(values, are_codes=not _CODE_WORDS.isdisjoint(words_of(name)[-1:]))
    return date_tokens(values) if sort is date else text_tokens(values, keep_sensitive)


def _is_listed(name: str, allowed: Collection[str]) -> bool:
    """Listing `gender` also allows its one-hot columns, such as `gender_female`."""
    words = words_of(name)
    return any(listed and words[: len(listed)] == listed for listed in map(words_of, allowed))


def _shared(matrix: csr_array, tokens: list[str]) -> tuple[csr_array, list[str]]:
    """Join tokens of one name, sort them, and keep those of two people or more."""
    names = sorted(set(tokens))
    column_of = {name: column for column, name in enumerate(names)}
    columns = np.array([column_of[token] for token in tokens], dtype=np.int64)
    joined = matrix @ counts(np.arange(len(tokens)), columns, (len(tokens), len(names)))
    kept = np.flatnonzero(np.bincount(joined.indices, minlength=len(names)) > 1)
    return joined[:, kept].sorted_indices(), [names[column] for column in kept]
