from dataclasses import replace

import numpy as np
import pytest
from scipy.sparse import csr_array
from scipy.special import logit

from tiefinder.errors import TooLittleDataError
from tiefinder.model.network import Groups, Network, Target
from tiefinder.model.papers.paper_model import PaperModel
from tiefinder.model.sparse import matrices

KNOWS = Target(kinds=("KNOWS",))
LEFT_OUT = [[3, 7], [25, 26]]


def network_of(size, pairs, **more):
    return Network([f"p{i}" for i in range(size)], {"KNOWS": matrices.symmetric(pairs, size)}, **more)


def every_pair(size):
    return np.column_stack(np.triu_indices(size, 1))


@pytest.fixture(scope="module")
def cliques():
    """Six cliques of 12, less two ties. Each clique has a town."""
    pairs = np.array([[a, b] for a, b in every_pair(72) if a // 12 == b // 12 and [a, b] not in LEFT_OUT])
    towns = csr_array(np.eye(6)[np.arange(72) // 12])
    return network_of(72, pairs, attributes=towns, attribute_names=[f"town {i}" for i in range(6)])


@pytest.fixture(scope="module")
def model(cliques):
    return PaperModel.fit(cliques, KNOWS, 0)


def test_the_ties_left_out_come_first(model):
    pairs, scores = model.leads(top=5, limit=10)
    assert sorted(pairs[:2].tolist()) == LEFT_OUT
    assert scores[1] > 0.5 > 0.05 > scores[2:].max(initial=0)
    assert model.quality["precision_at"]["N"] > 0.9


def test_a_score_is_the_same_from_either_end(model):
    pairs = every_pair(72)
    assert model.score(pairs) == pytest.approx(model.score(pairs[:, ::-1]))


@pytest.mark.parametrize("pair", [(3, 7), (0, 71)])
def test_terms_add_up_to_the_score(model, pair):
    explanation = model.explain(*pair)
    assert sum(term.log_odds for term in explanation.terms) == pytest.approx(explanation.log_odds, abs=1e-6)
    assert logit(model.score(np.array([pair]))[0]) == pytest.approx(explanation.log_odds, abs=1e-6)
    assert explanation.why == model.why(np.array([pair]))[0]
    assert explanation.shared_attributes == (["town 0"] if pair == (3, 7) else [])


def test_a_saved_model_and_a_second_fit_explain_the_same(model, cliques, tmp_path):
    model.save(tmp_path)
    assert PaperModel.load(tmp_path).explain(3, 7) == model.explain(3, 7)
    assert PaperModel.fit(cliques, KNOWS, 0).explain(3, 7) == model.explain(3, 7)


def test_a_rejected_pair_is_no_lead(cliques):
    pairs, _ = PaperModel.fit(replace(cliques, rejected=np.array([[7, 3]])), KNOWS, 0).leads(5, 10)
    assert pairs[0].tolist() == [25, 26]
    assert [3, 7] not in pairs.tolist()


def test_on_a_random_graph_scores_fall_to_the_base_rate():
    pairs = every_pair(300)
    tied = np.random.default_rng(0).random(len(pairs)) < 0.05
    scores = PaperModel.fit(network_of(300, pairs[tied]), KNOWS, 0).score(pairs[~tied])
    # A tenth of the ties, among the pairs that have none.
    assert scores.mean() == pytest.approx(0.1 * 0.05 / 0.955, rel=0.25)
    assert np.quantile(scores, 0.999) < 0.03


def test_a_missing_membership_comes_first():
    # With fewer blocks, an SVD of rank 9 has a direction to spare, and reproduces the gap itself.
    members = np.kron(np.eye(5), np.ones((10, 5)))
    members[2, 3] = 0
    groups = {"MEMBER_OF": Groups(csr_array(members), [f"g{i}" for i in range(25)])}
    network = Network([f"p{i}" for i in range(50)], {}, groups)
    pairs, _ = PaperModel.fit(network, Target(membership="MEMBER_OF"), 0).leads(5, 1)
    assert pairs.tolist() == [[2, 3]]


@pytest.mark.parametrize("pairs", [every_pair(4), every_pair(8)], ids=["few ties", "no untied pair"])
def test_nothing_to_learn_from_is_said(pairs):
    with pytest.raises(TooLittleDataError, match="load more data"):
        PaperModel.fit(network_of(pairs.max() + 1, pairs), KNOWS, 0)
