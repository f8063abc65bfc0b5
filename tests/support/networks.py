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


def circles(people, seed=0):
    """Overlapping circles of friends, in which some people are far more sociable than others."""
    rng = np.random.default_rng(seed)
    sociable, pairs = rng.pareto(3, people) + 1, []
    for _ in range(people // 8):
        members = rng.choice(people, 14, replace=False, p=sociable / sociable.sum())
        within = np.column_stack(np.triu_indices(len(members), 1))
        pairs.append(members[within[rng.random(len(within)) < 0.7]])
    return network_of(np.concatenate(pairs), people)


def watching(network, share=0.2, by_chance=0.0, seed=0):
    """The record that watching some people leaves, a mask of them, and the ties that it lacks."""
    rng, degrees = np.random.default_rng(seed), matrices.row_sizes(network.ties["KNOWS"])
    chosen = rng.choice(network.size, round(share * network.size), replace=False, p=degrees / degrees.sum())
    watched, pairs = np.isin(np.arange(network.size), chosen), matrices.upper_pairs(network.ties["KNOWS"])
    recorded = watched[pairs].any(axis=1) | (rng.random(len(pairs)) < by_chance)
    return network_of(pairs[recorded], network.size), watched, pairs[~recorded]
