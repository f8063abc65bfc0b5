"""Registers of officers, as a company agent exports them. Everyone here is invented."""

import pytest
from support.tables import facts, ids, write_workbook

from tiefinder.loaders.options import ReadOptions
from tiefinder.loaders.reading import read_source

HEADINGS = ["Company Name", "Officer Name", "Position", "Appointed", "Resigned", "Date of Birth"]
ROWS = [
    ["Kestrel Ltd", "LEE, Ann", "Director", "2010-01-20", "2012-03-01", "1950-03-03"],
    ["Kestrel Ltd", "ROE, Bo", "Nominee Director", "2011-01-20", "", "1961-02-02"],
    ["Vela Ltd", "ROE, Bo", "Beneficial Owner", "2011-01-20", "", "1961-02-02"],
]


def read(tmp_path, rows):
    return read_source(write_workbook(tmp_path / "book.xlsx", {"Sheet1": rows}), ReadOptions())


@pytest.mark.parametrize("heading", ["Officer Name", "Name of officer", "Name"])
def test_a_register_gives_offices_dates_and_births(tmp_path, heading):
    tables = read(tmp_path, [[HEADINGS[0], heading, *HEADINGS[2:]], *ROWS])
    assert [(a, b, role.lower()) for a, b, role in facts(tables, "role")] == [
        (person, company, role.lower()) for company, person, role, *_ in ROWS
    ]
    assert [tables.relationships[end].notna().sum() for end in ("start", "end")] == [3, 1]
    assert list(tables.values["name"]) == ["Date of Birth"] * 2


def test_namesakes_born_in_different_years_stay_apart(tmp_path):
    namesake = ["Vela Ltd", "LEE, Ann", "Director", "2014-01-20", "", "1981-09-09"]
    tables = read(tmp_path, [HEADINGS, *ROWS, namesake])
    assert len(ids(tables)) == 3
    assert "'LEE, Ann' has two years of birth" in " ".join(tables.notes)


@pytest.mark.parametrize(("job", "memberships"), [("director", 2), ("welder", 0)])
def test_one_row_for_each_is_a_register_only_if_they_hold_offices(tmp_path, job, memberships):
    rows = [["Ann Lee", "May 1966", "Kestrel Ltd", "director"], ["Bo Roe", "July 1970", "Kestrel Ltd", job]]
    assert len(read(tmp_path, [["Name", "Born", "Company", "Role"], *rows]).relationships) == memberships


def test_an_officer_that_is_one_of_the_companies_is_no_person(tmp_path):
    rows = [["Amber Foundation", *ROWS[0][1:]], ["Vela Ltd", "AMBER FOUNDATION", "Shareholder", "", "", ""]]
    assert ids(read(tmp_path, [HEADINGS, *ROWS, *rows])) == ["LEE, Ann", "ROE, Bo"]


def test_a_numbered_sheet_of_companies_describes_those_that_the_officers_name(tmp_path):
    companies = [
        ["Company No.", "Company Name", "Status"],
        [7, "Kestrel Ltd", "live"],
        [8, "Vela Ltd", "gone"],
    ]
    path = write_workbook(tmp_path / "book.xlsx", {"Officers": [HEADINGS, *ROWS], "Companies": companies})
    tables = read_source(path, ReadOptions())
    assert sorted(ids(tables, "Organization")) == ["Kestrel Ltd", "Vela Ltd"]
    assert {"live", "gone"} <= set(tables.values["value"])


def test_a_registered_office_is_a_place_and_does_not_displace_the_company(tmp_path):
    rows = [
        ["Name", "Registered Office", "Company", "Role"],
        *([row[1], "1 Quay St", row[0], row[2]] for row in ROWS),
    ]
    assert {each[1] for each in facts(read(tmp_path, rows), "role")} == {"Kestrel Ltd", "Vela Ltd"}
    assert set(read(tmp_path, [row[:2] for row in rows]).relationships["type"]) == {"LOCATED_AT"}
