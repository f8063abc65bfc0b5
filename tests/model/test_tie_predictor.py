import subprocess
import sys

import networkx as nx
import numpy as np
import pandas as pd
import pytest
from scipy.sparse import coo_matrix, csc_array, triu
from sklearn.base import clone
from sklearn.exceptions import NotFittedError

from tiefinder import InputError, TiePredictor

GRAPH = nx.les_miserables_graph()
DENSE = nx.to_numpy_array(GRAPH)
TABLE = nx.to_pandas_adjacency(GRAPH)


@pytest.fixture(scope="module")
def fitted():
    return TiePredictor().fit(GRAPH)


def test_it_follows_the_conventions(fitted):
    fresh = clone(fitted).set_params(random_state=3)
    assert fresh.get_params() == {"random_state": 3}
    assert fitted.n_people_ == 77
    for use in lambda: fresh.top(1), lambda: fresh.score_pairs([(0, 1)]), lambda: fresh.explain(0, 1):
        with pytest.raises(NotFittedError):
            use()


def test_a_graph_is_answered_in_its_own_labels(fitted):
    leads = fitted.top(5)
    assert leads.columns.tolist() == ["a", "b", "score", "rank", "why"]
    assert leads["rank"].tolist() == [1, 2, 3, 4, 5]
    assert all(a in GRAPH and b in GRAPH and b not in GRAPH[a] for a, b in leads[["a", "b"]].to_numpy())
    assert fitted.score_pairs(leads[["b", "a"]]).tolist() == leads["score"].tolist()
    assert fitted.explain(leads["a"][0], leads["b"][0]).why == leads["why"][0]


@pytest.mark.parametrize(
    "adjacency",
    [DENSE, DENSE + np.eye(77), coo_matrix(DENSE), triu(csc_array(DENSE)), TABLE, TABLE.iloc[:, ::-1]],
)
def test_every_form_of_one_network_gives_the_same_leads(fitted, adjacency):
    assert TiePredictor().fit(adjacency).top(5)["score"].tolist() == fitted.top(5)["score"].tolist()


def test_weights_may_come_apart_from_the_ties(fitted):
    assert (
        TiePredictor().fit(DENSE > 0, weights=DENSE).top(5)["score"].tolist()
        == fitted.top(5)["score"].tolist()
    )


def test_tuples_can_be_labels():
    predictor = TiePredictor().fit(nx.grid_2d_graph(5, 5))
    best = predictor.top(1).iloc[0]
    assert predictor.score_pairs([(best["a"], best["b"])]).tolist() == [best["score"]]


def test_further_evidence_is_matched_by_label_and_excluded_pairs_are_no_leads(fitted):
    initials = pd.get_dummies(pd.Series({name: name[0] for name in sorted(GRAPH)}))
    best = tuple(fitted.top(1).loc[0, ["a", "b"]])
    other = {"FAMILY": nx.Graph([("Valjean", "Cosette")])}
    predictor = TiePredictor().fit(
        GRAPH, initials, memberships=initials, ties=other, times=TABLE, exclude=[best]
    )
    explanation = predictor.explain("Javert", "Joly")
    assert explanation.shared_attributes == ["J"]
    assert explanation.shared_groups == [("memberships", initials.columns.get_loc("J"))]
    assert best not in set(predictor.top(100)[["a", "b"]].itertuples(index=False, name=None))


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ({"adjacency": DENSE[:5]}, "must be square"),
        ({"adjacency": DENSE[0]}, "must be a matrix"),
        ({"adjacency": -DENSE}, "not negative"),
        ({"adjacency": DENSE * np.nan}, "finite"),
        ({"adjacency": [["a", "b"]]}, "only numbers"),
        ({"adjacency": np.zeros((9, 9))}, "too few ties"),
        ({"adjacency": nx.Graph()}, "too few ties"),
        ({"adjacency": DENSE, "attributes": np.ones((3, 2))}, "each of the 77 people"),
        ({"adjacency": GRAPH, "attributes": TABLE.rename({"Joly": "Jolly"})}, "labelled with the people"),
        ({"adjacency": DENSE, "ties": [DENSE]}, "must map"),
        ({"adjacency": DENSE, "exclude": [(0, 77)]}, "77 is not one of the people"),
        ({"adjacency": DENSE, "exclude": [0, 1]}, "list of pairs"),
    ],
)
def test_bad_input_names_its_cause(arguments, cause):
    with pytest.raises(InputError, match=cause):
        TiePredictor().fit(**arguments)


def test_the_model_itself_imports_neither_scikit_learn_nor_the_slow_parts_of_scipy():
    slow = {"sklearn", "numba", "scipy.linalg", "scipy.special"}
    code = f"import sys, tiefinder.model.tie_model; sys.exit(any(map(sys.modules.get, {slow})))"
    assert subprocess.run([sys.executable, "-c", code], check=False).returncode == 0
