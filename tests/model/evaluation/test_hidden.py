import tracemalloc
from dataclasses import replace

import networkx as nx
import numpy as np
import pandas as pd
import pytest
from scipy.sparse import csr_array
from sklearn.metrics import average_precision_score, roc_auc_score
from support.data import real_data
from support.evaluated import KNOWS, circles, headline, network_of, ranking

from tiefinder import InputError, TooLittleDataError
from tiefinder.model.evaluation import evaluate_hidden, methods, trial
from tiefinder.model.evaluation.methods import resource_allocation
from tiefinder.model.evaluation.metrics import auc, average_precision, precision_and_recall
from tiefinder.model.evaluation.restating import restatements
from tiefinder.model.hiding import derived_ties, hide
from tiefinder.model.network import Groups, Network, Target
from tiefinder.model.sparse import matrices
from tiefinder.model.tie_model import TieModel


@pytest.fixture(scope="module")
def planted():
    return evaluate_hidden(network_of(circles(15)[0], 120), KNOWS, folds=2)


@pytest.fixture
def without_papers(monkeypatch):
    """Tuning the papers' method is most of a fold's time, so a test that never reads it leaves it out."""

    def refuse(*_, **__):
        raise TooLittleDataError("left out")

    monkeypatch.setattr(methods.PaperModel, "fit", refuse)


def test_the_headline_comes_first_and_sets_four_methods_side_by_side(planted):
    table = next(iter(planted.tables.values()))
    assert table["leads"].unique().tolist() == ["10", "50", "100", "N"]
    assert set(table["method"]) == {"tiefinder", "resource allocation", "papers' method", "chance"}
    assert table[["precision", "precision spread", "recall", "recall spread"]].notna().all(axis=None)
    assert headline(planted, "100", "recall")["tiefinder"] > 0.7
    assert not any("no better than chance" in note for note in planted.notes)


def test_the_tables_agree_with_each_other(planted):
    tested, ties = planted.tables["What was tested"], len(circles(15)[0])
    assert (tested["unlinked pairs"] == 120 * 119 // 2 - ties + tested["N"]).all()
    assert headline(planted)["chance"] == pytest.approx((tested["N"] / tested["unlinked pairs"]).mean())
    calibration, bands = planted.tables["Calibration"], planted.tables["By how well connected"]
    assert calibration["pairs"].sum() == tested["unlinked pairs"].sum()
    assert calibration["right"].sum() == bands["ties"].sum() == bands["leads"].sum() == tested["N"].sum()


def test_a_seed_gives_the_same_figures_again(planted):
    again = evaluate_hidden(network_of(circles(15)[0], 120), KNOWS, folds=2)
    assert all(table.equals(again.tables[title]) for title, table in planted.tables.items())


def test_every_method_falls_to_chance_on_a_random_graph():
    rng = np.random.default_rng(0)
    network = network_of(
        rng.integers(200, size=(2000, 2)), 200, attributes=csr_array(rng.random((200, 9)) < 0.3)
    )
    times = matrices.symmetric(matrices.upper_pairs(network.ties["KNOWS"]), 200)
    found = evaluate_hidden(replace(network, times=times), KNOWS, folds=3)
    assert ranking(found).between(0.44, 0.56).all()
    assert (headline(found) < 3 * headline(found)["chance"]).all()
    assert (ranking(found, "average precision") < 2 * headline(found)["chance"]).all()
    assert any("no better than chance" in note for note in found.notes)


def test_kinds_are_named_right_unless_they_are_shuffled(without_papers):
    pairs = circles(40)[0]

    def named_right(first):
        ties = {"A": matrices.symmetric(pairs[first], 320), "B": matrices.symmetric(pairs[~first], 320)}
        found = evaluate_hidden(replace(network_of(pairs, 320), ties=ties), Target(("A", "B")), folds=2)
        return found.tables["By kind"]["kind named right"].mean()

    assert named_right(pairs[:, 0] < 160) > 0.98
    assert named_right(np.random.default_rng(0).permutation(pairs[:, 0] < 160)) == pytest.approx(
        0.5, abs=0.12
    )


def test_random_memberships_fall_to_chance_though_they_derive_cliques(without_papers):
    members = csr_array(np.random.default_rng(0).random((300, 150)) < 0.025)
    network = Network(
        list(map(str, range(300))), {}, {"IN": Groups(members, list(map(str, range(150))), "COLLEAGUE")}
    )
    assert ranking(evaluate_hidden(network, Target(derived=("IN",)), folds=2))["tiefinder"] < 0.58
    assert ranking(evaluate_hidden(network, Target(membership="IN"), folds=2))["tiefinder"] < 0.58


@pytest.fixture(scope="module")
def revere():
    table = pd.read_csv(real_data("revere") / "PaulRevereAppD.csv", index_col=0)
    return Network(list(table.index), {}, {"MEMBER_OF": Groups(csr_array(table), list(table), "COLLEAGUE")})


def test_revere_looks_perfect_only_when_pairs_are_hidden(revere):
    cliques = matrices.upper_pairs(derived_ties(revere.groups["MEMBER_OF"]))
    assert headline(evaluate_hidden(network_of(cliques, revere.size), KNOWS, folds=1))["tiefinder"] > 0.9
    found = evaluate_hidden(revere, Target(derived=("MEMBER_OF",)), folds=2)
    tested = found.tables["What was tested"].sum()
    assert headline(found).max() < 0.4
    assert tested["out of reach"] > tested["N"] > 0


def test_a_persons_only_membership_is_counted_apart(revere, without_papers):
    found = evaluate_hidden(revere, Target(membership="MEMBER_OF"), folds=10)
    tested, only = (
        found.tables["What was tested"].sum(),
        (revere.groups["MEMBER_OF"].members.sum(axis=1) == 1).sum(),
    )
    assert tested["ties to find"] == 319
    # The few more are people whose memberships were all hidden at once.
    assert only <= tested["out of reach"] < only + 20
    assert ranking(found)["tiefinder"] > 0.65


def test_where_no_tie_is_within_reach_there_is_no_headline():
    found = evaluate_hidden(network_of(np.arange(80), 80), KNOWS, folds=2)
    assert list(found.tables) == ["What was tested"]
    assert "8 of the 8 ties" in found.notes[1]


def test_noordins_classmates_restate_its_schools(without_papers):
    book = pd.read_excel(
        real_data("noordin-top") / "Noordin_139_Data.xlsx", None, index_col=0, engine="calamine"
    )
    sheets = {name.split()[1]: csr_array(sheet.fillna(0).to_numpy(float)) for name, sheet in book.items()}
    ties = {
        name: sheets[name].maximum(sheets[name].T) for name in ("Classmates", "Communication", "Friendship")
    }
    groups = {
        name: Groups(sheets[name], list("x" * sheets[name].shape[1])) for name in ("Education", "Operations")
    }
    found = evaluate_hidden(Network(list("x" * 139), ties, groups), Target(("Classmates",)), folds=2)
    flagged = found.tables["Layers that restate each other"]
    assert flagged[["first", "second"]].to_numpy().tolist() == [["Classmates", "shared Education groups"]]
    assert ranking(found)["tiefinder"] > ranking(found)["tiefinder without restating layers"]
    assert "gives the other away" in found.notes[-1]


def test_groups_too_large_to_list_are_compared_by_sampling():
    halves, thirds = (csr_array(np.eye(parts)[np.arange(60_000) % parts]) for parts in (2, 3))
    groups = {"A": Groups(halves, "ab"), "B": Groups(halves, "cd"), "C": Groups(thirds, "efg")}
    found = restatements(Network(range(60_000), {}, groups), np.random.default_rng(0))
    assert [(each.first.name, each.second.name) for each in found] == [("A", "B")]


def test_resource_allocation_is_the_published_formula():
    graph = nx.gnm_random_graph(30, 90, seed=0)
    *ends, expected = zip(*nx.resource_allocation_index(graph), strict=True)
    score = resource_allocation(network_of(graph.edges, 30), KNOWS)
    assert score(np.column_stack(ends)) == pytest.approx(expected, abs=1e-6)


def test_figures_match_those_of_scoring_every_pair(monkeypatch, without_papers):
    whole = network_of(nx.powerlaw_cluster_graph(700, 6, 0.6, seed=0).edges, 700)
    visible, hidden, weights = hide(whole, KNOWS, np.random.default_rng(0))
    model = TieModel.fit(visible, KNOWS)
    monkeypatch.setattr(trial, "LEAST_CANDIDATES", 20_000)
    sampled = trial.run_trial(model, trial.Truth(hidden, weights, whole), [], 0)
    pairs = np.argwhere(np.triu(visible.ties["KNOWS"].toarray() == 0, 1))
    right = whole.ties["KNOWS"].toarray()[*pairs.T] > 0
    assert len(sampled.credit) < len(pairs) / 2
    for method, score in {
        "tiefinder": model.score,
        "resource allocation": resource_allocation(visible, KNOWS),
    }.items():
        scores = score(pairs)
        precision = precision_and_recall(sampled, method, np.array([len(hidden)]))[0][0]
        assert precision == pytest.approx(right[np.argsort(-scores)[: len(hidden)]].mean(), abs=0.015)
        assert auc(sampled, method) == pytest.approx(roc_auc_score(right, scores), abs=0.005)
        assert average_precision(sampled, method) == pytest.approx(
            average_precision_score(right, scores), abs=0.005
        )


def test_nothing_is_people_by_people():
    network = network_of(circles(6000)[0], 48_000)
    tracemalloc.start()
    found = evaluate_hidden(network, KNOWS, folds=1)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert ranking(found)["tiefinder"] > 0.95
    assert peak < 48_000**2 / 4


def test_bad_input():
    with pytest.raises(InputError, match="folds must be from 1 to 10"):
        evaluate_hidden(network_of(circles(3)[0], 24), KNOWS, folds=0)
    with pytest.raises(TooLittleDataError, match="too few"):
        evaluate_hidden(network_of([(0, 1), (1, 2)], 3), KNOWS)
