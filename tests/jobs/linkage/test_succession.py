"""Changes of number, in invented logs."""

from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from scipy.sparse import csr_array

from tiefinder.jobs.linkage.records import Records, Sort
from tiefinder.jobs.linkage.succession import successions

MARCH, DAY = pd.Timestamp("2024-02-29").timestamp(), 86_400
Fact = tuple[str, str, float]


def records_of(facts: list[Fact]) -> Records:
    """From two titles and a day of March 2024."""
    table = pd.DataFrame(facts, columns=["a", "b", "day"])
    ends, titles = pd.factorize(table[["a", "b"]].to_numpy().ravel())
    sorts = {"imei": Sort.HANDSET, "firm": Sort.ORGANIZATION}
    return Records(
        np.array([sorts.get(title[:4], Sort.PERSON) for title in titles]),
        titles,
        pd.DataFrame({"entity": [], "name": []}),
        pd.DataFrame({"entity": [], "field": [], "value": []}),
        csr_array((len(titles), 0)),
        pd.DataFrame({"a": ends[::2], "b": ends[1::2], "seconds": MARCH + DAY * table["day"]}),
    )


def scores(facts: list[Fact]) -> dict[tuple[str, str], float]:
    records = records_of(facts)
    found = successions(records)
    return {
        (records.titles[a], records.titles[b]): 1 / (1 + np.exp(-odds)) for a, b, odds, _ in found.to_numpy()
    }


def likely(facts: list[Fact]) -> set[tuple[str, str]]:
    return {pair for pair, score in scores(facts).items() if score > 0.5}


def town(seed: int = 0) -> list[Fact]:
    """A hundred people call their neighbours and one hub, all month."""
    rng = np.random.default_rng(seed)
    calls = zip(
        rng.integers(100, size=2000), rng.integers(4, size=2000), rng.uniform(1, 31, 2000), strict=True
    )
    return [(f"p{who}", f"p{(who + step) % 100}" if step else "hub", day) for who, step, day in calls]


def phone(number: str, first: float, last: float, contacts: tuple[int, ...] = (5, 25, 45, 65)) -> list[Fact]:
    days = np.linspace(first, last, 20)
    return [(number, f"p{contacts[turn % len(contacts)]}", day) for turn, day in enumerate(days)]


def test_a_few_calls_show_a_second_phone() -> None:
    facts: list[Fact] = []
    for at, contact in enumerate("ABCDE"):
        facts += [("OLD", contact, 1 + at), ("NEW", contact, 21 + at)]
        facts += [(contact, f"X{at}", 10), (f"X{at}", f"X{(at + 1) % 5}", 11)]
    assert likely(facts) == {("OLD", "NEW")}
    assert successions(records_of(facts))["why"][0] == (
        "OLD fell silent on 5 March 2024, and from 21 March NEW took up 5 of its 5 contacts"
    )


@pytest.mark.parametrize("seed", range(3))
def test_only_the_planted_changes_are_likely(seed: int) -> None:
    assert not likely(town(seed))
    thrice = phone("one", 1, 10) + phone("two", 10.5, 20) + phone("three", 20.5, 31)
    assert likely(town(seed) + thrice) == {("one", "two"), ("two", "three")}


def test_what_counts_against() -> None:
    log, pair = town() + phone("old", 1, 15), ("old", "new")
    plain = scores(log + phone("new", 15.5, 31))[pair]
    assert plain > scores(log + phone("new", 14, 31))[pair] > 0.5
    assert pair not in scores(log + phone("new", 3, 31))
    assert not likely(log + phone("new", 15.5, 31, (10, 30, 50)))
    assert scores([*log, *phone("new", 15.5, 31), ("old", "new", 15.2)])[pair] < plain
    rivals = scores(log + phone("new", 15.5, 31) + phone("rival", 15.5, 31))
    assert rivals[pair] == pytest.approx(rivals["old", "rival"])
    assert 0.4 < rivals[pair] <= 0.5


def test_a_handset_tells_unless_many_share_it() -> None:
    log = town() + phone("old", 1, 15) + phone("new", 15.5, 31, (10, 30, 50))
    log += [("old", "imei 1", 1), ("new", "imei 1", np.nan)]
    assert likely(log) == {("old", "new")}
    assert successions(records_of(log))["why"][0].endswith("new took up its handset imei 1")
    assert not likely(log + [(f"p{who}", "imei 1", 1) for who in range(30)])


def test_seats_and_undated_ties_say_nothing() -> None:
    seats = [(who, f"firm {at}", day + at) for who, day in (("old", 1), ("new", 9)) for at in range(8)]
    log = records_of(town() + phone("old", 1, 15) + phone("new", 15.5, 31))
    undated, at_once = (replace(log, facts=log.facts.assign(seconds=when)) for when in (np.nan, MARCH))
    for records in records_of(town() + seats), undated, at_once, replace(log, facts=log.facts[:0]):
        found = successions(records)
        assert found.empty
        assert list(found) == ["a", "b", "log_odds", "why"]
