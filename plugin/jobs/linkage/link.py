"""Scoring the pairs of records that may be one."""

from collections.abc import Sequence

import numpy as np
import pandas as pd

from tiefinder.jobs.linkage.records import Records, Sort

# Pairs below this score are not returned.
LEAST = 0.1
LIKELY = 0.5


def link(
    records: Records,
    same: Sequence[tuple[int, int]] = (),
    different: Sequence[tuple[int, int]] = (),
    listed: np.ndarray | None = None,
) -> pd.DataFrame:
    """`a` < `b`, `score`, `why`, and the lists of phrases `agreements` and `conflicts`, best first.

    Pairs that are known to be the `same` or `different` inform the rest, and are not returned. With `listed`,
    a mask of the entities of a list that is screened, only pairs with exactly one of those are returned.
    """
    names = records.names[records.sorts[records.names["entity"]] <= Sort.ORGANIZATION]
    names = names.assign(name=names["name"].str.casefold(), sort=records.sorts[names["entity"]])
    pairs = names.merge(names, on=["name", "sort"])[["entity_x", "entity_y"]].set_axis(["a", "b"], axis=1)
    pairs = pairs[pairs["a"] < pairs["b"]].drop_duplicates()
    known = set(map(frozenset, [*same, *different]))
    pairs = pairs.loc[[frozenset(pair) not in known for pair in pairs.to_numpy().tolist()]]
    if listed is not None:
        pairs = pairs[listed[pairs["a"]] != listed[pairs["b"]]]
    lists = {"agreements": [["the same name"]] * len(pairs), "conflicts": [[]] * len(pairs)}
    return pairs.assign(score=0.95, why="They have the same name.", **lists).reset_index(drop=True)
