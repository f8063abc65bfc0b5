"""Turning what a user of KindClassifier holds (arrays, DataFrames, a networkx graph) into arrays."""

from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd
from scipy.sparse import csr_array, issparse

from tiefinder.errors import InputError, TooLittleDataError
from tiefinder.model.inputs import build_network, labels_of, numbered_pairs
from tiefinder.model.sparse import matrices


@dataclass(frozen=True)
class People:
    labels: pd.Index
    # Whether a graph or the attributes listed everyone. If not, a name never seen is a newcomer.
    complete: bool

    @property
    def size(self) -> int:
        """One row more than there are people: it has no ties, and stands for every newcomer."""
        return len(self.labels) + 1

    def numbered(self, pairs: Any) -> np.ndarray:
        pairs = _listed(pairs)
        known = self.labels if self.complete else self.labels.append(_named_in(pairs)).unique()
        numbers = numbered_pairs(pairs, known)
        if (looped := numbers[:, 0] == numbers[:, 1]).any():
            raise InputError(
                f"pairs: {known[numbers[looped][0, 0]]} is paired with themselves; remove that pair"
            )
        return np.minimum(numbers, len(self.labels))


def labelled_ties(
    pairs: Any, labels: Any, attributes: Any
) -> tuple[People, list[Any], np.ndarray, np.ndarray, csr_array | None]:
    """The people, the kinds, the pairs by number, their labels, and the people's attributes."""
    if labels is None:
        listed, labels = _edges_and_kinds(pairs)
        people = People(labels_of(pairs), complete=True)
    else:
        listed = _listed(pairs)
        people = (
            People(_named_in(listed), False) if attributes is None else People(labels_of(attributes), True)
        )
    numbers = people.numbered(listed)
    table = _label_table(labels, len(numbers))
    kinds = list(labels.columns) if isinstance(labels, pd.DataFrame) else list(range(table.shape[1]))
    return people, kinds, numbers, table, _attribute_rows(attributes, people)


def _listed(pairs: Any) -> Any:
    return pairs if isinstance(pairs, np.ndarray | pd.DataFrame) else list(pairs)


def _named_in(pairs: Any) -> pd.Index:
    rows = pairs.to_numpy() if isinstance(pairs, pd.DataFrame) else pairs
    if isinstance(rows, np.ndarray):
        return pd.Index(rows.ravel()).unique().dropna()
    ends = [end for pair in rows if pd.api.types.is_list_like(pair) for end in pair]
    return pd.Index(ends, tupleize_cols=False).unique().dropna()


def _edges_and_kinds(graph: Any) -> tuple[list[tuple], pd.DataFrame]:
    """Parallel and opposite edges are one tie, with the kinds of them all."""
    if not hasattr(graph, "edges"):
        raise InputError("labels are needed, unless the pairs are a networkx graph whose edges have a `kind`")
    found: dict[frozenset, tuple[tuple, set]] = {}
    for a, b, kind in graph.edges(data="kind"):
        stated = kind if pd.api.types.is_list_like(kind) else [kind]
        if a != b:
            found.setdefault(frozenset((a, b)), ((a, b), set()))[1].update(filter(pd.notna, stated))
    kinds = sorted(set().union(*(held for _, held in found.values())), key=str)
    rows = [[float(kind in held) if held else np.nan for kind in kinds] for _, held in found.values()]
    return [pair for pair, _ in found.values()], pd.DataFrame(rows, columns=kinds)


def _label_table(labels: Any, pairs: int) -> np.ndarray:
    try:
        dense = labels.toarray() if issparse(labels) else labels
        table = np.asarray(dense.astype(float) if isinstance(dense, pd.DataFrame) else dense, float)
    except (TypeError, ValueError) as error:
        raise InputError(f"labels must be 1, 0 or NaN ({error}); pandas.get_dummies encodes text") from error
    if table.ndim != 2 or len(table) != pairs:
        raise InputError(f"labels must be {pairs} pairs by kinds; got shape {table.shape}")
    if not (np.isin(table, (0, 1)) | np.isnan(table)).all():
        raise InputError("labels must be 1, 0, or NaN for unknown")
    if np.isnan(table).all():
        raise TooLittleDataError("no tie has a known kind; label some, or give a graph's edges a `kind`")
    return table


def _attribute_rows(attributes: Any, people: People) -> csr_array | None:
    untied = csr_array((len(people.labels),) * 2)
    rows = build_network(people.labels, untied, attributes, None, None, None, None, None).attributes
    return None if rows is None else matrices.padded(rows, people.size, rows.shape[1])
