"""A forecast learns from the record's own earlier futures, and from nothing later."""

from dataclasses import replace
from itertools import pairwise

import numpy as np
import pytest
from support.networks import KNOWS, groups_of, network_of
from support.records import DAY, drifting_contacts

from tiefinder.errors import TooLittleDataError
from tiefinder.model.forecast.model import fit_forecast
from tiefinder.model.forecast.past import as_of, contacts_of
from tiefinder.model.forecast.windows import Record
from tiefinder.model.hiding import derived_ties, target_adjacency
from tiefinder.model.network import History, Network, Occurrences, Target
from tiefinder.model.sparse import matrices
from tiefinder.model.tie_model import TieModel

PAIRS, TIMES = drifting_contacts(days=100)


def occurrences(pairs, times):
    return Occurrences(np.array(pairs), np.array(times, float), np.ones(len(times)))


def record(until=np.inf, times=TIMES, **evidence):
    kept = times <= until
    history = History({"KNOWS": occurrences(PAIRS[kept], times[kept])})
    return network_of(PAIRS[kept], PAIRS.max() + 1, history=history, **evidence)


@pytest.fixture(scope="module")
def forecast():
    return fit_forecast(record(90 * DAY), KNOWS, 10 * DAY)


def test_it_finds_who_will_meet_and_about_how_many_will(forecast):
    pairs, scores = forecast.leads(50, 50)
    plain, _ = TieModel.fit(record(90 * DAY), KNOWS, examined=False).leads(50, 50)
    right = matrices.among(pairs, PAIRS).sum()
    assert right > max(10, 1.5 * matrices.among(plain, PAIRS).sum())
    assert right == pytest.approx(scores.sum(), rel=0.4)


def test_its_quality_is_of_the_last_window(forecast):
    then = Record(record(90 * DAY), KNOWS)
    known = np.unique(PAIRS[TIMES <= 80 * DAY])
    new = then.pairs[then.first_tied(80 * DAY, 90 * DAY)]
    assert forecast.quality["hidden"] == np.isin(new, known).all(axis=1).sum()
    assert forecast.quality["precision_at"]["50"] > 0.15
    assert "within 10 days after the record's end (day 91 of the record)" in forecast.quality["recording"]


def test_a_saved_forecast_explains_its_scores(forecast, tmp_path):
    forecast.save(tmp_path)
    pairs, scores = forecast.leads(5, 20)
    found = TieModel.load(tmp_path).explain(*pairs[0])
    assert found.score == pytest.approx(scores[0])
    assert sum(term.log_odds for term in found.terms) == pytest.approx(found.log_odds, abs=1e-4)
    # Where it would take back what the ties in common gave, direction is shown within their term.
    names = {term.name for pair in pairs for term in forecast.explain(*pair).terms}
    assert {"How active each has been lately", "Direction of their contacts"} <= names
    assert any("in the record's last 10 days" in why for why in forecast.why(pairs))


def test_rejected_pairs_are_no_leads(forecast):
    rejected = forecast.leads(5, 5)[0]
    again = fit_forecast(record(90 * DAY, rejected=rejected), KNOWS, 10 * DAY)
    assert not matrices.among(rejected, again.leads(50, 5000)[0]).any()


def test_an_earlier_state_has_nothing_later():
    then, loaded_then = as_of(record(), 40 * DAY), record(40 * DAY)
    assert not (matrices.pattern(then.ties["KNOWS"]) != loaded_then.ties["KNOWS"]).nnz
    assert contacts_of(then, KNOWS).times.max() == 40 * DAY


def test_members_meet_when_the_later_one_joins():
    seats, years = [(0, 0), (1, 0), (0, 0), (1, 0), (2, 0), (2, 1), (3, 1)], [1, 2, 3, 4, 5, 1, -np.inf]
    history = History({}, {"MEMBER_OF": occurrences(seats, years)})
    network = Network(list("abcd"), {}, {"MEMBER_OF": groups_of(seats, 4, kind="COLLEAGUE")}, history=history)
    met = contacts_of(network, Target(derived=("MEMBER_OF",)))
    found = sorted((*pair, time) for pair, time in zip(met.pairs.tolist(), met.times, strict=True))
    assert found == [(1, 0, 2), (1, 0, 3), (2, 0, 5), (2, 1, 5), (2, 3, 1)]
    assert matrices.upper_pairs(derived_ties(as_of(network, 4).groups["MEMBER_OF"])).tolist() == [
        [0, 1],
        [2, 3],
    ]


def test_years_of_unequal_length_are_one_window_each():
    years = np.array([f"{2003 + day // 10:.0f}" for day in TIMES // DAY - 1], "datetime64[s]").astype(float)
    windows = Record(record(times=years), KNOWS).windows(365 * DAY)
    moments = np.unique(years)[::-1]
    assert [(each.last, each.start) for each in windows] == list(pairwise(moments))


def test_a_pause_in_the_record_is_not_taken_for_its_test():
    paused = record(times=np.where(TIMES > 98 * DAY, TIMES + 200 * DAY, TIMES))
    test = Record(paused, KNOWS).windows(10 * DAY)[0]
    assert (test.start, test.last) == (88 * DAY, 98 * DAY)


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("seed", [1, 6, 8])
def test_stated_derived_and_undated_ties_mix(seed):
    rng = np.random.default_rng(seed)
    people, count, moments = rng.integers([8, 60, 3], [40, 250, 12])
    pairs, seats = rng.integers(people, size=(count, 2)), rng.integers([people, 8], size=(count // 4, 2))
    pairs = pairs[pairs[:, 0] != pairs[:, 1]]
    times = rng.choice([-np.inf, *rng.choice(20, moments)], count)
    history = History(
        {"KNOWS": occurrences(pairs, times[: len(pairs)])} if seed % 3 else {},
        {"AT": occurrences(seats, times[-len(seats) :])},
        in_snapshots=True,
    )
    network = network_of(pairs, people, groups={"AT": groups_of(seats, people, kind="MET")}, history=history)
    target = Target(("KNOWS",) * (seed % 3 > 0), ("AT",) * (seed % 3 < 2))
    pairs, scores = fit_forecast(network, target, rng.integers(1, 9)).leads(5, 50)
    assert ((scores >= 0) & (scores <= 1)).all()
    assert not matrices.values_at(target_adjacency(network, target), pairs).any()


@pytest.mark.parametrize(
    ("network", "days", "message"),
    [
        (replace(record(), history=None), 10, "needs times"),
        (record(2 * DAY), 1, "at least three times"),
        (record(), 500, "covers 99 days, too little to look 500 days ahead"),
        (record(), 0.25, "1 day at a time"),
        (record(times=np.where(TIMES < 98 * DAY, DAY, TIMES)), 30, "too little history.*record, or score"),
    ],
)
def test_too_little_history_is_refused(network, days, message):
    with pytest.raises(TooLittleDataError, match=message):
        fit_forecast(network, KNOWS, days * DAY)


def test_the_horizon_that_a_refusal_advises_works():
    # After the fiftieth day, people only repeat their contacts.
    pairs = np.where((TIMES > 50 * DAY)[:, None], PAIRS[0], PAIRS)
    network = network_of(pairs, PAIRS.max() + 1, history=History({"KNOWS": occurrences(pairs, TIMES)}))
    with pytest.raises(TooLittleDataError, match='give --next "24 days"'):
        fit_forecast(network, KNOWS, DAY)
    assert isinstance(fit_forecast(network, KNOWS, 24 * DAY), TieModel)
