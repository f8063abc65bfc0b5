"""No lead without something particular that joins the two, and none that is not worth a check."""

from itertools import combinations, pairwise

import networkx as nx
import numpy as np
import pytest
from scipy.sparse import csr_array
from support.networks import KNOWS, from_graph, groups_of, network_of

from tiefinder import TiePredictor
from tiefinder.model.explain.sentences import NO_REASON, ONLY_THEIR_TIE
from tiefinder.model.features.chains import go_betweens, most_joined
from tiefinder.model.features.evidence import Evidence
from tiefinder.model.papers.paper_model import PaperModel
from tiefinder.model.ranking.search import Search
from tiefinder.model.ranking.support import supported, useful
from tiefinder.model.sparse import matrices
from tiefinder.model.tie_model import TieModel


@pytest.mark.parametrize("seed", range(4))
def test_a_chain_is_real_avoids_hubs_and_is_found_wherever_there_is_a_short_one(seed):
    graph = nx.gnm_random_graph(40, 45, seed=seed)
    graph.add_edges_from((0, other) for other in range(10, 35))
    pairs = np.argwhere(~np.eye(40, dtype=bool))
    layers = Evidence.of(from_graph(graph), KNOWS, np.random.default_rng(0))
    hubs = {node for node, degree in graph.degree if degree > most_joined(layers)}
    assert hubs == {0}
    for (a, b), found in zip(pairs, go_betweens(layers.graph.ties, layers, pairs), strict=True):
        allowed = nx.restricted_view(graph, hubs - {a, b}, [(a, b)])
        steps = nx.single_source_shortest_path_length(allowed, a, cutoff=4).get(b, 1)
        chain = [a, *found[found >= 0], b]
        assert len(chain) - 1 == steps
        assert steps == 1 or all(allowed.has_edge(*step) for step in pairwise(chain))


def is_supported(network, *pairs):
    return supported(Evidence.of(network, KNOWS, np.random.default_rng(0)), np.array(pairs)).tolist()


def test_hubs_join_unless_most_people_have_them_all():
    stars = [(hub, other) for hub in (0, 1, 2) for other in (3, 4, *range(10 + 20 * hub, 50 + 20 * hub))]
    assert is_supported(network_of(stars, 100), (3, 4), (10, 11)) == [True, False]
    nominees = [(hub, client) for hub in (0, 1, 2) for client in range(3, 60)]
    assert is_supported(network_of(nominees, 100), (3, 4)) == [False]


@pytest.mark.parametrize("sort", ["groups", "attributes"])
def test_what_few_share_joins_them_and_what_many_share_does_not(sort):
    held = groups_of([(0, 0), (1, 0), *((person, 1) for person in range(60))], 100)
    evidence = {"groups": {"LOCATED_AT": held}, "attributes": held.members}
    network = network_of([(98, 99)], 100, **{sort: evidence[sort]})
    assert is_supported(network, (0, 1), (2, 3), (0, 70)) == [True, False, False]


@pytest.fixture(scope="module")
def network():
    """Two separate circles of one country. P60 is joined to P0 by a club alone, and P61 to nobody."""
    graph = nx.disjoint_union(*(nx.powerlaw_cluster_graph(30, 2, 0.5, seed=seed) for seed in (0, 1)))
    graph.add_nodes_from([60, 61])
    groups = {"OWNS": groups_of([(40, 0)], 62), "MEMBER_OF": groups_of([(0, 1), (60, 1), (5, 0)], 62)}
    return from_graph(graph, groups=groups, attributes=csr_array(np.ones((62, 1))))


@pytest.mark.parametrize("method", [TieModel, PaperModel])
def test_every_lead_names_what_joins_the_two_and_other_pairs_say_that_nothing_does(network, method):
    model = method.fit(network, KNOWS, examined=False)
    leads, _, reasons = model.leads_with_reasons(Search(100, 10_000))
    assert len(leads) and all("P" in why or "G" in why for why in reasons)
    assert not any(why.startswith(("The score reflects", "They have a similar place")) for why in reasons)
    strangers = [(a, b) for a, b in combinations(range(62), 2) if b == 61 or a < 30 <= b < 60]
    assert not matrices.among(leads, np.array(strangers)).any()
    assert set(model.why(np.array(strangers))) == {NO_REASON}


def test_a_chain_through_a_group_is_named_in_order():
    path = [(person, person + 1) for person in range(20)]
    groups = {"OWNS": groups_of([(9, 0)], 22), "MEMBER_OF": groups_of([(0, 1), (21, 1), (15, 0)], 22)}
    model = TieModel.fit(network_of(path, 22, groups=groups), KNOWS, examined=False)
    there, back, along, tied = model.why(np.array([(21, 2), (2, 21), (3, 6), (3, 4)]))
    assert "in 4 steps, through G1, then P0, then P1" in there and "through P1, then P0, then G1" in back
    assert "chain of 3 ties joins them, through P4, then P5" in along
    assert tied == ONLY_THEIR_TIE


@pytest.mark.parametrize(
    ("scores", "kept"),
    [([0.9] * 10 + [0.05, 0.04], 11), ([0.08] * 10 + [0.03, 0.01, 0.009], 12), ([0.009], 0), ([], 0)],
)
def test_a_list_stops_where_scores_stop_being_useful(scores, kept):
    assert useful(np.array(scores)) == kept


def test_separate_couples_give_no_leads():
    predictor = TiePredictor().fit(nx.Graph(np.arange(60).reshape(-1, 2).tolist()))
    assert predictor.top().empty and list(predictor.top()) == ["a", "b", "score", "rank", "why"]
    assert predictor.quality_["precision_at"]["10"] == 0
