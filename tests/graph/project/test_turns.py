from itertools import pairwise

import numpy as np
import pandas as pd
import pytest

from tiefinder.graph.project import turns


@pytest.mark.parametrize("seed", range(12))
def test_everyone_has_one_turn_and_turns_that_overlap_share_no_group(monkeypatch, seed):
    monkeypatch.setattr(turns, "TIES_A_TRANSACTION", 20)
    rng = np.random.default_rng(seed)
    count = (0, 5, 150, 400)[seed % 4]
    members = pd.DataFrame({"people": rng.integers(0, 200, count), "groups": rng.integers(200, 300, count)})
    members["sizes"] = members.groupby("groups")["people"].transform("size")
    work = pd.Series(rng.integers(1, 12, 180), rng.permutation(200)[:180])
    new = work.index[20:]
    overlapping, alone = turns.take_turns(work, new, members)
    assert sorted(person for turn in overlapping + alone for person in turn) == sorted(work.index)
    assert all(turn.isin(new).all() for turn in overlapping)
    assert count < 150 or len(overlapping) > 10
    groups = [set(members["groups"][members["people"].isin(turn)]) for turn in overlapping]
    assert all(one.isdisjoint(other) for one, other in pairwise(groups))
