from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace

import networkx as nx
import numba
import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy.sparse import csr_array
from support.networks import KNOWS, from_graph, groups_of, network_of

from tiefinder.errors import InputError, TooLittleDataError
from tiefinder.model.hiding import target_adjacency
from tiefinder.model.memory import needed_bytes
from tiefinder.model.network import Target
from tiefinder.model.ranking.search import Search
from tiefinder.model.sparse import matrices
from tiefinder.model.tie_model import TieModel


@pytest.fixture(scope="module")
def town():
    """Too large for every pair to be measured, so that leads come from the shortlist."""
    return from_graph(nx.powerlaw_cluster_graph(1500, 4, 0.6, seed=0))


@pytest.fixture(scope="module")
def model(town):
    return TieModel.fit(town, KNOWS)


def test_the_one_gap_in_a_clique_is_the_first_lead():
    graph = nx.ring_of_cliques(4, 8)
    graph.remove_edge(3, 5)
    pairs, scores = TieModel.fit(from_graph(graph), KNOWS).leads(top=5, limit=2)
    assert pairs[0].tolist() == [3, 5]
    assert scores[0] > 0.7 > 0.2 > scores[1:].max(initial=0)


def test_leads_are_open_pairs_best_first_with_their_own_scores(town, model):
    pairs, scores = model.leads(top=10, limit=2000)
    assert 500 < len(np.unique(pairs, axis=0)) == len(pairs)
    assert (pairs[:, 0] < pairs[:, 1]).all()
    assert not matrices.among(pairs, matrices.entries(town.ties["KNOWS"])).any()
    assert (np.diff(scores) <= 0).all()
    assert scores.tolist() == model.score(pairs[:, ::-1]).tolist()


def test_the_shortlist_holds_nearly_all_the_best_of_all_pairs(town, model):
    every = np.argwhere(np.triu(town.ties["KNOWS"].toarray() == 0, 1))
    best = every[np.argsort(-model.score(every))[:500]]
    assert matrices.among(best, model.leads(top=500, limit=500)[0]).mean() > 0.95


def test_a_lead_is_among_the_best_of_either_person():
    model = TieModel.fit(from_graph(nx.karate_club_graph()), KNOWS)
    every = model.leads(top=34, limit=1000)[0].tolist()
    wanted = [pair for pair in every if any(pair in [p for p in every if end in p][:2] for end in pair)]
    assert len(wanted) < len(every)
    assert model.leads(top=2, limit=1000)[0].tolist() == wanted


def test_rejected_pairs_are_never_leads_and_lower_those_like_them(town, model):
    pairs, scores = model.leads(top=10, limit=400)
    wiser = TieModel.fit(replace(town, rejected=pairs[::2, ::-1]), KNOWS)
    assert not matrices.among(wiser.leads(top=50, limit=5000)[0], pairs[::2]).any()
    assert wiser.score(pairs[1::2]).mean() < 0.9 * scores[1::2].mean()


def test_results_depend_on_the_seed_and_not_on_the_threads(town, model, monkeypatch):
    pairs, scores = model.leads(top=10, limit=300)
    monkeypatch.setattr(numba.config, "NUMBA_NUM_THREADS", 1 if numba.config.NUMBA_NUM_THREADS > 1 else 3)
    again = TieModel.fit(town, KNOWS)
    assert again.quality == model.quality
    assert again.leads(top=10, limit=300)[1].tolist() == scores.tolist()
    assert TieModel.fit(town, KNOWS, seed=1).score(pairs).tolist() != scores.tolist()


def test_several_threads_may_use_one_model(model):
    with ThreadPoolExecutor(4) as pool:
        assert list(pool.map(model.explain, range(20), range(20, 40))) == [
            model.explain(a, a + 20) for a in range(20)
        ]


@pytest.mark.parametrize("pairs", [[[0, 1500]], [[-1, 2]], [[0.5, 1]], [0, 1]])
def test_pairs_outside_the_network_are_refused(model, pairs):
    with pytest.raises(InputError):
        model.score(np.array(pairs))


def test_no_pairs_and_self_pairs_are_harmless(model):
    assert model.score(np.empty((0, 2), int)).shape == (0,)
    assert model.why(np.empty((0, 2), int)) == []
    assert model.score(np.array([[4, 4]])).tolist() == [0]


def test_too_few_ties_get_a_plain_message():
    with pytest.raises(TooLittleDataError, match="too few ties to learn from: 3"):
        TieModel.fit(from_graph(nx.path_graph(4)), KNOWS)
    with pytest.raises(TooLittleDataError, match="everyone is tied to everyone"):
        TieModel.fit(from_graph(nx.complete_graph(8)), KNOWS)


@pytest.mark.parametrize("graph", [nx.florentine_families_graph(), nx.star_graph(15), nx.ladder_graph(6)])
def test_a_handful_of_ties_is_enough_and_gives_no_certainty(graph):
    scores = TieModel.fit(from_graph(graph), KNOWS).score(
        np.argwhere(np.triu(nx.to_numpy_array(graph) == 0, 1))
    )
    assert 0 < scores.min() <= scores.max() < 0.6


people = st.integers(0, 13)


@settings(max_examples=20)
@given(
    st.lists(st.tuples(people, people), min_size=15, max_size=60, unique=True),
    st.lists(st.tuples(people, st.integers(0, 4)), min_size=12, max_size=30, unique=True),
    st.sampled_from([KNOWS, Target(("KNOWS",), ("IN",)), Target(derived=("IN",)), Target(membership="IN")]),
)
def test_any_small_network_gives_open_leads_or_says_that_it_is_too_small(pairs, memberships, target):
    groups = groups_of(memberships, 14)
    network = network_of(pairs, 14, groups={"IN": groups}, attributes=csr_array(groups.members[::-1]))
    try:
        model = TieModel.fit(network, target)
    except TooLittleDataError:
        return
    leads, scores = model.leads(top=3, limit=20)
    assert not matrices.values_at(target_adjacency(network, target), leads).any()
    assert ((scores >= 0) & (scores <= 1)).all()
    assert model.why(leads[:3]) == [model.explain(*pair).why for pair in leads[:3]]


def test_the_memory_estimate_covers_what_a_model_holds(town, model, tmp_path):
    model.save(tmp_path)
    held = sum(path.stat().st_size for path in tmp_path.iterdir())
    assert needed_bytes(town.size, town.ties["KNOWS"].nnz // 2) - needed_bytes(0, 0) > held


def test_reasons_found_with_the_leads_are_those_of_the_pairs(model):
    pairs, scores, reasons = model.leads_with_reasons(Search(5, 300))
    assert (pairs == model.leads(5, 300)[0]).all() and scores.tolist() == model.score(pairs).tolist()
    assert reasons == model.why(pairs)


def test_a_search_begun_during_the_fit_finds_the_same_leads_and_serves_no_other_model(town, model):
    search = Search(5, 300)
    pairs, scores, reasons = TieModel.fit(town, KNOWS, search=search).leads_with_reasons(search)
    assert (pairs == model.leads(5, 300)[0]).all() and scores.tolist() == model.score(pairs).tolist()
    assert reasons == model.why(pairs)
    TieModel.fit(from_graph(nx.karate_club_graph()), KNOWS, search=search)
    assert (model.leads_with_reasons(search)[0] == pairs).all()


def test_leaving_out_the_test_of_quality_changes_no_score(town, model):
    pairs, scores = model.leads(5, 300)
    unexamined = TieModel.fit(town, KNOWS, examined=False)
    assert unexamined.quality == {} and unexamined.score(pairs).tolist() == scores.tolist()
