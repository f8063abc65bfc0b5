import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from tiefinder.jobs.leads.track_record import band_of
from tiefinder.model.holdout import Exam, precision_at, score_bands


def test_a_score_on_an_edge_is_counted_in_the_band_that_is_shown_for_it():
    scores = np.array([0.05, 0.2, 0.4, 0.4, 1.0])
    quality = Exam(np.zeros((5, 2)), np.ones(5), scores > 0.3, 3).quality(scores)
    assert [band["leads"] for band in quality["bands"]] == [1, 1, 2, 0, 1]
    assert band_of(quality, 0.4) == {"low": 0.4, "high": 0.6, "leads": 2, "right": 2}
    assert quality["precision_at"] == {"10": 0.6, "50": 0.6, "100": 0.6, "N": 1}


@given(st.integers(0, 999))
def test_a_lead_that_stands_for_several_counts_as_that_many(seed):
    rng = np.random.default_rng(seed)
    scores, right, weights = rng.random(20), rng.random(20) < 0.5, rng.integers(1, 4, 20)
    all_scores, all_right, depths = scores.repeat(weights), right.repeat(weights), np.arange(1, 70)
    assert precision_at(depths, right, weights) == pytest.approx([all_right[:n].mean() for n in depths])
    for band in score_bands((0.1, 0.5, 1), scores, right, weights):
        inside = (band.low <= all_scores) & (all_scores < band.high)
        assert band[2:] == pytest.approx((inside.sum(), all_right[inside].sum(), all_scores[inside].sum()))
