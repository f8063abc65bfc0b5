import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from support.networks import KNOWS, groups_of, network_of

from tiefinder.errors import InputError
from tiefinder.model.hiding import TargetFacts, hide, target_adjacency
from tiefinder.model.network import Target
from tiefinder.model.sparse import matrices

COLLEAGUES = Target(derived=("MEMBER_OF",))


def tied_pairs(network, target):
    return set(map(tuple, matrices.upper_pairs(target_adjacency(network, target)).tolist()))


def members_only(memberships, people, **options):
    return network_of([], people, groups={"MEMBER_OF": groups_of(memberships, people, **options)})


def test_a_pair_goes_from_every_predicted_kind_and_from_times_but_stays_in_the_evidence():
    ring = matrices.symmetric(np.array([(i, (i + 1) % 20) for i in range(20)]), 20)
    network = network_of(
        matrices.upper_pairs(ring), 20, ties={"FAMILY": ring, "CONTACT": ring}, times=ring * 5.0
    )
    visible, hidden, weights = hide(network, Target(kinds=("KNOWS", "FAMILY")), np.random.default_rng(0))
    assert weights.tolist() == [1, 1]
    for matrix in visible.ties["KNOWS"], visible.ties["FAMILY"], visible.times:
        assert matrix.nnz == 36
        assert not matrices.among(matrices.entries(matrix), hidden).any()
    assert visible.ties["CONTACT"].nnz == network.ties["KNOWS"].nnz == 40


def test_a_membership_takes_only_the_ties_that_rest_on_it_alone():
    network = members_only([(0, 0), (1, 0), (2, 0), (3, 0), (0, 1), (1, 1)], 4)
    visible, hidden, weights = TargetFacts(network, COLLEAGUES).hide(np.array([0]))
    assert hidden.tolist() == [[0, 2], [0, 3]]
    assert weights.tolist() == [0.5, 0.5]
    assert visible.groups["MEMBER_OF"].members[0, 0] == 0


def test_groups_that_are_not_expanded_derive_nothing_and_are_never_hidden():
    network = members_only([(0, 0), (1, 0), (2, 1), (3, 1)], 4, expanded=np.array([True, False]))
    assert tied_pairs(network, COLLEAGUES) == {(0, 1)}
    assert len(TargetFacts(network, COLLEAGUES)) == 2


def test_members_who_never_overlapped_stay_untied():
    network = members_only(
        [(0, 0), (1, 0), (2, 0)], 3, pairs=matrices.symmetric(np.array([(0, 1), (1, 2)]), 3)
    )
    visible, hidden, _ = TargetFacts(network, COLLEAGUES).hide(np.array([0]))
    assert hidden.tolist() == [[0, 1]]
    assert tied_pairs(visible, COLLEAGUES) == {(1, 2)}


def test_hidden_memberships_are_person_and_group():
    network, target = members_only([(5, 0), (6, 1)], 7), Target(membership="MEMBER_OF")
    visible, hidden, _ = TargetFacts(network, target).hide(np.array([1]))
    assert hidden.tolist() == [[6, 1]]
    assert matrices.entries(target_adjacency(visible, target)).tolist() == [[5, 0]]


def test_an_unknown_kind_is_named():
    with pytest.raises(InputError, match="no ENEMY; it has: KNOWS"):
        hide(network_of([(0, 1)], 2), Target(kinds=("ENEMY",)), np.random.default_rng(0))


people = st.integers(0, 9)


@given(
    st.lists(st.tuples(people, people)),
    st.lists(st.tuples(people, st.integers(0, 3)), min_size=1),
    st.integers(0, 99),
)
def test_the_hidden_pairs_are_exactly_those_lost_and_no_fact_counts_twice(pairs, memberships, seed):
    network = network_of(pairs, 10, groups={"MEMBER_OF": groups_of(memberships, 10)})
    target = Target(KNOWS.kinds, COLLEAGUES.derived)
    visible, hidden, weights = hide(network, target, np.random.default_rng(seed), share=0.3)
    assert set(map(tuple, hidden.tolist())) == tied_pairs(network, target) - tied_pairs(visible, target)
    assert (weights > 0).all()
    assert weights.sum() == pytest.approx(round(weights.sum()))
    assert round(weights.sum()) <= TargetFacts(network, target).count_of(0.3)
