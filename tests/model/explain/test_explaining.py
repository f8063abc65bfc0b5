import json
import re
from dataclasses import replace
from itertools import pairwise

import networkx as nx
import numpy as np
import pytest
from scipy.special import expit
from support.networks import KNOWS, from_graph, groups_of, network_of

from tiefinder.errors import InputError
from tiefinder.model.explain.sentences import NO_HELP
from tiefinder.model.features.words import shared_attributes
from tiefinder.model.network import Target
from tiefinder.model.ranking.search import Search
from tiefinder.model.sparse import matrices
from tiefinder.model.tie_model import TieModel


@pytest.fixture(scope="module")
def network():
    """Six cliques in a ring, each a group with a trade of its own; P3 and P5 lack their tie, P42 has none."""
    graph = nx.ring_of_cliques(6, 7)
    graph.remove_edge(3, 5)
    graph.add_node(42)
    groups = groups_of([(person, person // 7) for person in range(42)], 43)
    ties = from_graph(graph).ties["KNOWS"]
    return from_graph(
        graph,
        ties={"FAMILY": matrices.symmetric(np.array([(3, 20), (5, 20)]), 43)},
        groups={"MEMBER_OF": groups},
        times=matrices.with_values(ties, 1.0 + matrices.entry_rows(ties) + ties.indices),
        attributes=groups.members,
        attribute_names=[f"trade: T{j}" for j in range(6)],
    )


@pytest.fixture(scope="module")
def model(network):
    return TieModel.fit(network, KNOWS)


@pytest.mark.parametrize("pair", [(3, 5), (0, 1), (2, 24), (2, 42)])
def test_terms_add_up_to_the_score(model, pair):
    explanation = model.explain(*pair)
    assert explanation.terms[0].name == "Baseline"
    assert sum(term.log_odds for term in explanation.terms) == pytest.approx(explanation.log_odds, abs=1e-9)
    assert expit(explanation.log_odds) == explanation.score == model.score(np.array([pair]))[0]
    assert explanation.terms == model.explain(*pair[::-1]).terms


def test_the_evidence_is_named(model):
    explanation = model.explain(3, 5)
    assert sorted(explanation.shared_people) == [0, 1, 2, 4, 6, 20]
    assert explanation.shared_groups == [("MEMBER_OF", 0)]
    assert explanation.shared_attributes == ["trade: T0"]
    assert explanation.paths == []
    assert "5 ties in common, including P2 and P4" in explanation.why
    assert "both belong to g0" in explanation.why.lower()


@pytest.mark.parametrize("target", [Target(derived=("MEMBER_OF",)), Target(membership="MEMBER_OF")])
def test_the_caution_for_memberships_is_a_term_too(network, target):
    model = TieModel.fit(network, target)
    # Models of earlier versions have a highest score in place of the doubt.
    earlier = replace(model, curves=replace(model.curves, doubt=0, highest=0.5))
    for explanation in model.explain(3, 0), earlier.explain(3, 0):
        assert sum(term.log_odds for term in explanation.terms) == pytest.approx(explanation.log_odds)
        assert next(term.log_odds for term in explanation.terms if term.name == "Caution") < 0
    rest = sum(term.log_odds for term in explanation.terms if term.name != "Caution")
    assert explanation.score == pytest.approx(expit(rest) / 2)


@pytest.mark.parametrize(
    ("keys", "titles", "why"),
    [
        (["USED_FACILITY"], ["Shared facilities"], "Both used G0."),
        (["LOCATED_AT"], ["Shared places"], "Both are recorded at G0."),
        (
            ["WORKS_FOR (COLLEAGUE)"],
            ['Shared "works for" links (colleague)'],
            'Both are linked to G0 by "works for".',
        ),
        (
            ["PARTICIPATED_IN (CONTACT)", "PARTICIPATED_IN (other)"],
            ["Shared events (contact)", "Other shared events"],
            "Both took part in G0.",
        ),
    ],
)
def test_a_shared_group_is_told_once_in_plain_words(keys, titles, why):
    couples = np.arange(200).reshape(-1, 2)
    homes = groups_of(
        [(person, person // 2) for person in range(200)], 200, pairs=matrices.symmetric(couples, 200)
    )
    model = TieModel.fit(network_of(couples[1:], 200, groups=dict.fromkeys(keys, homes)), KNOWS)
    explanation = model.explain(0, 1)
    assert {term.name for term in explanation.terms if "hared" in term.name} == set(titles)
    assert explanation.why.lower().count("both") == 1
    assert why[1:-1] in explanation.why


@pytest.mark.parametrize(
    ("names", "words"),
    [
        (["bio mentions moon"], 'the word "moon" in their bio'),
        (["bio mentions moon", "bio mentions tide"], 'the words "moon" and "tide" in their bio'),
        (["home_town: a: b", "retired"], 'the home town "a: b" and the attribute "retired"'),
        (["note: he mentions it"], 'the note "he mentions it"'),
    ],
)
def test_attributes_are_told_in_plain_words(names, words):
    assert shared_attributes(names) == words


def test_distant_people_get_their_shortest_chains(network, model):
    graph = nx.from_scipy_sparse_array(network.ties["KNOWS"] + network.ties["FAMILY"])
    paths = model.explain(2, 31).paths
    assert paths
    for path in paths:
        assert (path[0], path[-1], len(path) - 1) == (2, 31, nx.shortest_path_length(graph, 2, 31))
        assert all(graph.has_edge(*step) for step in pairwise(path))


def test_no_evidence_is_invented_for_a_stranger(model):
    explanation = model.explain(2, 42)
    assert explanation.score < 0.05
    assert not (explanation.shared_people or explanation.shared_groups or explanation.paths)
    assert "P" not in explanation.why


def test_a_person_cannot_be_explained_against_themselves(model):
    with pytest.raises(InputError, match="P3 is named twice"):
        model.explain(3, 3)


@pytest.mark.parametrize("target", [KNOWS, Target(derived=("MEMBER_OF",)), Target(membership="MEMBER_OF")])
def test_a_saved_model_explains_and_ranks_the_same(network, target, tmp_path):
    model = TieModel.fit(network, target)
    model.save(tmp_path)
    files = len(list(tmp_path.iterdir()))
    model.save(tmp_path)
    loaded = TieModel.load(tmp_path)
    assert len(list(tmp_path.iterdir())) == files
    assert {path.suffix for path in tmp_path.iterdir()} == {".npy", ".json"}
    assert (loaded.target, loaded.quality) == (target, json.loads(json.dumps(model.quality)))
    assert loaded.explain(8, 5) == model.explain(8, 5)
    assert loaded.leads(3, 20)[1].tolist() == model.leads(3, 20)[1].tolist()


def test_a_missing_foreign_or_pickled_model_is_refused(model, tmp_path):
    with pytest.raises(InputError, match="score again"):
        TieModel.load(tmp_path)
    model.save(tmp_path)
    np.save(next(tmp_path.glob("*.npy")), np.array([print], object))
    with pytest.raises(InputError, match="cannot be read"):
        TieModel.load(tmp_path)
    (tmp_path / "model.json").write_text('{"format": 99, "renamed": {}}')
    with pytest.raises(InputError, match=r"another version.*format 99.*score again"):
        TieModel.load(tmp_path)


# Words of a reason, and the term that measures what they cite.
CITING = {
    "ties in common|^both are tied to": "Ties in common",
    "resemble": "Others with similar ties",
    "a chain of": "Chains between them",
    "both belong to": "Shared groups",
    "across all kinds|other ties and groups": "Links through other ties and groups",
    "another kind": "Another kind of tie",
    "they share": "Shared attributes",
    "similar place": "Place in the whole network",
    "how many ties": "How well connected each is",
}


def test_no_reason_cites_what_its_term_counts_against():
    chance, people = np.random.default_rng(0), 60
    groups = groups_of([(at, at // 10 if at % 3 else chance.integers(12)) for at in range(people)], people)
    family = matrices.symmetric(chance.permutation(people).reshape(-1, 2), people)
    graph = nx.planted_partition_graph(6, 10, 0.5, 0.03, seed=0)
    network = from_graph(graph, ties={"FAMILY": family}, groups={"MEMBER_OF": groups})
    model = TieModel.fit(network, KNOWS, examined=False)
    pairs, scores, reasons = model.leads_with_reasons(Search(10, 150))
    grouped = 0
    for pair, score, why in zip(pairs.tolist(), scores, reasons, strict=True):
        found = model.explain(*pair)
        assert found.why == why and expit(sum(x.log_odds for x in found.terms)) == pytest.approx(score, 1e-4)
        grouped += any("overlapping" in term.detail for term in found.terms)
        for clause in why.lower().split("; "):
            name = next(name for words, name in CITING.items() if re.search(words, clause))
            (term,) = (each for each in found.terms if name in each.name)
            assert (term.log_odds < 0) == (NO_HELP in clause)
    assert grouped
