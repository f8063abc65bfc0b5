"""People's properties as a matrix of tokens that two people can share."""

import math
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from datetime import date
from functools import cache
from itertools import compress
from numbers import Real
from typing import Any

import numpy as np
from scipy.sparse import csr_array, hstack

from tiefinder.model.attributes.column import Column
from tiefinder.model.attributes.fairness import REASONS, Rule, Ties, is_sensitive_keyword, is_sensitive_value
from tiefinder.model.attributes.lexicon import words_of
from tiefinder.model.attributes.tokens import MENTIONS, Tokens, date_tokens, number_tokens, text_tokens
from tiefinder.model.sparse.matrices import column_sizes, counts

UNSHARED = "no usable value that two people share"
_DEFAULT_RULE = Rule()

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
    # The properties behind the tokens, and those of them that had sensitive values taken out.
    used: list[str]
    screened: list[str]
    # Every other property, with the reason.
    left_out: dict[str, str]


def attribute_matrix(
    people: int,
    rows: Sequence[int],
    names: Sequence[str],
    values: Sequence[object],
    rule: Rule = _DEFAULT_RULE,
    ties: Ties | None = None,
) -> Attributes:
    """Tokens from one entry for each person and property. Those that only one person holds are dropped."""
    columns = {
        (name, sort): Column(name, np.array(owners), held)
        for (name, sort), (owners, held) in _columns(rows, names, values).items()
    }
    # A property of mixed sorts is judged by the commonest.
    by_size = sorted(columns, key=lambda key: (len(columns[key].values), key[1].__name__))
    unfair = rule.left_out(list({key[0]: columns[key] for key in by_size}.values()), people, ties)
    blocks, tokens, sources = [], [], dict[str, Column]()
    for (name, sort), column in columns.items():
        if name in unfair:
            continue
        block, endings = _tokens(name, sort, column.values)
        entries = len(column.owners)
        blocks.append(counts(column.owners, np.arange(entries), (people, entries)).tocsc() @ block)
        own = [name + ending for ending in endings]
        tokens += own
        sources |= dict.fromkeys(own, column)
    matrix = hstack(blocks, format="csr") if blocks else csr_array((people, 0), dtype=np.float32)
    matrix, tokens = _shared(matrix, tokens)
    allowed = {name for name, _ in columns if rule.allows(name)}
    kept = [sources[each].name in allowed or not _is_sensitive(each, sources[each]) for each in tokens]
    used = {sources[token].name for token in compress(tokens, kept)}
    screened = {sources[token].name for token, is_kept in zip(tokens, kept, strict=True) if not is_kept}
    unfair |= dict.fromkeys(screened - used, REASONS["sensitive"])
    return Attributes(
        matrix if all(kept) else matrix[:, np.flatnonzero(kept)].sorted_indices(),
        list(compress(tokens, kept)),
        sorted(used),
        sorted(screened & used),
        {name: unfair.get(name, UNSHARED) for name in sorted(set(names) - used)},
    )


def _is_sensitive(token: str, column: Column) -> bool:
    ending = token.removeprefix(column.name)
    if ending.startswith(MENTIONS):
        return is_sensitive_keyword(ending.removeprefix(MENTIONS))
    return is_sensitive_value(ending, column.is_plain)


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


def _tokens(name: str, sort: type, values: Sequence[Any]) -> Tokens:
    if sort is Real:
        return number_tokens(values, are_codes=not _CODE_WORDS.isdisjoint(words_of(name)[-1:]))
    return date_tokens(values) if sort is date else text_tokens(values)


def _shared(matrix: csr_array, tokens: list[str]) -> tuple[csr_array, list[str]]:
    """Join tokens of one name, sort them, and keep those of two people or more."""
    names = sorted(set(tokens))
    column_of = {name: column for column, name in enumerate(names)}
    columns = np.array([column_of[token] for token in tokens], dtype=np.int64)
    joined = matrix @ counts(np.arange(len(tokens)), columns, (len(tokens), len(names)))
    kept = np.flatnonzero(column_sizes(joined) > 1)
    return joined[:, kept].sorted_indices(), [names[column] for column in kept]
