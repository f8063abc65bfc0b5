"""People and companies in one sheet, as a reporter keeps them. Everyone here is invented."""

import pytest
from support.tables import facts, ids, read_table, write_workbook

from tiefinder.errors import InputError
from tiefinder.loaders.options import ReadOptions
from tiefinder.loaders.reading import read_source
from tiefinder.loaders.tabular.mapping_draft import draft_mapping

LINKS = [
    ["Who", "Linked to", "How connected?", "When"],
    ["Ann", "Bo", "friend", "25/03/2019"],
    ["Bo", "Cy", "family", ""],
    ["Ann", "Kestrel Ltd", "director of", "01/02/2020"],
    ["Kestrel Ltd", "Cy", "employs", ""],
    ["Kestrel Ltd", "Vela Trust", "owns", ""],
]
CAST = [
    ["Full name", "Person or company?"],
    ["Ann", "Person"],
    ["Kestrel Ltd", "company"],
    ["Bo", ""],
    ["Cy", "individual"],
    ["Vela Trust", "trust"],
]


@pytest.mark.parametrize("mapped", [False, True])
def test_companies_in_the_cast_never_become_people(tmp_path, mapped):
    path = write_workbook(tmp_path / "book.xlsx", {"Links": LINKS, "Cast": CAST})
    mapping = tmp_path / "mapping.toml"
    mapping.write_text(draft_mapping(path, ReadOptions()), encoding="utf-8")
    tables = read_source(path, ReadOptions(mapping=str(mapping) if mapped else None))
    assert ids(tables) == ["Ann", "Bo", "Cy"]
    assert ids(tables, "Organization") == ["Kestrel Ltd", "Vela Trust"]
    assert sorted(facts(tables, "type", "row")) == [
        ("Ann", "Bo", "FRIEND", 2),
        ("Ann", "Kestrel Ltd", "MEMBER_OF", 4),
        ("Bo", "Cy", "FAMILY", 3),
        ("Cy", "Kestrel Ltd", "MEMBER_OF", 5),
        ("Kestrel Ltd", "Vela Trust", "LINKED_TO", 6),
    ]
    director = tables.relationships.set_index("row").loc[4]
    assert (director["role"], str(director["time"].date())) == ("DIRECTOR_OF", "2020-02-01")


@pytest.mark.parametrize(
    ("row", "message"),
    [(["Skua", "yacht"], "row 7.*'yacht' is no type"), (["Ann", "company"], "both a person and a group")],
)
def test_an_unclear_type_is_refused(tmp_path, row, message):
    path = write_workbook(
        tmp_path / "book.xlsx",
        {"Links": LINKS, "People": [[*each, f"n{at}"] for at, each in enumerate([*CAST, row])]},
    )
    with pytest.raises(InputError, match=message):
        read_source(path, ReadOptions())


def test_a_company_that_nothing_marks_is_pointed_out(tmp_path):
    tables = read_table(tmp_path, "source,target\nAnn,Bo\nBo,Kestrel Ltd\n")
    assert any("Read 'Kestrel Ltd' as a person" in note for note in tables.notes)


def test_a_job_is_not_a_type(tmp_path):
    tables = read_table(tmp_path, "id,name,job\n1,Ann,sales person\n2,Bo,company director\n3,Cy,business\n")
    assert ids(tables) == ["1", "2", "3"]


@pytest.mark.parametrize("written", ["c. 2017", "c.2017", "circa 2017", "~2017", "2017?", "about Jan 2017"])
def test_a_rough_date_is_read(tmp_path, written):
    tables = read_table(tmp_path, f"source,target,date\nAnn,Bo,{written}\nBo,Cy,2019-03-02\n")
    assert [time.year for time in tables.relationships["time"]] == [2017, 2019]
