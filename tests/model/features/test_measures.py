"""The compiled measures, against plain computations of the same things."""

import networkx as nx
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.sparse import csr_array
from support.networks import KNOWS, from_graph, groups_of, network_of

from tiefinder.model.features import neighbourhood
from tiefinder.model.features.evidence import Evidence
from tiefinder.model.features.neighbourhood import TieGraph
from tiefinder.model.features.neighbourhood_kernel import OUT_OF_REACH
from tiefinder.model.features.sources.ties import TIES
from tiefinder.model.features.svd import TruncatedSVD
from tiefinder.model.network import Target
from tiefinder.model.sparse import matrices
from tiefinder.model.training.negative_sampling import NegativeSampler

ties = st.lists(st.tuples(st.integers(0, 11), st.integers(0, 11)), min_size=1, max_size=40)
ALL_PAIRS = np.column_stack(np.triu_indices(12, 1))


def measured(adjacency, pairs):
    return TieGraph.of(adjacency).measure(pairs, matrices.values_at(adjacency, pairs) > 0)[0]


@given(ties)
def test_untied_pairs_measure_as_in_networkx(pairs):
    adjacency = network_of(pairs, 12).ties["KNOWS"]
    graph = nx.from_scipy_sparse_array(adjacency)
    untied = ALL_PAIRS[matrices.values_at(adjacency, ALL_PAIRS) == 0]
    found = measured(adjacency, untied)
    for i, (a, b, allocation) in enumerate(nx.resource_allocation_index(graph, untied.tolist())):
        assert found["allocation"][i] == pytest.approx(allocation)
        assert found["common"][i] == len(list(nx.common_neighbors(graph, a, b)))
        assert found["clustering high"][i] == pytest.approx(max(nx.clustering(graph, [a, b]).values()))
        assert found["distance"][i] == nx.shortest_path_length(graph, a).get(b, OUT_OF_REACH)


@given(ties)
def test_the_order_of_a_pair_and_its_company_change_nothing(pairs):
    adjacency = network_of(pairs, 12).ties["KNOWS"]
    together, turned = measured(adjacency, ALL_PAIRS), measured(adjacency, ALL_PAIRS[::7, ::-1])
    for name, values in turned.items():
        assert np.isfinite(together[name]).all()
        assert values.tolist() == together[name][::7].tolist()


def test_a_tied_pair_is_counted_without_its_tie():
    graph, pair = nx.karate_club_graph(), np.array([(0, 1)])
    with_tie = measured(from_graph(graph).ties["KNOWS"], pair)
    graph.remove_edge(0, 1)
    without = measured(from_graph(graph).ties["KNOWS"], pair)
    for name in (
        "common",
        "allocation",
        "three steps",
        "distance",
        "degree low",
        "clustering high",
        "likest high",
    ):
        assert with_tie[name] == pytest.approx(without[name])


def test_ties_in_common_stay_exact_where_hubs_are_read_in_part():
    adjacency = from_graph(nx.barabasi_albert_graph(300, 3, seed=0)).ties["KNOWS"]
    pairs = np.argwhere(np.triu(adjacency.toarray() == 0, 1))
    found, _ = TieGraph(adjacency, window=4).measure(pairs, np.zeros(len(pairs), bool))
    assert found["common"].tolist() == (adjacency @ adjacency).toarray()[*pairs.T].tolist()


@pytest.mark.parametrize("spokes", [5_000, 20_000, 999_999])
def test_one_huge_hub_cannot_make_a_sweep_quadratic(spokes):
    degrees = np.array([spokes, *[1] * spokes])
    steps = degrees @ np.minimum(degrees, neighbourhood.widest_window(degrees, degrees))
    assert steps <= min(neighbourhood.SWEEP_STEPS, 2000 * spokes)


def test_the_svd_restores_a_matrix_of_low_rank():
    adjacency = from_graph(nx.complete_multipartite_graph(10, 20, 30)).ties["KNOWS"]
    positions = TruncatedSVD.of(adjacency, np.random.default_rng(0))
    restored = positions.factors * positions.weights @ positions.factors.T
    assert restored == pytest.approx(adjacency.toarray(), abs=1e-3)


@pytest.mark.parametrize("target", [KNOWS, Target(membership="MEMBER_OF")])
def test_each_pair_is_sampled_as_often_as_the_sampler_says(target):
    rng = np.random.default_rng(0)
    network = from_graph(
        nx.powerlaw_cluster_graph(60, 2, 0.5, seed=0),
        ties={"FAMILY": matrices.symmetric(np.arange(20).reshape(-1, 2), 60)},
        groups={"MEMBER_OF": groups_of(rng.integers([60, 12], size=(70, 2)), 60)},
        attributes=csr_array(rng.random((60, 30)) < 0.05),
    )
    evidence, repeats = Evidence.of(network, target, rng), 600
    sampler = NegativeSampler(evidence, 500, rng)
    pairs, counts = np.unique(
        np.concatenate([sampler.draw() for _ in range(repeats)]), axis=0, return_counts=True
    )
    measures = evidence.measure(pairs)
    chances = sampler.chances(measures)
    assert len(pairs) == evidence.possible_pairs - evidence.graph.ties.nnz // 2
    assert (measures[TIES, "distance"] > 1).all()
    deviations = (counts - repeats * chances) / np.sqrt(repeats * chances * (1 - chances) + 1)
    assert abs(deviations.mean()) < 0.2
    assert deviations.std() < 1.2
