"""Adding a source of evidence takes one file."""

import sys
from collections import defaultdict
from dataclasses import replace

import networkx as nx
import numpy as np
import pytest
from scipy.sparse import csr_array
from support.networks import KNOWS, from_graph, groups_of

from tiefinder.loaders.exports import PHRASES
from tiefinder.model.explain.sentences import reasons
from tiefinder.model.explain.terms import term_values
from tiefinder.model.explain.wording import CHAIN
from tiefinder.model.features import sources
from tiefinder.model.features.evidence import Evidence, known_sources
from tiefinder.model.features.source import Measured
from tiefinder.model.ranking.candidates import FEW_PAIRS, shortlist
from tiefinder.model.ranking.search import Search
from tiefinder.model.sparse import matrices
from tiefinder.model.tie_model import TieModel
from tiefinder.model.training.splines import AdditiveModel

SURNAMES = """
import numpy as np
from scipy.sparse import csr_array

from tiefinder.model.features.candidates import MAJOR
from tiefinder.model.features.source import HeldSource
from tiefinder.model.features.walks import by_sharing
from tiefinder.model.sparse import matrices


class Surname(HeldSource):
    key, title = "surname", "Same surname"

    @classmethod
    def held(cls, network, target, ties):
        names, which = np.unique([name.split()[-1] for name in network.names], return_inverse=True)
        return {cls.key: matrices.from_pairs(np.c_[: network.size, which], (network.size, len(names)))}

    def candidates(self, finder):
        yield MAJOR, finder.best(self.holdings.rows, matrices.compact(self.holdings.rows.T))[0]

    def draws(self):
        yield by_sharing(self.key, csr_array(self.holdings.rows.T), 1)

    def detail(self, one):
        return "the same" if one[self.key, "product"] else "different"

    def credit(self, found):
        return found.terms[self.key] * (found.measures[self.key, "product"] > 0)

    def joins(self, pairs):
        return self.share_one_of_few(pairs, 5)

    def clauses(self, found, rows):
        return [f"both are called {found.name(a).split()[-1]}" for a in found.pairs[rows, 0]]
"""
# Of each person and not of the pair, with no matrix, no candidates and no clause.
NUMBERS = """
from tiefinder.model.features.source import EvidenceSource, Measure


class Number(EvidenceSource):
    key, title, measures = "number", "When each was first recorded", {"number": Measure(personal=True)}

    def measure(self, pairs, tied):
        return {"number low": pairs.min(axis=1), "number high": pairs.max(axis=1)}

    def detail(self, one):
        return f"as numbers {one[self.key, 'number low']:.0f} and {one[self.key, 'number high']:.0f}"
"""
PEOPLE = 1200
# Everyone has one namesake. Most are tied to theirs, and nothing else shows which pairs those are.
NAMESAKES = np.arange(PEOPLE).reshape(-1, 2)
TIED, MISSING = NAMESAKES[40:], NAMESAKES[:40]


@pytest.fixture
def add_source(tmp_path, monkeypatch):
    def add(text):
        (tmp_path / "added.py").write_text(text, encoding="utf-8")
        monkeypatch.setattr(sources, "__path__", [*sources.__path__, str(tmp_path)])
        known_sources.cache_clear()

    yield add
    sys.modules.pop(f"{sources.__name__}.added", None)
    known_sources.cache_clear()


@pytest.fixture(scope="module")
def network():
    graph = nx.gnm_random_graph(PEOPLE, 2 * PEOPLE, seed=0)
    graph.add_edges_from(TIED.tolist())
    graph.remove_edges_from(MISSING.tolist())
    return replace(from_graph(graph), names=[f"P{person} Family{person // 2}" for person in range(PEOPLE)])


def shortlisted(network):
    evidence = Evidence.of(network, KNOWS, np.random.default_rng(0))
    assert evidence.possible_pairs > FEW_PAIRS
    return matrices.among(MISSING, shortlist(evidence, 5000, 5)).mean()


def test_one_file_is_measured_trained_shortlisted_titled_and_worded(network, add_source, tmp_path):
    assert shortlisted(network) < 0.2
    add_source(SURNAMES)
    assert shortlisted(network) == 1

    TieModel.fit(network, KNOWS, examined=False).save(tmp_path)
    model = TieModel.load(tmp_path)
    assert model.evidence.measure(np.array([[0, 1], [0, 2]]))["surname", "product"].tolist() == [1, 0]
    pairs, _, why = model.leads_with_reasons(Search(5, len(MISSING)))
    assert matrices.among(MISSING, pairs).all()
    assert [text.split(";")[0].rstrip(".") for text in why] == [
        f"Both are called Family{a // 2}" for a, _ in pairs
    ]
    explanation = model.explain(0, 1)
    assert (explanation.terms[1].name, explanation.terms[1].detail) == ("Same surname", "the same")
    assert sum(term.log_odds for term in explanation.terms) == pytest.approx(explanation.log_odds)


def test_a_source_needs_only_measures_and_a_title_and_leaves_earlier_models_alone(add_source):
    network = from_graph(nx.karate_club_graph())
    earlier = TieModel.fit(network, KNOWS, examined=False)
    before = earlier.explain(3, 30)
    add_source(NUMBERS)
    assert earlier.explain(3, 30) == before
    terms = TieModel.fit(network, KNOWS, examined=False).explain(3, 30).terms
    assert ("When each was first recorded", "as numbers 3 and 30") in [(t.name, t.detail) for t in terms]


@pytest.fixture(scope="module")
def measured():
    rng, people = np.random.default_rng(0), 40
    network = from_graph(
        nx.powerlaw_cluster_graph(people, 2, 0.5, seed=0),
        ties={"FAMILY": matrices.symmetric(np.arange(20).reshape(-1, 2), people)},
        groups={"OWNS {0}": groups_of(rng.integers([people, 6], size=(150, 2)), people)},
        attributes=csr_array(rng.random((people, 8)) < 0.6),
    )
    evidence, pairs = Evidence.of(network, KNOWS, rng), np.column_stack(np.triu_indices(people, 1))
    measures = evidence.measure(pairs)
    return Measured(
        network, KNOWS, pairs, measures, evidence.sources, term_values(AdditiveModel(0, []), measures)
    )


def test_every_source_has_a_clause_by_which_an_export_is_recognised(measured):
    for source in measured.sources:
        terms = defaultdict(lambda: np.ones(len(measured.pairs)))
        clauses = source.clauses(measured, np.flatnonzero(source.credit(replace(measured, terms=terms))))
        assert any(PHRASES.search(f"{each[0].upper()}{each[1:]}.") for each in clauses), source.key
        if source.key == "chains":
            assert all(map(CHAIN.search, clauses))


def test_a_shared_group_is_told_before_the_wider_links_that_it_accounts_for(measured):
    terms = term_values(AdditiveModel(0, []), measured.measures)
    terms["wider"] += 1
    told = [text for text in reasons(replace(measured, terms=terms)) if 'by "owns {0}"' in text]
    assert any("across all kinds" in text for text in told)
    assert not any(text.startswith("Across") for text in told)
