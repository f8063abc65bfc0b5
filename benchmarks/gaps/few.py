"""With only a few watched: the error of the best 100 scores in log-odds, and how often their range held."""

from dataclasses import replace
from itertools import product
from pathlib import Path

import numpy as np
import pandas as pd
from accuracy import TARGET
from networks import DESIGNED_ON, KIND, SET_ASIDE, Record, Watching, by_ties, whole_network
from scipy.special import logit

from tiefinder.errors import InputError
from tiefinder.jobs.score.expected_right import expected_right, model_error
from tiefinder.model.network import Network
from tiefinder.model.sparse import matrices
from tiefinder.model.tie_model import TieModel

MEASURED_ON = (*DESIGNED_ON, "CollegeMsg", "Bitcoin Alpha", "Madrid")
COUNTS, DRAWS, DEPTH, SHORTEST = (2, 3, 5, 8, 15, 30), 2, 100, 30


def by_circle(network: Network, count: int, rng: np.random.Generator) -> np.ndarray:
    """As suspects are chosen: each is tied to an earlier one, and shares many of their contacts."""
    ties, watched = network.ties[KIND], by_ties(network, 1, rng).tolist()
    while len(watched) < count:
        reached = ties[watched].sum(axis=0)
        is_new = ~np.isin(np.arange(network.size), watched)
        chances = (is_new * (reached > 0) * (ties @ reached + 1.0)) ** 2
        chances = chances if chances.any() else matrices.row_sizes(ties) * is_new
        watched.append(rng.choice(network.size, p=chances / chances.sum()))
    return np.array(watched)


def figures(data: Path) -> pd.DataFrame:
    rows = []
    for name in (*MEASURED_ON, *SET_ASIDE):
        whole = whole_network(data, name)
        for count, choose, seed in product(COUNTS, (by_circle, by_ties), range(DRAWS)):
            if found := _tried(Record.of(whole, Watching(choose, count / whole.size), seed), count):
                rows.append({"set_aside": name in SET_ASIDE, "watched": count} | found)
    grouped = pd.DataFrame(rows).groupby(["set_aside", "watched"])
    return grouped.mean().assign(error=lambda means: np.sqrt(means["error"]), lists=grouped.size())


def _tried(record: Record, count: int) -> dict[str, float] | None:
    try:
        model = TieModel.fit(replace(record.network, watched={KIND: record.watched}), TARGET, examined=False)
    except InputError:
        return None
    leads, scores = model.leads(record.network.size, DEPTH)
    if len(leads) < SHORTEST or model.recording.watched is None:
        return None
    right = matrices.among(leads, record.missing).sum()
    low, _, high = expected_right(scores, leads, np.full(len(leads), -1), model_error(False, count))
    error = logit((right + 1) / (len(leads) + 2)) - logit(scores.mean())
    return {"error": error**2, "held": low <= right <= high, "fewer": right < low, "more": right > high}
