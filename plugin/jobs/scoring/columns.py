"""Selecting from and summing up the columns of facts that were pulled."""

from collections.abc import Iterable

import numpy as np
from scipy.sparse import csr_array

from tiefinder.graph.pull import Nodes
from tiefinder.graph.pull_facts import Facts, joined
from tiefinder.jobs.scoring.matrices import latest


def between_people(people: Nodes, facts: Facts) -> Facts:
    """The facts that join two different people, with positions in place of node ids."""
    ends = {end: people.positions(facts[end]).astype(np.int32) for end in ("starts", "ends")}
    return where(facts | ends, (ends["starts"] >= 0) & (ends["ends"] >= 0) & (ends["starts"] != ends["ends"]))


def where(facts: Facts, kept: np.ndarray) -> Facts:
    return facts if kept.all() else {name: column[kept] for name, column in facts.items()}


def weights(facts: Facts) -> np.ndarray:
    if "weight" not in facts:
        return np.ones(len(facts["starts"]), dtype=np.float32)
    return np.nan_to_num(facts["weight"], nan=1).clip(-1, 1e30)


def latest_times(ties: Iterable[Facts], size: int) -> csr_array | None:
    """Dates where there are any, and else the order of snapshots."""
    ties = list(ties)
    for column in ("time", "snapshot"):
        dated = [where(facts, np.isfinite(facts[column])) for facts in ties if column in facts]
        if any(len(facts["starts"]) for facts in dated):
            facts = joined(dated)
            return latest(facts["starts"], facts["ends"], facts[column], size)
    return None
