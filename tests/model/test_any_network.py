"""Whatever a small network holds, the models either work or say that it is too little."""

from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy.sparse import csr_array
from support.networks import groups_of, network_of

from tiefinder.errors import TooLittleDataError
from tiefinder.model.hiding import derived_ties
from tiefinder.model.kinds.model import KindModel
from tiefinder.model.network import Groups, Network, Target
from tiefinder.model.papers.paper_model import PaperModel
from tiefinder.model.sparse import matrices
from tiefinder.model.tie_model import TieModel

DENSITIES = st.sampled_from([0.3, 0.1, 0.02, 0, 0.6, 1])


def random_ties(rng, people, density):
    upper = np.triu(rng.random((people, people)) < density, 1) * rng.integers(1, 3, (people, people))
    return csr_array((upper + upper.T).astype(np.float32))


def random_rows(draw, rng, people):
    return csr_array((rng.random((people, draw(st.integers(1, 8)))) < draw(DENSITIES)).astype(np.float32))


def random_groups(draw, rng, people):
    members = random_rows(draw, rng, people)
    count = members.shape[1]
    groups = Groups(members, [f"G{j}" for j in range(count)], draw(st.sampled_from(["KNOWS", "PEER", None])))
    if draw(st.booleans()):
        groups = replace(groups, expanded=rng.random(count) < 0.7)
    if draw(st.booleans()):
        at_once = random_ties(rng, people, draw(DENSITIES)).sign()
        groups = replace(groups, pairs=matrices.compact(derived_ties(groups).sign().multiply(at_once)))
    return groups


@st.composite
def jobs(draw):
    rng, people = np.random.default_rng(draw(st.integers(0, 999))), draw(st.sampled_from([14, 25, 7, 3]))
    ties = {
        kind: random_ties(rng, people, draw(DENSITIES))
        for kind in ["KNOWS", "KIN"][: draw(st.integers(0, 2))]
    }
    relations = ["MEMBER_OF", "AT (PEER)", "AT (other)"][: draw(st.integers(0 if ties else 1, 3))]
    network = Network(
        [f"P{person}" for person in range(people)],
        ties,
        {relation: random_groups(draw, rng, people) for relation in relations},
        times=matrices.total(ties.values(), people) if draw(st.booleans()) else None,
        attributes=random_rows(draw, rng, people) if draw(st.booleans()) else None,
        rejected=matrices.upper_pairs(random_ties(rng, people, draw(st.sampled_from([0, 0.1, 1])))),
    )
    chosen = draw(st.lists(st.sampled_from([*ties, *relations]), min_size=1, unique=True))
    if chosen[0] in relations and draw(st.booleans()):
        return network, Target(membership=chosen[0])
    return network, Target(*(tuple(name for name in names if name in chosen) for names in (ties, relations)))


def check_all_uses(model):
    leads, scores = model.leads(top=3, limit=20)
    pairs = np.concatenate([leads, [[1, 0], [2, 0]]])
    assert ((scores >= 0) & (scores <= 1)).all()
    assert all(why.endswith(".") for why in model.why(pairs))
    for pair in pairs[[0, -1]]:
        explanation = model.explain(*pair)
        assert sum(term.log_odds for term in explanation.terms) == pytest.approx(
            explanation.log_odds, abs=1e-3
        )
        assert explanation.score == pytest.approx(model.score(pair[None])[0])
    return pairs


@pytest.mark.parametrize(("method", "examples"), [(TieModel, 60), (PaperModel, 15)])
def test_any_small_network_is_scored_and_explained_or_refused(method, examples):
    @settings(max_examples=examples, derandomize=True, deadline=None, database=None)
    @given(jobs())
    def check(job):
        try:
            pairs = check_all_uses(method.fit(*job))
            kinds = KindModel.fit(*job)
        except TooLittleDataError:
            return
        assert set(kinds.likeliest(pairs)) <= set(kinds.kinds)

    check()


def test_a_source_that_only_hiding_makes_is_left_out_of_the_terms():
    """Hiding one of a couple leaves a group of one, which is wider evidence. The whole network has none."""
    network = network_of(
        [], 40, groups={"IN": groups_of([(person, person // 2) for person in range(40)], 40)}
    )
    model = TieModel.fit(network, Target(derived=("IN",)))
    assert model.evidence.wider is None
    assert any(curve.source == "wider" for curve in model.curves.curves)
    check_all_uses(model)
