from dataclasses import replace

import networkx as nx
import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from support.data import real_data
from support.networks import KNOWS, circles, from_graph, network_of, watching

from tiefinder import TiePredictor
from tiefinder.errors import InputError, TooLittleDataError
from tiefinder.model.evaluation import evaluate_hidden, result
from tiefinder.model.hiding import TargetFacts
from tiefinder.model.network import Target
from tiefinder.model.sparse import matrices
from tiefinder.model.tie_model import TieModel
from tiefinder.model.watching.conclusion import conclude
from tiefinder.model.watching.forgetting import Forgetting

WHOLE = circles(300)
RECORD, WATCHED, MISSING = watching(WHOLE)


def concluded(network, target=KNOWS):
    return conclude(network, target, TargetFacts(network, target))


def phones(count):
    """Call records of a few phones that never call each other. The first four contacts are shared by all."""
    own = [(phone, 20 + 40 * phone + contact) for phone in range(count) for contact in range(40)]
    return network_of(
        own + [(phone, 10 + each) for phone in range(count) for each in range(4)], 20 + 40 * count
    )


@pytest.fixture(scope="module")
def model():
    return TieModel.fit(RECORD, KNOWS)


@pytest.mark.parametrize(("share", "by_chance"), [(0.2, 0), (0.2, 0.1), (0.05, 0)])
def test_the_watched_are_worked_out(share, by_chance):
    record, watched, _ = watching(WHOLE, share, by_chance)
    found = concluded(record)
    assert (found.watched == watched).mean() > 0.95
    assert found.by_chance == pytest.approx(by_chance, abs=0.05)
    assert "seems to come from watching" in found.sentence


@pytest.mark.parametrize(
    "graph",
    [
        nx.karate_club_graph(),
        nx.les_miserables_graph(),
        nx.barabasi_albert_graph(500, 2, seed=1),
        nx.powerlaw_cluster_graph(500, 3, 0.6, seed=1),
        nx.grid_2d_graph(15, 15),
        nx.bipartite.random_graph(100, 150, 0.05, seed=1),
    ],
)
def test_hubs_and_two_sides_are_not_taken_for_watching(graph):
    assert concluded(from_graph(graph)).watched is None


def test_the_missing_ties_are_found_as_often_as_promised(model):
    pairs, scores = model.leads(50, 100)
    assert not WATCHED[pairs].any()
    assert matrices.among(pairs, MISSING).mean() > 0.5
    assert scores.mean() == pytest.approx(matrices.among(pairs, MISSING).mean(), abs=0.15)
    assert model.quality["floor"] is False


def test_a_pair_with_a_watched_end_scores_low_and_says_why(model, tmp_path):
    model.save(tmp_path)
    pairs = np.column_stack(np.triu_indices(RECORD.size, 1))
    pairs = pairs[model.recording.chances[pairs].max(axis=1) > 0.99]
    pairs = pairs[matrices.values_at(RECORD.ties["KNOWS"], pairs) == 0]
    scores = model.score(pairs)
    assert scores.max() <= 0.02
    found = TieModel.load(tmp_path).explain(*pairs[scores.argmax()])
    assert found.score == pytest.approx(scores.max())
    assert sum(term.log_odds for term in found.terms) == pytest.approx(found.log_odds, abs=1e-4)
    assert "taken as watched" in found.why


@settings(max_examples=8)
@given(st.integers(0, 1000), st.sampled_from([0.05, 0.2, 0.4]))
def test_forgetting_leaves_the_record_of_watching_the_others(seed, share):
    record, watched, _ = watching(WHOLE, share, seed=seed)
    record = replace(record, watched={"KNOWS": watched})
    forgetting, rng = Forgetting(record, KNOWS, concluded(record)), np.random.default_rng(seed)
    parts = forgetting.parts(rng)
    assert sorted(np.concatenate(parts)) == list(np.flatnonzero(watched))
    visible, lost, _ = forgetting.forget(parts[0], rng)
    still = watched & ~np.isin(np.arange(len(watched)), parts[0])
    pairs = matrices.upper_pairs(WHOLE.ties["KNOWS"])
    assert np.array_equal(matrices.upper_pairs(visible.ties["KNOWS"]), pairs[still[pairs].any(axis=1)])
    assert matrices.among(lost, pairs[~still[pairs].any(axis=1)]).all()


def test_a_second_source_has_watched_people_of_its_own():
    other, others, _ = watching(WHOLE, 0.1, seed=5)
    first, stated, _ = watching(WHOLE, 0.1)
    both = replace(first, ties={**first.ties, "MAILED": other.ties["KNOWS"]}, watched={"KNOWS": stated})
    found = concluded(both, Target(("KNOWS", "MAILED")))
    assert found.watched[stated].all()
    assert (found.watched == stated | others).mean() > 0.97
    assert "As stated, 30 of" in found.sentence
    assert "more seem" in found.sentence


def test_a_few_watched_people_do_not_decide_an_evenly_gathered_job():
    calls, stated, _ = watching(WHOLE, 0.01)
    both = replace(WHOLE, ties={**WHOLE.ties, "CALLED": calls.ties["KNOWS"]}, watched={"CALLED": stated})
    assert concluded(both, Target(("CALLED", "KNOWS"))).watched is None
    assert np.array_equal(concluded(both, Target(("CALLED",))).watched, stated)


def test_two_sides_that_mostly_keep_apart_are_not_taken_for_watching():
    messages = np.loadtxt(real_data("collegemsg") / "CollegeMsg.txt", int, skiprows=1)[:, :2]
    assert concluded(network_of(messages, 1900)).watched is None


def test_five_phones_with_few_contacts_are_noticed():
    calls = [(phone, 5 + 10 * phone + contact) for phone in range(5) for contact in range(11)]
    assert np.flatnonzero(concluded(network_of(calls, 60)).watched).tolist() == [0, 1, 2, 3, 4]


def test_a_few_phones_give_modest_leads_among_their_shared_contacts():
    model = TieModel.fit(phones(5), KNOWS)
    assert np.flatnonzero(model.recording.watched).tolist() == [0, 1, 2, 3, 4]
    pairs, scores = model.leads(10, 100)
    assert np.isin(pairs[:6], [10, 11, 12, 13]).all()
    assert 0.01 < scores[0] < 0.3


def test_one_phone_can_be_scored_but_not_tested():
    assert (TieModel.fit(phones(1), KNOWS).leads(10, 100)[1] < 0.1).all()
    with pytest.raises(TooLittleDataError, match="only one person was watched"):
        evaluate_hidden(phones(1), KNOWS)


def test_evaluate_hides_what_watching_loses():
    found = evaluate_hidden(RECORD, KNOWS, folds=2)
    assert "treated as unwatched" in found.notes[0]
    precision = found.tables[result.HEADLINE].set_index(["leads", "method"])["precision"]
    assert precision["N", result.TIEFINDER] > 4 * precision["N", result.CHANCE]


def test_the_estimator_is_told_by_labels_or_a_mask():
    names = pd.Index(RECORD.names)
    table = pd.DataFrame(RECORD.ties["KNOWS"].toarray(), names, names)
    for told in names[WATCHED], WATCHED, pd.Series(WATCHED, names)[::-1]:
        assert TiePredictor().fit(table, watched=told).watched_.equals(names[WATCHED])
    assert TiePredictor().fit(table, watched="all").watched_.empty
    for told, cause in (
        (["Nobody"], "Nobody is not"),
        ([True], "each of the 300"),
        (WATCHED * 1, "as booleans"),
        ("P1", "must be a list"),
    ):
        with pytest.raises(InputError, match=cause):
            TiePredictor().fit(table, watched=told)
