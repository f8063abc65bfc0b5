"""What is a table of people and what is not, and the keys, names and values that one gives."""

import pytest
from support.tables import facts, ids, read_table

from tiefinder import InputError

OFAC = """36,"QUARRIN AIRLINES",-0- ,"CUBA",-0- ,-0- ,-0- ,-0- ,-0- ,-0- ,-0- ,-0-
173,"VENMOOR, Orla","individual","SDGT","Director",-0- ,-0- ,-0- ,-0- ,-0- ,-0- ,"DOB 1961; POB Quay."
424,"SEA WREN","vessel","IRAN",-0- ,"9HA","Tanker",-0- ,"500","Malta",-0- ,-0-
"""
OFAC_HEADER = "ent_num,SDN_Name,SDN_Type,Program,Title,Call_Sign,Vess_type,Tonnage,GRT,Flag,Owner,Remarks\n"
UK = """Last Updated,01/02/2024
Name 6,Name 1,Name 2,DOB,Group Type,Group ID
VENMOOR,Orla,Maeve,00/00/1961,Individual,173
VENMORE,Orla,,00/00/1961,Individual,173
QUARRIN AIRLINES,,,,Entity,36
"""
OPENSANCTIONS = """id,schema,name,aliases,birth_date,identifiers
173,Person,Orla Venmoor,"Venmore, O.;Орла",1961;1962-03-04,007
36,Company,Quarrin,,,
"""
MAIL = """id,MetadataSubject,MetadataTo,MetadataFrom,ExtractedBodyText
1,Hello,Bo Lorne,Ann Vey,A secret
2,Again,Cy Tessel,Ann Vey,Another
"""
BANKS = "id,originator_bank,beneficiary_bank,amount\n1,Quarrin,Tessel,50\n2,Lorne,Skua,70\n"
LOANS = "id,date,lender,borrower\n1,2020-01-01,Ann,Bo\n2,2020-01-02,Bo,Cy\n3,2020-01-03,Ann,Cy\n"


def stated(tables, id_, name):
    rows = tables.values[tables.values["name"] == name]
    return rows["value"][tables.entities["id"].to_numpy()[rows["entity"]] == id_].tolist()


@pytest.mark.parametrize(
    ("text", "field", "expected"),
    [
        (OFAC, "date_of_birth", [1961]),
        (OFAC_HEADER + OFAC, "Call_Sign", []),
        (UK, "also_named", ["VENMORE Orla"]),
        (OPENSANCTIONS, "aliases", ["Venmore, O.", "Орла"]),
        (OPENSANCTIONS, "birth_date", ["1961", "1962-03-04"]),
    ],
)
def test_sanctions_lists(tmp_path, text, field, expected):
    tables = read_table(tmp_path, text)
    assert (ids(tables), ids(tables, "Organization")) == (["173"], ["36"])
    assert "venmoor" in tables.entities.set_index("id")["name"]["173"].lower()
    assert stated(tables, "173", field) == expected


def test_aliases_are_no_ties_and_a_cell_may_hold_several(tmp_path):
    tables = read_table(tmp_path, "name,aka,dob\nAnn Lee,Ann Li; Nan | A. Lee,1961\nAnn Li,Ann Lee,1970\n")
    assert tables.relationships.empty
    assert stated(tables, "Ann Lee", "aka") == ["Ann Li", "Nan", "A. Lee"]


def test_namesakes_and_swapped_names_keep_their_own_records(tmp_path):
    rows = ["ann,lee,0810,19560409,r1", "lee,ann,2119,19560409,r2", "ann,lee,2119,,r3", ",lee,2119,,r4"]
    tables = read_table(tmp_path, "\n".join(["given_name,surname,postcode,date_of_birth,record_id", *rows]))
    assert ids(tables) == ["r1", "r2", "r3", "r4"]
    assert tables.entities["name"].tolist() == ["ann lee", "lee ann", "ann lee", "lee"]
    assert stated(tables, "r1", "postcode") == ["0810"]


@pytest.mark.parametrize(
    ("text", "one", "other", "people"),
    [
        (MAIL, "MetadataFrom", "MetadataTo", ["Ann Vey", "Bo Lorne", "Cy Tessel"]),
        (BANKS, "originator_bank", "beneficiary_bank", []),
        (LOANS, "lender", "borrower", ["Ann", "Bo", "Cy"]),
    ],
)
def test_the_rows_of_a_log_are_no_people(tmp_path, text, one, other, people):
    with pytest.raises(InputError, match=f"between '{one}' and '{other}'.*--from and --to.*--shape people"):
        read_table(tmp_path, text)
    tables = read_table(tmp_path, text, from_column=one, to_column=other)
    assert ids(tables) == people
    assert "secret" not in tables.relationships.to_csv()
    assert ids(read_table(tmp_path, text, shape="people"))[:2] == ["1", "2"]


@pytest.mark.parametrize(
    "text",
    [
        "id,valid_from,valid_to,rank\na,2001-01-01,2002-01-01,x\nb,2002-01-01,2003-01-01,y\n",
        "id,age,moved_from,moved_to\na,31,Quay,Holm\nb,45,Holm,Quay\n",
        "id,date,home_town,work_town\na,2001-01-01,Quay,Holm\nb,2002-01-01,Holm,Quay\n",
    ],
)
def test_people_need_no_names(tmp_path, text):
    assert ids(read_table(tmp_path, text)) == ["a", "b"]


def test_numbered_contacts_are_no_weights(tmp_path):
    def ring(*steps):
        return "".join(" ".join(str((n + step) % 7 + 1) for step in (0, *steps)) + "\n" for n in range(7))

    tables = read_table(tmp_path, ring(1, -1))
    assert {("1", "2"), ("1", "7")} <= set(facts(tables)) and "weight" not in tables.relationships
    with pytest.raises(InputError, match=r"weights or more people.*--to 2"):
        read_table(tmp_path, ring(1, 2))
    assert facts(read_table(tmp_path, ring(1, 2), to_column="2"), "weight")[0] == ("1", "2", 3)
