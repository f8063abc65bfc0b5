import numpy as np
import pandas as pd
from hypothesis import given
from hypothesis import strategies as st
from support.networks import groups_of

from tiefinder.graph.publish.guess import Guess
from tiefinder.graph.publish.losses import Losses
from tiefinder.jobs.leads.track_record import quality_sentence
from tiefinder.jobs.score.expected_right import expected_right
from tiefinder.model.lists.guesses import find_guesses
from tiefinder.model.network import Network, Target


def guesses(scores, kind="COLLEAGUE", settled=None):
    """Person 0 is paired with 1 to 4, who are a board (group 0) within a large body (group 1)."""
    memberships = [(at, 0) for at in range(1, 5)] + [(at, 1) for at in range(1, 30)]
    network = Network(list(map(str, range(30))), {}, {"IN": groups_of(memberships, 30, kind="COLLEAGUE")})
    pairs = np.array([(0, at + 1) for at in range(len(scores))])
    kinds = np.full(len(pairs), kind)
    return find_guesses(network, Target(derived=("IN",)), pairs, np.array(scores), kinds, settled)


def test_a_guess_is_the_group_that_the_pairs_fill():
    assert guesses([0.4] * 4)[["end", "group"]].to_numpy().tolist() == [[0, 0]] * 4
    assert list(guesses([0.9, 0.2, 0.2, 0.2]).index) == [1, 2, 3]
    assert guesses([0.4]).empty and guesses([0.4] * 4, kind="FAMILY").empty
    assert guesses([0.4], settled={"IN": np.array([[0, 0]])})["settled"].tolist() == [True]


def test_a_lead_is_withdrawn_with_the_group_that_its_guess_names():
    key = Guess(True, "g", "Friends of Ode Varn", "MEMBER_OF").packed()
    rows = [("a", "b", "", "A as a possible member of Friends of Ode Varn", key), ("a", "c", "", None, None)]
    leads = pd.DataFrame(rows, columns=["a_key", "b_key", "why", "guess", "guess_key"], dtype=object)
    for lost in ({"g": "another name"}, {"v": "Ode Varn"}):
        assert Losses.of(lost).undermine(leads).tolist() == [True, False]


def test_leads_that_fall_together_have_a_wider_range():
    scores, apart = np.full(20, 0.5), np.arange(40).reshape(20, 2)
    of_one, none = apart * [0, 1], np.full(20, -1)
    ranges = [expected_right(scores, *each) for each in ((apart, none), (of_one, none), (of_one, none + 1))]
    assert 10 > ranges[0].low > ranges[1].low > ranges[2].low == 0
    assert 10 < ranges[0].high < ranges[1].high < ranges[2].high == 20


@given(st.lists(st.tuples(st.floats(0, 1), st.integers(0, 5), st.integers(-1, 2)), min_size=1, max_size=30))
def test_a_range_is_possible_and_near_the_sum_of_the_scores(leads):
    scores, people, numbers = map(np.array, zip(*leads, strict=True))
    low, mean, high = expected_right(scores, np.column_stack([people, 6 + np.arange(len(leads))]), numbers)
    assert 0 <= low <= high <= len(leads) and low - 1 <= mean <= high + 1


def test_a_trial_is_quoted_in_counts_and_as_its_run_describes_it():
    old = {"hidden": 9, "bands": [{"low": 0.4, "high": 0.6, "leads": 3, "right": 3}]}
    assert "other pairs, with a tenth of the known facts hidden, 3 of the 3" in quality_sentence(old)
    assert "counted as wrong" in quality_sentence(old) and "%" not in quality_sentence(old)
    said = quality_sentence(old | {"trial": "in an earlier period", "floor": False})
    assert "in an earlier period" in said and "counted as wrong" not in said
