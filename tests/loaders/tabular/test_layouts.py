"""Known layouts, in harder forms than the cases have. Everyone here is invented."""

import json

import pandas as pd
import pytest
from support.tables import facts, ids, read_table, values, write_workbook

from tiefinder.errors import InputError
from tiefinder.loaders.options import ReadOptions
from tiefinder.loaders.reading import read_source, source_paths
from tiefinder.loaders.tabular.known import NO_KEYS, KnownKeys
from tiefinder.loaders.tabular.mapping_draft import draft_mapping

APOC = """_id,_labels,name,number,date,_start,_end,_type,date
0,:Suspect:Person,Ann,,,,,,
1,:Person,Bo,,,,,,
2,:Company,Acme,,,,,,
3,:BankAccount,,GB01,,,,,
4,:Crime,,,2001-02-03,,,,
,,,,,0,1,KNOWS,
,,,,,2,0,EMPLOYS,
,,,,,2,3,HOLDS,
,,,,,1,4,PARTY_TO,
"""
OFFICERS = """company_number,name,officer_role,appointed_on,date_of_birth.month,date_of_birth.year
01,"LEE, Ann",director,2015-01-05,3,1970
02,"LEE, Ann",director,2016-01-05,3,1970
02,"LEE, Ann",secretary,2016-01-05,4,1988
02,SKUA SERVICES,corporate-secretary,2016-01-05,,
"""
GEPHI = 'Source,Target,timeset\nAnn,Bo,"<[2001.0, 2002.0]; [2005.0, Infinity]>"\nBo,Cy,<empty>\n'
CYTOSCAPE = "SUID,interaction,name\n7,pays,Ann (Jr) (pays) Bo (Sr)\n8,interacts with,Cy (interacts with) Di\n"
CONTACTS = "31220 1 2 3B 3B\n31220 2 3 3B 4A\n31240 1 3 3B 4A\n"
KONECT = "% bip positive\n% 3 2 2\n1 1 2 1243000000\n1 2 1 1243000500\n2 1 5 1243000900\n"


def last_of(folder, files):
    """The last file, read with what the others say of keys."""
    known = NO_KEYS
    for name, text in files.items():
        (folder / name).write_text(text, encoding="utf-8")
        tables = read_source(folder / name, known=known)
        known += KnownKeys.of_entities(tables.entities)
    return tables


@pytest.mark.parametrize("text", [APOC, OFFICERS, GEPHI, CYTOSCAPE, CONTACTS, KONECT])
def test_a_load_names_its_layout_and_an_unedited_draft_reads_the_same(tmp_path, text):
    plain = read_table(tmp_path, text)
    assert "in the layout of" in plain.notes[1]
    (tmp_path / "mapping.toml").write_text(draft_mapping(tmp_path / "input.csv", ReadOptions()), "utf-8")
    mapped = read_table(tmp_path, text, mapping=str(tmp_path / "mapping.toml"))
    for table in ("entities", "values", "relationships"):
        pd.testing.assert_frame_equal(getattr(mapped, table), getattr(plain, table))


def test_offshore_leaks(tmp_path):
    tables = last_of(
        tmp_path,
        {
            "nodes-officers.csv": "node_id,name,sourceID\n1,Ann Lee,A\n2,Ann Lee,A\n3,SKUA LTD.,A\n4,V,A\n",
            "nodes-intermediaries.csv": "node_id,name,status,sourceID\n4,Vela & Tern,,A\n",
            "renamed.csv": "node_id,name,jurisdiction,address,sourceID\n5,Kestrel,BVI,1 Row,A\n",
            "nodes-addresses.csv": "node_id,address,name,sourceID\n6,1 Row,,A\n",
            "relationships.csv": "node_id_start,node_id_end,rel_type,link\n1,5,officer_of,director of\n"
            "3,5,officer_of,shareholder of\n4,5,intermediary_of,intermediary of\n1,2,same_name_as,same\n"
            "1,6,registered_address,residential address\n5,6,registered_address,registered address\n",
        },
    )
    assert (ids(tables), ids(tables, "Location")) == (["1"], ["6"])
    assert sorted(facts(tables, "type", "role")) == [
        ("1", "5", "MEMBER_OF", "director of"),
        ("1", "6", "LOCATED_AT", "residential address"),
        ("3", "5", "OFFICER_OF", "shareholder of"),
        ("4", "5", "INTERMEDIARY_OF", "intermediary of"),
        ("5", "6", "REGISTERED_ADDRESS", "registered address"),
    ]


def test_spaces_of_ids_keep_equal_numbers_apart(tmp_path):
    tables = last_of(
        tmp_path,
        {
            "a.csv": "id:ID(Customer-ID),name:string,x:IGNORE\n1,Ann,a\n2,Bo,b\n",
            "b.csv": ":ID(Staff),name,:LABEL\n1,Cy,Person;Clerk\n2,Acme,Company\n",
            "c.csv": ":START_ID(Customer-ID),:END_ID(Staff),:TYPE,weight:float\n1,1,MET,2\n2,2,WORKS_AT,1\n",
        },
    )
    assert sorted(facts(tables, "type", "weight")) == [
        ("Customer:1", "Staff:1", "MET", 2),
        ("Customer:2", "Staff:2", "MEMBER_OF", 1),
    ]


def test_apoc_labels_give_types(tmp_path):
    tables = read_table(tmp_path, APOC)
    named = tables.entities.set_index("id")
    assert ids(tables) == ["0", "1"]
    assert named.loc["3", ["scope", "name"]].tolist() == ["BankAccount", "GB01"]
    assert {("0", "1", "KNOWS"), ("0", "2", "MEMBER_OF"), ("2", "3", "HOLDS")} < set(facts(tables, "type"))


def test_the_advice_on_an_unknown_label_makes_people_of_it(tmp_path):
    text = ":ID,name,:LABEL\n1,Ann,Smuggler\n2,Bo,PoliceOfficer\n3,0700,CellPhone\n"
    tables = read_table(tmp_path, text)
    assert tables.entities["scope"].tolist() == ["Smuggler", "Person", "CellPhone"]
    advice = tables.notes[1].rpartition("--dry-run: ")[2].rstrip(".")
    draft = draft_mapping(tmp_path / "input.csv", ReadOptions())
    (tmp_path / "mapping.toml").write_text(draft.replace('shape = "people"', f'shape = "people"\n{advice}'))
    assert ids(read_table(tmp_path, text, mapping=str(tmp_path / "mapping.toml"))) == ["1", "2"]


def test_officers_are_told_apart_by_birth_and_companies_are_no_people(tmp_path):
    tables = read_table(tmp_path, OFFICERS)
    assert ids(tables) == ["LEE, Ann | 3 | 1970", "LEE, Ann | 4 | 1988"]
    assert ("SKUA SERVICES", "02", "CORPORATE_SECRETARY") in facts(tables, "type")


@pytest.mark.parametrize("birth", ["", ",date_of_birth"])
def test_officers_with_no_birth_date_are_not_merged_by_name(tmp_path, birth):
    rows = ["01,Ann Lee,director", "01,Ann Lee,secretary", "02,Ann Lee,director"]
    rows += ["01,Skua Ltd,secretary", "02,Skua Ltd,secretary"]
    lines = [f"company_number,name,officer_role{birth}", *(row + birth[:1] for row in rows)]
    tables = read_table(tmp_path, "\n".join(lines))
    assert ids(tables) == ["Ann Lee | 01", "Ann Lee | 02"]
    assert tables.entities["name"].tolist().count("Ann Lee") == 2
    assert ids(tables, "Organization") == ["01", "02", "Skua Ltd"]


def test_the_snapshot_of_persons_with_significant_control(tmp_path):
    held = {"natures_of_control": ["ownership-of-shares-75-to-100-percent"], "notified_on": "2016-04-06"}
    person = {"kind": "individual-person-with-significant-control", "name": "Ms Ann Lee"}
    records = [
        held | person | {"date_of_birth": {"month": 3, "year": 1970}},
        held | {"kind": "corporate-entity-person-with-significant-control", "name": "Skua"},
        {"kind": "persons-with-significant-control-statement", "notified_on": "2016-04-06"},
    ]
    lines = [json.dumps({"company_number": "01", "data": record}) for record in records]
    tables = read_table(tmp_path, "\n".join(lines), "psc-snapshot.txt")
    assert sorted(facts(tables, "type")) == [
        ("Ms Ann Lee | 3 | 1970", "01", "MEMBER_OF"),
        ("Skua", "01", "CONTROLS"),
    ]
    assert tables.relationships["start"].dt.year.tolist() == [2016, 2016]


def test_gephi_spans_and_moments(tmp_path):
    spans = read_table(tmp_path, GEPHI).relationships
    assert spans["start"].dt.year.fillna(0).tolist() == [2001, 2005, 0]
    assert spans["end"].dt.year.fillna(0).tolist() == [2002, 0, 0]
    moments = read_table(tmp_path, 'Source,Target,timeset\nAnn,Bo,"<[2001.0, 2002.0, 2004.0]>"\n')
    assert moments.relationships["time"].dt.year.tolist() == [2001, 2002, 2004]


@pytest.mark.parametrize(
    "text",
    [
        "Origen,Destino,Tipo,Peso\nAnn,Bo,Dirigida,2\nBo,Cy,No dirigida,3\n",
        "Quelle;Ziel;Typ;Gewicht\nAnn;Bo;Gerichtet;2\nBo;Cy;Ungerichtet;3\n",
        "源,目标,类型,权重\nAnn,Bo,有向的,2\nBo,Cy,无向的,3\n",
    ],
)
def test_gephi_in_other_languages(tmp_path, text):
    found = facts(read_table(tmp_path, text), "type", "directed", "weight")
    assert found == [("Ann", "Bo", "KNOWS", True, 2), ("Bo", "Cy", "KNOWS", False, 3)]


def test_cytoscape(tmp_path):
    assert facts(read_table(tmp_path, CYTOSCAPE), "type") == [
        ("Ann (Jr)", "Bo (Sr)", "PAYS"),
        ("Cy", "Di", "KNOWS"),
    ]
    assert ids(read_table(tmp_path, "SUID,name,selected,shared name\n5,Ann L.,false,Ann\n")) == ["Ann"]


def test_kumu(tmp_path):
    sheets = {
        "Elements": [["Label", "Type"], ["Ann", "Person"], ["Bo", "Person"], ["Acme", "Organization"]],
        "Connections": [["From", "To", "Type"], ["Ann", "Bo | Acme", "advises"]],
        "Sums (ignore)": [["From", "To"], ["x", "y"]],
    }
    tables = read_source(write_workbook(tmp_path / "map.xlsx", sheets))
    assert sorted(facts(tables, "type")) == [("Ann", "Acme", "MEMBER_OF"), ("Ann", "Bo", "ADVISES")]


def test_contacts_timed_from_the_start_of_a_study(tmp_path):
    tables = read_table(tmp_path, CONTACTS, "tij.dat")
    assert facts(tables, "t") == [("1", "2", 31220), ("2", "3", 31220), ("1", "3", 31240)]
    assert values(tables) == {("1", "class"): "3B", ("2", "class"): "3B", ("3", "class"): "4A"}


@pytest.mark.parametrize("text", ["1 2 1\n2 3 2\n1 3 1\n", "20 40 1\n40 60 2\n20 60 1\n"])
def test_a_weighted_list_is_no_list_of_contacts(tmp_path, text):
    assert read_table(tmp_path, text).relationships["weight"].tolist() == [1, 2, 1]


def test_a_konect_folder_and_options_that_outweigh_its_layout(tmp_path):
    (tmp_path / "meta.clubs").write_text("name: Clubs\n")
    tables = read_table(tmp_path, KONECT, "out.clubs", to_type="Event")
    assert source_paths(tmp_path) == [tmp_path / "out.clubs"]
    assert (ids(tables, "Event"), tables.relationships["weight"].tolist()) == (["1", "2"], [2, 1, 5])


def test_snap(tmp_path):
    text = "# Directed graph\n# Nodes: 3 Edges: 2\n# FromNodeId\tToNodeId\tSign\n1\t2\t1\n1\t3\t-1\n"
    assert facts(read_table(tmp_path, text), "weight") == [("1", "2", 1), ("1", "3", -1)]


def test_multinet(tmp_path):
    text = "-- invented\n#TYPE multiplex\n#LAYERS\nwork,DIRECTED\n#EDGE ATTRIBUTES\nweight,NUMERIC\n#EDGES\n"
    tables = read_table(tmp_path, text + "Ann,Bo,work,2\nBo,Cy,lunch,3\n", "net.txt")
    found = facts(tables, "type", "directed", "weight")
    assert found == [("Ann", "Bo", "WORK", True, 2), ("Bo", "Cy", "LUNCH", False, 3)]
    with pytest.raises(InputError, match="line 8: an edge is actor,actor,layer"):
        read_table(tmp_path, text + "Ann,Bo\n", "net.txt")
