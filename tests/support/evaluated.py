"""Networks to evaluate, and reading the result."""

import numpy as np

from tiefinder.model.network import Network, Target
from tiefinder.model.sparse import matrices

KNOWS = Target(kinds=("KNOWS",))


def network_of(pairs, size, **rest):
    pairs = np.array(pairs).reshape(-1, 2)
    ties = matrices.symmetric(pairs[pairs[:, 0] != pairs[:, 1]], size)
    return Network([f"p{person}" for person in range(size)], {"KNOWS": ties}, **rest)


def circles(count, size=8, seed=0):
    """Invented circles of people, with most of the pairs in each tied; and the pairs that are not."""
    within = np.column_stack(np.triu_indices(size, 1))
    pairs = np.concatenate([within + size * circle for circle in range(count)])
    tied = np.random.default_rng(seed).random(len(pairs)) < 0.8
    return pairs[tied], pairs[~tied]


def headline(evaluation, leads="N", figure="precision"):
    """By method."""
    return evaluation.tables["Precision and recall"].set_index(["leads", "method"])[figure][leads]


def ranking(evaluation, figure="AUC"):
    return evaluation.tables["AUC and average precision"].set_index("method")[figure]
