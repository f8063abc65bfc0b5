from collections import Counter
from datetime import UTC, datetime

import pytest
from support.data import real_data
from support.loaded import by_id, facts, labelled, load, values_of

from tiefinder.errors import InputError
from tiefinder.loaders.reading import read_source

OLD = """<DynamicNetwork><MetaMatrix><nodes>
<nodeset type="agent"><node id="1" title="Orla"><properties><property name="age" type="double" value="37"/>
  <property name="role" type="string" value="cook"/><property name="role" type="string" value="pilot"/>
  </properties><measures><measure name="degree" value="3"/></measures></node><node id="007"/></nodeset>
<nodeset type="location" id="Places"><node id="1"/></nodeset>
<nodeset type="emotion"><node id="glee"/></nodeset></nodes><networks>
<graph id="Agent x Agent" sourceType="agent" targetType="agent" isDirected="false">
  <edge source="1" target="007" type="binary"/><edge source="007" target="ghost" value="2.5"/>
  <edge source="1" target="1" type="double" value="0.000"/></graph>
<graph id="hosts" sourceType="Location" targetType="Agent"><edge source="1" target="007"/></graph>
<graph id="feels" sourceType="agent" targetType="emotion">
  <edge source="1" target="glee" type="string" value="often"/></graph>
</networks></MetaMatrix></DynamicNetwork>"""

TWO_SETS = """<MetaNetwork date="2014-01-01T02:00:00+02:00"><nodes>
<nodeset type="Agent" id="Cooks"><propertyIdentities><propertyIdentity id="pans" type="number"/>
  </propertyIdentities><node id="1"><property id="pans" value="3"/></node><node id="2"/></nodeset>
<nodeset type="Agent" id="Pilots"><node id="1"/></nodeset></nodes><networks>
<network id="co-work" sourceType="Agent" source="Cooks" targetType="Agent" target="Pilots">
<link source="1" target="1"/></network></networks></MetaNetwork>"""


@pytest.mark.parametrize(
    ("name", "ties"),
    [
        ("padgett.xml", {"PADGM": 40, "PADGB": 30}),
        ("highlandPolopaTribes.xml", {"GAMAPOS": 58, "GAMANEG": 58}),
    ],
)
def test_real_counts(name, ties):
    tables = read_source(real_data(f"dynetml/{name}"))
    assert len(labelled(tables, "Person")) == len(tables.entities) == 16
    assert Counter(tables.relationships["type"]) == ties


def test_periods_are_snapshots():
    tables = read_source(real_data("dynetml/my_output.xml"))
    ties = tables.relationships
    assert Counter(tables.entities["labels"]) == {("Person",): 50, ("Knowledge",): 20}
    assert (len(ties), ties["snapshot"].max(), ties["period"].iloc[-1]) == (53_971, 21, "timeperiod_19")
    assert Counter(ties["type"][ties["snapshot"] == 1]) == {
        "HAS_KNOWLEDGE": 193,
        "INTERACTION_SPHERE_NETWORK": 1974,
    }


def test_a_cut_off_file_is_refused():
    with pytest.raises(InputError, match=r"my_ouput\.xml, line 1.*cut off"):
        read_source(real_data("dynetml/my_ouput.xml"))


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_the_old_dialect(tmp_path, encoding):
    tables = load(tmp_path / "invented.xml", OLD.encode(encoding))
    assert facts(tables, "term", "directed") == [
        ("007", "KNOWS", "ghost", "Agent x Agent", False),
        ("007", "LOCATED_AT", "1", "hosts", True),
        ("1", "FEELS", "glee", "feels", True),
        ("1", "KNOWS", "007", "Agent x Agent", False),
    ]
    assert tables.entities["scope"].tolist() == ["Person", "Person", "Location", "Emotion", "Person"]
    assert [id_ for id_, declared in by_id(tables, "declared").items() if not declared] == ["ghost"]
    assert tables.entities["name"][0] == "Orla"
    assert values_of(tables, "1", "role") + values_of(tables, "1", "age") == ["cook", "pilot", 37]
    assert tables.relationships["weight"].dropna().tolist() == [2.5]
    assert tables.relationships["value"].dropna().tolist() == ["often"]


def test_sets_of_one_type_keep_a_shared_id_apart(tmp_path):
    tables = load(tmp_path / "invented.xml", TWO_SETS)
    assert tables.entities["scope"].tolist() == ["Person/Cooks", "Person", "Person/Pilots"]
    tie = tables.relationships.iloc[0]
    assert (tie["from_entity"], tie["to_entity"], tie["type"]) == (0, 2, "CO_WORK")
    assert tie["time"] == datetime(2014, 1, 1, tzinfo=UTC)
    assert values_of(tables, "1", "pans") == [3]


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (TWO_SETS.replace(' target="Pilots"', ""), "line 6: several node sets"),
        (OLD.replace("0.000", "0,000"), "line 9: the value '0,000'"),
        (OLD.replace('<node id="007"/>', "<node/>"), "line 4: a <node> has no id"),
        ("<DynamicNetwork/>", "holds no people"),
    ],
)
def test_unclear_files_are_refused(tmp_path, text, cause):
    with pytest.raises(InputError, match=cause):
        load(tmp_path / "invented.xml", text)
