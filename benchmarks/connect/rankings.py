"""The model's ranking beside personalised PageRank's, on the same graph and the same lists."""

from collections.abc import Iterable, Iterator
from dataclasses import replace

import numpy as np
import pandas as pd
from hidden_groups import Record
from scipy.sparse import csr_array

from tiefinder.model.subjects.affinity import likely_members
from tiefinder.model.subjects.surroundings import Surroundings

OURS = "tiefinder"
USUAL = "PageRank 0.85"
# Its damping, and whether a pair weighs as many as its relations. The second did best on the tuning groups.
PAGERANKS = {USUAL: (0.85, False), "PageRank 0.5, weighted": (0.5, True)}
MEASURES = ["recall at N", "recall at 10", "recall at 20", "average precision"]


def without(record: Record, group: int) -> Surroundings:
    """The whole graph but the group, and no subjects yet. No tie here is derived."""
    facts = record.facts[(record.facts["a"] != group) & (record.facts["b"] != group)]
    pairs = facts.groupby(["a", "b"]).agg(n=("type", "size"), first=("first", "min"), last=("last", "max"))
    ends, columns = np.array(pairs.index.tolist()), np.tile(pairs.to_numpy(float), (2, 1))
    degrees = np.bincount(ends.ravel(), minlength=len(record.ids))
    links = np.vstack([ends, ends[:, ::-1]])
    return Surroundings(np.empty(0, int), record.is_person, degrees, links, columns[:, 0], columns[:, 1:])


def pageranks(near: Surroundings) -> Iterator[tuple[str, np.ndarray]]:
    """Each ranks the people whom it reaches, by any number of steps."""
    for name, (damping, is_weighted) in PAGERANKS.items():
        weights = near.relations if is_weighted else np.ones(len(near.links))
        graph = csr_array((weights, tuple(near.links.T)), shape=(near.size, near.size))
        degrees, visits = np.maximum(near.totals(weights), 1), near.is_subject * 1.0
        for _ in range(60):
            visits = near.is_subject + damping * (graph @ (visits / degrees))
        reached = np.flatnonzero((visits > 0) & near.is_person & ~near.is_subject)
        for title, scores in (name, visits), (f"{name}, by degree", visits / degrees):
            yield title, reached[np.argsort(-np.log(scores[reached]).round(9), kind="stable")]


def measures(ranking: np.ndarray, missing: np.ndarray) -> dict[str, float]:
    """Whoever is not ranked is not found."""
    places = np.flatnonzero(np.isin(ranking, missing)) + 1
    found = [(places <= depth).sum() for depth in (len(missing), 10, 20)]
    precisions = (np.arange(1, len(places) + 1) / places).sum()
    return dict(zip(MEASURES, np.array([*found, precisions]) / len(missing), strict=True))


def trials(record: Record, groups: Iterable[int], draws: int) -> pd.DataFrame:
    """A row for each group and method: its means over the lists."""
    rows, rng = [], np.random.default_rng(0)
    for group in groups:
        whole = without(record, group)
        for given, missing in record.lists(group, draws):
            # A file lists a group's members together, so equal scores must not fall in its order.
            new = rng.permutation(whole.size)
            old = np.argsort(new)
            near = replace(
                whole,
                subjects=new[given],
                is_person=whole.is_person[old],
                degrees=whole.degrees[old],
                links=new[whole.links],
            )
            for method, ranking in (OURS, likely_members(near)), *pageranks(near):
                rows.append({"group": group, "method": method} | measures(old[ranking], missing))
    return pd.DataFrame(rows).groupby(["method", "group"], sort=False).mean()


def summary(table: pd.DataFrame) -> pd.DataFrame:
    """Means over the groups, and the model's gain in average precision with its standard error."""
    precisions = table["average precision"].unstack("method")
    gains = precisions.rsub(precisions[OURS], axis=0)
    return table.groupby("method", sort=False).mean().assign(gain=gains.mean(), error=gains.sem())
