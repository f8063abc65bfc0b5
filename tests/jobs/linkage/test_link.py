"""All names are invented."""

from itertools import combinations

import networkx as nx
import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy.sparse import csr_array

from tiefinder.graph.schema.layout import LIKELY_SAME
from tiefinder.jobs.linkage.candidates import block_pairs
from tiefinder.jobs.linkage.fields import read_fields
from tiefinder.jobs.linkage.link import link
from tiefinder.jobs.linkage.matcher import Matcher
from tiefinder.jobs.linkage.records import Records

HOME = {"address": "12 High Street, Leeds", "phone": "+447700900001"}


def records(rows, ties=(), sources=0, organizations=()):
    """A row is a name, or a name and its attributes, in which | parts several values."""
    names, held = zip(*((row, {}) if isinstance(row, str) else row for row in rows), strict=True)
    values = [
        (at, field, one) for at, own in enumerate(held) for field in own for one in own[field].split("|")
    ]
    stating = np.zeros((len(rows), 2))
    stating[np.arange(len(rows)), sources] = 1
    return Records(
        np.isin(np.arange(len(rows)), organizations).astype(int),
        np.array(names, object),
        pd.DataFrame({"entity": range(len(rows)), "name": names}),
        pd.DataFrame(values, columns=["entity", "field", "value"]),
        csr_array(stating),
        pd.DataFrame(list(ties), columns=["a", "b"], dtype=int).assign(seconds=np.nan),
    )


def likely(found):
    return {(row.a, row.b): row.why for row in found.itertuples() if row.score >= LIKELY_SAME}


def test_attributes_join_records_and_keep_relatives_apart():
    found = likely(
        link(
            records(
                [
                    ("Orla Venmoor", {"dob": "1950-02-23", "passport": "X1234567|Y7654321"}),
                    ("Orla Tessel", {"Date of birth": "23/02/1950", "Passport No": "y 7654321"}),
                    ("Tavi Lorne", HOME | {"dob": "1950-07-03"}),
                    ("Tavi Lorne", HOME | {"dob": "1980-05-04"}),
                    ("Kit Lorne", HOME),
                    ("Ann Quennell", {"dob": "1970-02-03", "address": "1 Low Road"}),
                    ("Eve Quennell", {"dob": "1970-02-03", "address": "1 Low Road"}),
                    ("Bram Arosa", {"dob": "1961-01-09", "passport": "K5550001"}),
                    ("Bram Arosa", {"dob": "1961-09-01", "tax_id": "88812345"}),
                ]
            )
        )
    )
    assert found.keys() == {(0, 1), (7, 8)}
    assert found[0, 1] == (
        "For: the same date of birth (1950-02-23); the same passport (Y7654321). "
        "Against: the surnames differ."
    )
    assert "one slip" in found[7, 8] and "Against" not in found[7, 8]


def test_twins_with_like_names_stay_apart_unless_more_joins_them():
    born = {"dob": "2001-04-09", "address": "1 Low Road"}
    twins = [(f"{given} Quennell", born) for given in ("Mia", "Mya")]
    (row,) = link(records(twins)).itertuples()
    assert row.score < LIKELY_SAME and row.conflicts == ["they may be twins"]
    assert likely(link(records(twins, sources=[0, 1])))
    assert likely(link(records([(name, born | {"passport": "K5550001"}) for name, _ in twins])))
    assert likely(link(records([("Mia Quennell", born), ("Mia Quannel", born)])))


def test_rounds_end_once_nothing_changes(monkeypatch):
    rounds, improve = [], Matcher.improve
    monkeypatch.setattr(Matcher, "improve", lambda *given: rounds.append(1) or improve(*given))
    assert link(records(["Orla Venmoor", "Tavi Lorne"])).empty and len(rounds) == 1


def test_a_bare_name_does_not_join_two_namesakes():
    born = [("Orla Venmoor", {"dob": date}) for date in ("1950-02-03", "1998-07-09")]
    found = link(records([*born, "Orla Venmoor"]))
    assert not likely(found)
    assert found[["a", "b"]].to_numpy().tolist() == [[0, 2], [1, 2]]
    assert all(conflicts == ["another record fits as well"] for conflicts in found["conflicts"])


def test_a_tie_between_two_records_counts_against():
    names = ["Orla Venmoor", "ORLA VENMOOR", "Tavi Lorne"]
    assert likely(link(records(names))).keys() == {(0, 1)}
    assert not likely(link(records(names, [(0, 1)])))


def test_matched_companies_count_as_shared():
    rows = ["O. Venmoor", "Orla Venmoor", "Quarrin Ltd", "QUARRIN LIMITED", "Arosa Mills Ltd", "Arosa Mills"]
    alone = link(records(rows[:2]))["score"][0]
    found = link(records(rows, [(0, 2), (1, 3), (0, 4), (1, 5)], organizations=range(2, 6)))
    assert likely(found).keys() == {(0, 1), (2, 3), (4, 5)}
    assert "2 organizations in common" in likely(found)[0, 1]
    assert found.set_index(["a", "b"])["score"][0, 1] > alone + 0.1


def test_ties_tell_namesakes_apart_across_sources():
    rng, count = np.random.default_rng(0), 150
    words = ["".join(rng.choice([*"bdgklmnprst"], 4) + rng.choice([*"aeiou"], 4)) for _ in range(2 * count)]
    names = [f"{words[at]} {words[count + at]}" if at >= 30 else "John Smith" for at in range(count)]
    edges = np.array(nx.gnm_random_graph(count, 1500, seed=0).edges)
    ties = np.concatenate([edges[rng.random(len(edges)) < 0.6] + shift for shift in (0, count)])
    found = likely(link(records(names * 2, ties, np.repeat([0, 1], count))))
    assert found.keys() <= {(at, at + count) for at in range(count)}
    assert sum(a < 30 for a, _ in found) >= 27


@settings(max_examples=10, deadline=None, derandomize=True)
@given(st.lists(st.sampled_from(["Orla Venmoor", "Orla M. Venmoor", "Tavi Lorne"]), min_size=3, max_size=7))
def test_likely_pairs_are_whole_sets_that_respect_a_verdict(names):
    found = likely(link(records(names), different=[(0, 1)]))
    for one in nx.connected_components(nx.Graph(list(found))):
        assert not {0, 1} <= one
        assert found.keys() >= set(combinations(sorted(one), 2))


@pytest.mark.parametrize(
    ("heading", "values", "sort", "plain"),
    [
        ("birthDate", ["1970-03-02T00:00:00", "March 1970"], "birth", ["19700302", "197003"]),
        ("DOB", ["02/03/1970", "02/23/1970"], "birth", ["19700203", "19700223"]),
        ("contact", ["Orla@Example.org", "t@example.org"], "mail", ["orla@example.org", "t@example.org"]),
        ("Tel", ["07700 900001", "+44 7700 900001"], "phone", ["700900001"] * 2),
        ("Home address", ["12 High St.", "12 HIGH STREET"], "address", ["12high"] * 2),
        ("place_of_birth", ["Köln", "koln"], "birthplace", ["koln"] * 2),
        ("national_id", ["AB-12345", "ab12345", "unknown", "000000"], "identifier", ["ab12345"] * 2),
        (
            "registration_date",
            ["2020-01-02", "2020-01-02", "2021-01-02"],
            "other",
            ["20200102"] * 2 + ["20210102"],
        ),
    ],
)
def test_a_field_is_recognised(heading, values, sort, plain):
    given_ = records([("Orla Venmoor", {heading: value}) for value in values])
    (field,) = read_fields(given_.values, given_.names)
    assert (field.sort, field.rows["value"].tolist()) == (sort, plain)


def test_parts_of_the_name_and_row_numbers_are_no_fields():
    given_ = records([("Orla Venmoor", {"family": "Venmoor", "row": str(at)}) for at in range(4)])
    assert read_fields(given_.values, given_.names) == []


def test_a_common_key_gives_no_pairs_and_the_budget_holds():
    keys = pd.DataFrame({"entity": range(50_005), "key": [0] * 50_000 + [1, 1, 2, 2, 2]})
    assert len(block_pairs(keys, 1_000_000)) == 4
    assert len(block_pairs(keys, 3)) == 1


def test_cells_with_several_values_and_excel_days_are_read():
    held = [
        {"dob": "dd/mm/1958; 1961-04-12", "passport": "AB998877 or 720011223"},
        {"dob": "22383", "passport": "720011223"},
    ]
    given = records([("Orla Venmoor", each) for each in held])
    birth, passport = read_fields(given.values, given.names)
    assert birth.rows["value"].tolist() == ["1958", "19610412", "19610412"]
    assert passport.rows["value"].tolist() == ["ab998877", "720011223", "720011223"]


def test_companies_formed_together_stay_apart():
    names = ["Quarrin Ltd", "Quarrin (UK) Ltd", "Tessel Bidco Ltd", "Tessel Midco Ltd"]
    rows = [(name, HOME | {"company number": f"0910017{at}"}) for at, name in enumerate(names)]
    found = link(records(rows, organizations=range(4)))
    assert not likely(found)
    assert not found["why"].str.contains("the same name|same company number").any()


def test_initials_propose_a_company_but_never_make_it_likely():
    names = ["NUMC", "Northern Ural Mining Company", "B.O.V.", "Bank of Vela Plc", "Nia Una May Cole"]
    given = records(names, organizations=[0, 1, 2, 3])
    found = link(given)
    assert [(row.a, row.b) for row in found.itertuples()] == [(0, 1), (2, 3)]
    assert "NUMC may be short for Northern Ural Mining Company" in found["why"][0]
    assert not likely(found)
    assert list(link(given, different=[(0, 1)])["a"]) == [2]
    assert list(link(given, listed=np.arange(5) == 0)["a"]) == [0]
