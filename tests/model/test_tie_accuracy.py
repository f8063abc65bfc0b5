"""Plant the answer, hide it, and ask for it."""

from dataclasses import replace

import networkx as nx
import numpy as np
import pytest
from scipy.io import loadmat
from scipy.sparse import csr_array
from sklearn.metrics import roc_auc_score
from support.data import real_data
from support.networks import KNOWS, from_graph, groups_of, network_of

from tiefinder.model.hiding import hide
from tiefinder.model.network import Target
from tiefinder.model.sparse import matrices
from tiefinder.model.tie_model import TieModel


def found_again(network, target=KNOWS, seed=0):
    """The model fitted without a tenth, its scores for as many leads, and which of them were hidden."""
    visible, hidden, _ = hide(network, target, np.random.default_rng(seed))
    model = TieModel.fit(visible, target)
    pairs, scores = model.leads(top=50, limit=len(hidden))
    right = (pairs[:, None] == hidden).all(axis=2).any(axis=1)
    # A list that stops short counts as wrong for the rest.
    return model, scores, np.pad(right, (0, len(hidden) - len(right)))


def hidden_auc(network):
    rng = np.random.default_rng(0)
    visible, hidden, _ = hide(network, KNOWS, rng)
    others = matrices.distinct_pairs(rng.integers(network.size, size=(5000, 2)))
    pairs = np.concatenate([hidden, others[matrices.values_at(network.ties["KNOWS"], others) == 0]])
    return roc_auc_score(np.arange(len(pairs)) < len(hidden), TieModel.fit(visible, KNOWS).score(pairs))


def test_a_random_graph_gives_chance_and_low_scores():
    network = from_graph(nx.gnp_random_graph(600, 0.03, seed=0))
    model, scores, right = found_again(network)
    assert hidden_auc(network) == pytest.approx(0.5, abs=0.04)
    assert (scores < 0.05).all()
    assert right.mean() < 0.02
    assert model.quality["precision_at"]["N"] < 0.02


def test_small_random_graphs_give_no_confident_lead():
    for seed in range(5):
        model = TieModel.fit(from_graph(nx.gnp_random_graph(50, 0.12, seed=seed)), KNOWS)
        assert (model.leads(top=1, limit=1)[1] < 0.3).all()


def test_random_memberships_are_not_found_again_through_their_cliques():
    memberships = np.random.default_rng(0).integers([400, 60], size=(800, 2))
    network = network_of([], 400, groups={"IN": groups_of(memberships, 400)})
    model, scores, right = found_again(network, Target(derived=("IN",)))
    assert max(right.mean(), model.quality["precision_at"]["N"]) < 0.08
    assert (scores < 0.3).all()


@pytest.mark.parametrize(
    "make",
    [
        lambda seed: nx.random_geometric_graph(50, 0.25, seed=seed),
        lambda seed: nx.planted_partition_graph(5, 10, 0.7, 0.03, seed=seed),
        lambda seed: nx.powerlaw_cluster_graph(50, 3, 0.7, seed=seed),
    ],
)
def test_fifty_people_do_no_worse_than_resource_allocation(make):
    ours, theirs = [], []
    for seed in range(8):
        network = from_graph(make(seed))
        model, _, right = found_again(network, seed=seed)
        visible = nx.from_scipy_sparse_array(model.network.ties["KNOWS"])
        best = sorted(nx.resource_allocation_index(visible), key=lambda lead: -lead[2])[: len(right)]
        ours.append(right.mean())
        theirs.append(np.mean([network.ties["KNOWS"][a, b] for a, b, _ in best]))
    assert np.mean(ours) > np.mean(theirs) - 0.04


def test_leads_are_right_about_as_often_as_their_scores_say():
    _, scores, right = found_again(from_graph(nx.random_geometric_graph(3000, 0.05, seed=0)))
    for low, high in (0.4, 0.7), (0.7, 0.9), (0.9, 1):
        band = (scores > low) & (scores <= high)
        assert band.sum() > 100
        # Distance decides these ties outright, which smooth curves understate. Overstating is the harm.
        assert -0.05 < right[band].mean() - scores[band].mean() < 0.15


def test_complete_data_is_recognised_so_that_its_bands_hold_too():
    quality = TieModel.fit(from_graph(nx.random_geometric_graph(2000, 0.05, seed=0)), KNOWS).quality
    assert quality["hidden_share"] == 0.1
    for band in quality["bands"]:
        assert band["low"] - 0.1 < band["right"] / band["leads"] < band["high"] + 0.1


def test_facebook_beats_resource_allocation_which_finds_45_percent():
    ties = matrices.pattern(loadmat(real_data("link-prediction") / "facebook.mat")["net"])
    visible, hidden, _ = hide(network_of(matrices.entries(ties), 4039), KNOWS, np.random.default_rng(0))
    leads = TieModel.fit(visible, KNOWS).leads(top=50, limit=len(hidden))[0]
    assert matrices.among(leads, hidden).mean() > 0.495


@pytest.fixture(scope="module")
def couples():
    """400 couples among random ties: nothing in the ties themselves tells who belongs with whom."""
    pairs = np.arange(800).reshape(-1, 2)
    return pairs, network_of([*pairs, *np.random.default_rng(0).integers(800, size=(400, 2))], 801)


@pytest.mark.parametrize("source", ["attributes", "groups", "ties"])
def test_other_evidence_finds_what_the_ties_cannot(couples, source):
    pairs, network = couples
    homes = groups_of([(person, person // 2) for person in range(800)], 801)
    evidence = {
        "attributes": homes.members,
        "groups": {"LIVES_AT": replace(homes, expanded=np.zeros(400, bool))},
        "ties": {**network.ties, "FAMILY": matrices.symmetric(pairs, 801)},
    }
    assert found_again(network)[2].mean() < 0.1
    assert found_again(replace(network, **{source: evidence[source]}))[2].mean() > 0.35


@pytest.mark.parametrize("source", ["attributes", "groups"])
def test_someone_with_no_ties_gets_the_right_leads(couples, source):
    homes = groups_of([*((person, person // 2) for person in range(800)), (800, 7)], 801)
    evidence = {"attributes": homes.members, "groups": {"LIVES_AT": homes}}
    pairs, _ = TieModel.fit(replace(couples[1], **{source: evidence[source]}), KNOWS).leads(
        top=2, limit=10_000
    )
    assert sorted(pairs[pairs[:, 1] == 800][:2, 0]) == [14, 15]


@pytest.mark.parametrize("source", ["ties", "times"])
def test_strong_or_recent_ties_count_for_more(source):
    """Only the strong, or the recent, ties close their triangles."""
    rng = np.random.default_rng(0)
    strong = matrices.symmetric(np.array(nx.random_regular_graph(3, 500, seed=0).edges), 500)
    closing = matrices.upper_pairs(csr_array(strong @ strong))
    pairs = [
        *matrices.upper_pairs(strong),
        *closing[rng.random(len(closing)) < 0.5],
        *rng.integers(500, size=(2000, 2)),
    ]
    plain = network_of(pairs, 500)
    amounts = plain.ties["KNOWS"] + 9 * strong
    weighed = replace(plain, **{source: {"KNOWS": amounts} if source == "ties" else amounts})
    assert found_again(weighed)[2].mean() > found_again(plain)[2].mean() + 0.03


def test_a_missing_membership_is_found_through_ties_to_members():
    memberships = [(person, person // 6) for person in range(900)]
    network = from_graph(
        nx.planted_partition_graph(150, 6, 0.7, 0.001, seed=0), groups={"IN": groups_of(memberships, 900)}
    )
    model, _, right = found_again(network, Target(membership="IN"))
    assert right.mean() > 0.85
    assert "of its members" in model.why(model.leads(top=1, limit=1)[0])[0]
