"""The methods that the default model is set beside."""

from collections.abc import Callable, Collection
from contextlib import suppress

import numpy as np
from scipy.sparse import csr_array, vstack

from tiefinder.errors import TooLittleDataError
from tiefinder.model.evaluation.restating import Layer, without_layers
from tiefinder.model.evaluation.result import ABLATED, ALLOCATION, PAPERS
from tiefinder.model.hiding import target_adjacency
from tiefinder.model.network import Network, Target
from tiefinder.model.papers.paper_model import PaperModel
from tiefinder.model.sparse import matrices
from tiefinder.model.sparse.overlap import Holdings
from tiefinder.model.tie_model import TieModel

Score = Callable[[np.ndarray], np.ndarray]


def fit_others(model: TieModel, giveaways: Collection[Layer], seed: int) -> dict[str, Score]:
    """Each learns from what the default model saw. The papers' method is absent if that is too little."""
    network, target = model.network, model.target
    methods: dict[str, Score] = {}
    if giveaways:
        methods[ABLATED] = TieModel.fit(
            without_layers(network, giveaways), target, seed, examined=False
        ).score
    methods[ALLOCATION] = resource_allocation(network, target)
    with suppress(TooLittleDataError):
        methods[PAPERS] = PaperModel.fit(network, target, seed, examined=False).score
    return methods


def resource_allocation(network: Network, target: Target) -> Score:
    """The sum over all go-betweens of one over their number of ties.

    From a person to a group there are two go-betweens, a group and its member, and both divide.
    """
    ties = target_adjacency(network, target)
    if target.membership is None:
        return lambda pairs: Holdings.of(ties).overlap(pairs).allocation
    among_groups = ties.T @ _shared_out(ties)
    rows = vstack([_shared_out(csr_array(ties.T)).T, among_groups], format="csr")
    return lambda pairs: (
        Holdings.of(matrices.compact(rows)).overlap(pairs + np.array([0, network.size])).product
    )


def _shared_out(rows: csr_array) -> csr_array:
    return matrices.with_values(rows, 1 / matrices.row_sizes(rows)[matrices.entry_rows(rows)])
