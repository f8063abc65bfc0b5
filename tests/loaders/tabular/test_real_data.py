"""The public tables load with their published counts."""

import pandas as pd
import pytest
from support.data import real_data
from support.tables import facts, ids

from tiefinder.errors import InputError
from tiefinder.loaders.options import ReadOptions
from tiefinder.loaders.reading import read_source
from tiefinder.loaders.tabular.mapping_draft import draft_mapping

MADRID_TIES = "madrid/Madrid_Relations_Public_Version2.csv"


def pairs(ties):
    return {frozenset(tie[:2]) for tie in ties if tie[0] != tie[1]}


def test_noordin_top(tmp_path):
    path = real_data("noordin-top/Noordin_139_Data.xlsx")
    tables = read_source(path)
    ties = facts(tables, "type")
    counts = {"COMMUNICATION": 312, "CLASSMATES": 205, "FRIENDSHIP": 154, "KINSHIP": 49, "SOULMATES": 17}
    assert {kind: len(pairs(tie for tie in ties if tie[2] == kind)) for kind in counts} == counts
    assert tables.entities.query("declared")["scope"].value_counts().to_dict() == {
        "Person": 139,
        "Event": 49,
        "Organization": 44,
        "Location": 35,
        "Facility": 33,
        "Task": 4,
    }
    # Other spellings of four of the 139, which stay apart until an alias table joins them.
    assert set(tables.entities.query("not declared")["id"]) == {
        "Ilyas (Tukaidi)",
        "Ismail1 (Muh Ikhwn)",
        "Mohamed Saifuddin (alias Faiz)",
        "Suramto (Deni)",
    }
    (tmp_path / "mapping.toml").write_text(draft_mapping(path, ReadOptions()))
    mapped = read_source(path, ReadOptions(mapping=str(tmp_path / "mapping.toml")))
    pd.testing.assert_frame_equal(mapped.relationships, tables.relationships)


def test_madrid():
    ties = read_source(real_data(MADRID_TIES))
    people = read_source(real_data("madrid/Madrid_Nodes_Public_Version2.csv"))
    assert (len(ids(ties)), len(facts(ties)), len(pairs(facts(ties)))) == (54, 452, 226)
    assert ids(people) == ids(ties)
    assert "2003-2" in set(ties.relationships["Tie_Year"])


def test_madrid_half_years():
    with pytest.raises(InputError, match=r"line 4.*'2000-2'.*--year-parts halves"):
        read_source(real_data(MADRID_TIES), ReadOptions(time="Tie_Year"))
    ties = read_source(real_data(MADRID_TIES), ReadOptions(time="Tie_Year", year_parts="halves"))
    assert ties.relationships["time"][2] == pd.Timestamp("2000-07-01T00:00Z")


def test_caviar():
    phases = [read_source(real_data(f"caviar/phase{number}.csv")) for number in range(1, 12)]
    assert len({key for phase in phases for key in ids(phase)}) == 107
    assert len(pairs(tie for phase in phases for tie in facts(phase))) == 214


@pytest.mark.parametrize(
    ("name", "options", "counts"),
    [
        ("davis/davis.csv", {"to_type": "Organization"}, (18, 14, 89, 89)),
        ("revere/PaulRevereAppD.csv", {}, (254, 7, 319, 319)),
        ("collegemsg/CollegeMsg.txt", {}, (1899, 0, 59835, 13838)),
    ],
)
def test_counts(name, options, counts):
    tables = read_source(real_data(name), ReadOptions(**options))
    stated = facts(tables)
    assert (len(ids(tables)), len(ids(tables, "Organization")), len(stated), len(pairs(stated))) == counts
