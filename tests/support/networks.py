"""Invented networks for the tests of the tie model."""

import networkx as nx
import numpy as np

from tiefinder.model.network import Groups, Network, Target
from tiefinder.model.sparse import matrices

KNOWS = Target(kinds=("KNOWS",))


def network_of(pairs, people, **evidence):
    pairs = np.array(pairs, np.int64).reshape(-1, 2)
    ties = {
        "KNOWS": matrices.symmetric(pairs[pairs[:, 0] != pairs[:, 1]], people),
        **evidence.pop("ties", {}),
    }
    return Network([f"P{person}" for person in range(people)], ties, **evidence)


def from_graph(graph, **evidence):
    graph = nx.convert_node_labels_to_integers(graph)
    return network_of(list(graph.edges), len(graph), **evidence)


def groups_of(memberships, people, **options):
    memberships = np.array(memberships, np.int64)
    count = memberships[:, 1].max() + 1
    return Groups(
        matrices.from_pairs(memberships, (people, count)), [f"G{j}" for j in range(count)], **options
    )


def among(pairs, others):
    """Which of `pairs` are in `others`, either way round."""
    return np.isin(matrices.pair_keys(np.asarray(pairs)), matrices.pair_keys(np.asarray(others)))
