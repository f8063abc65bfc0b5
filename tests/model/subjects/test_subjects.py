import sys
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest
from scipy.stats import binom
from support.data import DATA, real_data

from tiefinder.model.subjects.affinity import YEAR, likely_members
from tiefinder.model.subjects.surroundings import Surroundings
from tiefinder.model.subjects.touching import Touch, Touches

# Nodes below this are people.
GROUP = 100


def around(subjects, pairs, degrees=None):
    links = np.array([*pairs, *(pair[::-1] for pair in pairs)], int).reshape(-1, 2)
    counted = np.bincount(links[:, 0], minlength=2 * GROUP)
    counted[list(degrees or {})] = list((degrees or {}).values())
    plain = np.ones(len(links)), np.full(links.shape, np.nan)
    return Surroundings(np.array(subjects), np.arange(2 * GROUP) < GROUP, counted, links, *plain)


def test_direct_touches_have_a_binomial_tail_that_grows_with_degree():
    near = around([0, 1, 2], [(0, 5), (1, 5), (0, 6), (1, 6), (2, 7)], {6: 400})
    ranked = Touches(near).ranked(10_000, crowd=100)
    assert [each.node for each in ranked] == [5, 6]
    expected = binom.logsf(1, 3, 1 - np.exp(-np.array([2, 400]) * (5 / 3) / 10_000))
    assert [each.log_chance for each in ranked] == pytest.approx(expected)


def test_separate_small_companies_beat_a_hub_and_a_seat_on_one_shared_board():
    small = [(person, 100 + at) for at in range(3) for person in (at, 5)]
    board, hub = [(person, 110) for person in (0, 1, 2, 6)], [(person, 120) for person in (0, 1, 3, 5, 7)]
    friends_of_friends = [(0, 8), (1, 9), (8, 10), (9, 10)]
    touches = Touches(around([0, 1, 2, 3], small + board + hub + friends_of_friends, {120: 5_000}))
    ranked = touches.ranked(1e6, crowd=100)
    assert [(each.node, each.separate) for each in ranked] == [(110, 3), (5, 4), (120, 3), (6, 1)]
    assert touches.of(5) == [Touch(0, 100), Touch(1, 101), Touch(2, 102), Touch(3, 120)]
    assert touches.of(110) == [Touch(0, None), Touch(1, None), Touch(2, None)]


def test_a_list_that_touches_nothing_has_nobody_near_it():
    near = around([0, 1], [])
    assert Touches(near).ranked(0, crowd=100) == []
    assert likely_members(near).size == 0


def test_serving_at_the_same_time_counts_and_the_unreached_are_not_named():
    near = around([0], [(0, 100), (1, 100), (2, 100), (3, 101)])
    years = np.tile([[10, np.inf], [0, 5], [11, 14], [10, 14]], (2, 1))
    assert likely_members(replace(near, spans=years * YEAR)).tolist() == [2, 1]


def test_it_finds_more_of_a_hidden_group_than_pagerank(monkeypatch):
    real_data("noordin-top")
    monkeypatch.setattr(sys, "path", [*sys.path, str(Path(__file__).parents[3] / "benchmarks" / "connect")])
    import hidden_groups
    import rankings

    record = hidden_groups.read_record(DATA, "Noordin Top")
    means = rankings.summary(rankings.trials(record, list(record.groups)[1::2], draws=3))[rankings.MEASURES]
    assert (means.loc[rankings.OURS] > means.loc[rankings.USUAL] + 0.02).all()
