"""Records made by watching some people: how many of the ties among the others are found.

Only the ties of the watched are recorded, in each of `networks.WAYS`. Resource allocation is run on all
pairs, and as an informed rule on the unwatched alone: that is told who they are, and the model is not.
"""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path

import numpy as np
import pandas as pd
from accuracy import TARGET
from networks import KIND, WAYS, Record, whole_network
from scipy.sparse import csr_array, diags_array, triu

from tiefinder.model.hiding import TargetFacts, hide
from tiefinder.model.sparse import matrices
from tiefinder.model.tie_model import TieModel
from tiefinder.model.watching.conclusion import conclude

DEPTH, DRAWS = 100, 5
USUAL = next(iter(WAYS))


def records(data: Path, names: Sequence[str], draws: int = DRAWS) -> Iterator[tuple[str, str, Record]]:
    for name in names:
        whole = whole_network(data, name)
        for way, watching in WAYS.items():
            drawn = (Record.of(whole, watching, 100 + seed) for seed in range(draws))
            yield from ((name, way, record) for record in drawn if len(record.missing))


def by_allocation(ties: csr_array, among: np.ndarray) -> np.ndarray:
    """The untied pairs of these people, best first by resource allocation."""
    rows = diags_array(among.astype(float)) @ ties
    scores = triu(rows @ diags_array(1 / np.maximum(matrices.row_sizes(ties), 1)) @ rows.T, 1, format="csr")
    scores = matrices.compact(matrices.without(csr_array(scores), ties))
    return matrices.entries(scores)[np.lexsort((np.random.default_rng(0).random(scores.nnz), -scores.data))]


def precision(leads: np.ndarray, missing: np.ndarray, depth: int = DEPTH) -> float:
    """Among the best `depth`, or as many as are missing if that is fewer. An empty place is wrong."""
    depth = min(depth, len(missing))
    return float(matrices.among(leads[:depth], missing).sum() / depth)


def measure(record: Record) -> dict[str, float]:
    network, missing, count = record.network, record.missing, len(record.missing)
    rule = by_allocation(network.ties[KIND], ~record.watched)
    model = TieModel.fit(network, TARGET, examined=False)
    leads, scores = model.leads(network.size, min(DEPTH, count))
    told = TieModel.fit(replace(network, watched={KIND: record.watched}), TARGET, examined=False)
    return {
        "resource allocation": precision(by_allocation(network.ties[KIND], np.ones(network.size)), missing),
        "informed rule": precision(rule, missing),
        "tiefinder": precision(leads, missing),
        "mean score": float(scores.sum() / min(DEPTH, count)),
        "noticed": float(model.recording.watched is not None),
        "informed rule at N": precision(rule, missing, count),
        "told at N": precision(told.leads(network.size, count)[0], missing, count),
    }


def figures(data: Path, names: Sequence[str], draws: int = DRAWS) -> pd.DataFrame:
    rows = [{"way": way, "network": name} | measure(each) for name, way, each in records(data, names, draws)]
    return pd.DataFrame(rows).groupby(["way", "network"], sort=False).mean().loc[list(WAYS)]


def false_alarms(data: Path, names: Sequence[str], draws: int = DRAWS) -> pd.DataFrame:
    """The share of whole networks that were taken for records made by watching."""
    shares = {}
    for name in names:
        whole = whole_network(data, name)
        left = [hide(whole, TARGET, np.random.default_rng(seed))[0] for seed in range(draws)]
        shares[name] = np.mean(
            [conclude(each, TARGET, TargetFacts(each, TARGET)).watched is not None for each in left]
        )
    return pd.Series(shares, name="taken as watched").to_frame()
