"""Files read together, and checked. Everyone here is invented."""

import pandas as pd
import pytest
from support.graphs import contents, write
from support.tables import facts, ids

from tiefinder import InputError, Workspace
from tiefinder.jobs.ingest.job import reload
from tiefinder.jobs.ingest.loads import Joining
from tiefinder.jobs.ingest.read import read_file
from tiefinder.jobs.ingest.sense.together import make_sense
from tiefinder.loaders.options import ReadOptions

TYPED = "id,name,type\np1,Ann Lee,person\np2,Bo Ray,person\nc1,Kestrel,company\n"
LINKS = "source,target\np1,c1\nc1,p2\np1,p2\n"
HANDLES = "name,eyes,handle\nAnn Lee,green,al\nBo Ray,blue,br\nCy Orr,blue,co\n"
BY_HANDLE = "source,target\nal,br\nbr,co\n"
CLUBS = "".join(f"{club},{name}\n" for club in "XYZ" for name in ("Ann", "Bo", "Cy", "Di"))


def read(folder, *texts, join=False, **options):
    paths = [write(folder, f"file{letter}.csv", text) for letter, text in zip("abc", texts, strict=False)]
    incoming = [read_file(path, ReadOptions(**options)) for path in paths]
    return [each.tables for each in make_sense(None, {}, incoming, Joining(join))]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Ann,Bo,Cy,Di\nBo,Cy\nCy,Di\nDi\nEd\n", "Ann-Bo Ann-Cy Ann-Di Bo-Cy Cy-Di"),
        ("1 2 3 4\n2 3 4\n3 4\n4\n", "1-2 1-3 1-4 2-3 2-4 3-4"),
        ("Ann: Bo, Cy\nBo: Cy\nCy:\n", "Ann-Bo Ann-Cy Bo-Cy"),
        ("name,friend1,friend2\nAnn,Bo,Cy\nBo,Cy,\nCy,Ann,Di\n", "Ann-Bo Ann-Cy Bo-Cy Cy-Ann Cy-Di"),
        ('name,friends\nAnn,"Bo, Cy"\nBo,Cy\nCy,Ann\n', "Ann-Bo Ann-Cy Bo-Cy Cy-Ann"),
        ("source,target\nAnn,Bo|Cy\nBo,Di\n", "Ann-Bo Ann-Cy Bo-Di"),
        ('source,target\nLee,"Lee, Ann"\nBo,Lee\n', "Bo-Lee Lee-Lee,_Ann"),
        ("Ann,works_with,Bo\nCy,reports_to,Di\n", "Ann-Bo Cy-Di"),
        ("2020-01-02,Ann,Bo\n2020-01-03,Bo,Cy\n", "Ann-Bo Bo-Cy"),
        ("Ann -> Bo\nBo -> Cy\n", "Ann-Bo Bo-Cy"),
        ("Ann pays Bo\nCy owes Ann\n", "Ann-Bo Cy-Ann"),
        ("source;target;lien\nAnn;Bo;oui\nBo;Cy;non\n", "Ann-Bo"),
        ("1,2,3\n2,3,1\n3,4,2\n", "1-2 2-3 3-4"),
        ("source,target,connected\nAnn,Bo,1\nBo,Cy,0\n", "Ann-Bo"),
        ("source,target,type\nAnn,Bo,1\nBo,Cy,0\n", "Ann-Bo Bo-Cy"),
    ],
)
def test_the_ends_of_ties_are_found(tmp_path, text, expected):
    (tables,) = read(tmp_path, text)
    assert " ".join(sorted(f"{a}-{b}".replace(" ", "_") for a, b in facts(tables))) == expected


@pytest.mark.parametrize("header", ["Vorname,Name", "Nombre,Apellidos", "name,surname"])
def test_a_part_of_a_name_is_no_key(tmp_path, header):
    assert ids(read(tmp_path, f"{header},age\nAnn,Lee,3\nBo,Lee,4\nAnn,Ray,5\n")[0]) == [
        "Ann Lee",
        "Ann Ray",
        "Bo Lee",
    ]


@pytest.mark.parametrize(
    ("texts", "cause", "advice", "people"),
    [
        (["id,name\n1,Ann Lee\n1,Bo Ray\n"], "two names.*--join", {"join": True}, "1"),
        (
            ["name,dob,sex\nAl,1970-01-02,m\nAl,1981-03-04,m\n"],
            "two birth dates.*--join",
            {"join": True},
            "Al",
        ),
        (["source,target\nAnn,2020-01-01\nBo,2020-01-02\n"], "holds times.*--from", None, None),
        (
            ["source,target,x\nAnn,owes_to,Bo\nBo,knows,Cy\n"],
            "relations",
            {"from_column": "1", "to_column": "3"},
            "Ann Bo Cy",
        ),
        (
            [CLUBS],
            "--from 2 --to 1$",
            {"from_column": "2", "to_column": "1", "to_type": "Event"},
            "Ann Bo Cy Di",
        ),
        (["source,target,start,end\nAnn,Bo,2009,2001\n"], "row 2: ends on 2001", None, None),
        (["Ann->Bo\nBo->Cy\n"], "two people in each cell", None, None),
        (["id,name\n001,Ann\n002,Bo\n", "source,target\n1,2\n"], "no tie names anyone", None, None),
        ([f"id,name\n{'é' * 4100},Ann\n"], "entry 1.*too long", None, None),
    ],
)
def test_a_senseless_reading_stops_and_its_advice_is_right(tmp_path, texts, cause, advice, people):
    with pytest.raises(InputError, match=cause):
        read(tmp_path, *texts)
    if advice:
        assert ids(read(tmp_path, *texts, **advice)[0]) == people.split()


def test_what_only_looks_odd_loads(tmp_path):
    (tables,) = read(tmp_path, "id,name,born\n1,Ann Lee,1970\n1,ANN LEE,1970-03-04\n")
    assert ids(tables) == ["1"]
    rows = "".join(f"a{at},a{at + 1},2001,2009\n" for at in range(20))
    (tables,) = read(tmp_path, f"source,target,start,end\n{rows}a0,a5,2009,2001\n")
    assert "row 22 ends on 2001" in tables.notes[-1]


def test_a_source_with_no_entities_is_checked_too(tmp_path):
    aliases, _ = read(tmp_path, "alias,same_as\np1,p2\n", LINKS)
    assert aliases.aliases == [("p1", "p2")]


def test_to_type_does_not_make_groups_of_people(tmp_path):
    with pytest.raises(InputError, match="both a person and a group"):
        read(tmp_path, "source,target\nAnn,Bo\nBo,Cy\nCy,Kestrel\n", to_type="Organization")


def test_a_node_table_says_what_two_sides_are(tmp_path):
    listed = "name,type\nX,club\nY,club\nZ,club\nAnn,person\nBo,person\nCy,person\nDi,person\n"
    assert ids(read(tmp_path, CLUBS, listed)[0], "Organization") == ["X", "Y", "Z"]


@pytest.mark.parametrize(
    ("column", "person", "thing"),
    [("type", "author", "paper"), ("bipartite", 0, 1), ("group", "Person", "Ship"), ("mode", "a", "b")],
)
def test_a_column_of_types_is_not_ignored(tmp_path, column, person, thing):
    nodes = f"id,{column},name\nann,{person},Ann\nbo,{person},Bo\nx,{thing},X\ny,{thing},Y\n"
    ties = "source,target\nann,x\nann,y\nbo,x\nbo,y\n"
    if column == "mode":
        with pytest.raises(InputError, match="every tie joins a 'a' to a 'b'"):
            read(tmp_path, nodes, ties)
        assert len(ids(read(tmp_path, nodes, ties, to_type="Person")[1])) == 4
        nodes = nodes.replace(",a,", ",person,").replace(",b,", ",event,")
    assert [ids(each) for each in read(tmp_path, nodes, ties)] == [["ann", "bo"]] * 2


def test_people_and_companies_may_each_be_numbered_from_one(tmp_path):
    people, companies = "id,name\n1,Ann\n2,Bo\n3,Cy\n", "id,name,type\n1,Kite,company\n2,Skua,company\n"
    assert ids(read(tmp_path, "source,target\n1,2\n2,3\n", people, companies)[0]) == ["1", "2", "3"]
    with pytest.raises(InputError, match="--to-type Organization"):
        read(tmp_path, "source,target\n1,2\n3,1\n", people, companies)


def test_namesakes_stay_apart_under_the_key_that_ties_use(tmp_path):
    nodes, _ = read(tmp_path, f"{HANDLES}Ann Lee,blue,al2\n", BY_HANDLE)
    assert ids(nodes) == ["al", "al2", "br", "co"]


def test_ties_that_use_another_column_join_the_same_people(tmp_path):
    _, by_handle, by_name = read(
        tmp_path, HANDLES, BY_HANDLE, "source,target\nAnn Lee,Cy Orr\nBo Ray,Ann Lee\n"
    )
    assert ids(by_handle) == ids(by_name)


def test_a_dry_run_says_facts_in_words(tmp_path):
    seats = write(
        tmp_path, "seats.csv", "person,company,role,start\nOrla Venmoor,Quarrin Ltd,director,2015\n"
    )
    counts = Workspace(tmp_path / "new").ingest(seats, dry_run=True)
    assert counts.attrs["examples"] == {
        "seats.csv": ["Orla Venmoor is a director of Quarrin Ltd (Organization), from 2015"]
    }


def people(workspace):
    return workspace.query("MATCH (n:Person) RETURN n.name AS name ORDER BY name")["name"].tolist()


@pytest.mark.parametrize(
    ("nodes", "ties", "names"),
    [(TYPED, LINKS, ["Ann Lee", "Bo Ray"]), (HANDLES, BY_HANDLE, ["Ann Lee", "Bo Ray", "Cy Orr"])],
)
def test_the_order_of_loading_does_not_matter(workspace, tmp_path, nodes, ties, names):
    paths = [write(tmp_path, "nodes.csv", nodes), write(tmp_path, "ties.csv", ties)]
    workspace.ingest(*paths)
    together = contents(workspace)
    assert people(workspace) == names
    for order in (paths, paths[::-1]):
        workspace.query("MATCH (n) DETACH DELETE n", write=True)
        for path in order:
            workspace.ingest(path)
        assert contents(workspace) == together
    for path in paths:
        workspace.ingest(path)
        assert contents(workspace) == together


def test_a_scheduled_change_of_type_reaches_the_ties(workspace, cli, tmp_path):
    nodes = write(tmp_path, "nodes.csv", TYPED)
    workspace.ingest(nodes)
    said = cli("loaders", "ingest", write(tmp_path, "ties.csv", LINKS)).stdout
    assert "Ann Lee is a member of Kestrel (Organization)" in said
    context = workspace.context()
    for text, names in ((TYPED.replace("company", "person"), 3), (TYPED, 2)):
        nodes.write_text(text)
        with context.locked("a test") as lock:
            reload(context, lock, [read_file(nodes, ReadOptions(), "nodes.csv")], lambda _: None)
        assert len(people(workspace)) == names
        assert workspace.query("MATCH (n:TiefinderEntity) RETURN count(n) AS n")["n"][0] == 3


def test_a_verdict_follows_ends_that_a_later_table_gives_keys(workspace, tmp_path):
    workspace.ingest(write(tmp_path, "ties.csv", "source,target\nAnn Lee,Bo Ray\nBo Ray,Cy Orr\n"))
    workspace.review("reject", "Ann Lee", "Cy Orr")
    workspace.ingest(write(tmp_path, "nodes.csv", "id,name\np1,Ann Lee\np2,Bo Ray\np3,Cy Orr\n"))
    assert people(workspace) == ["Ann Lee", "Bo Ray", "Cy Orr"]
    assert list(workspace.context().verdicts()) == [{'["Person","p1"]', '["Person","p3"]'}]


def test_a_frame_gets_its_types_from_a_stored_table(workspace, tmp_path):
    workspace.ingest(write(tmp_path, "nodes.csv", TYPED))
    workspace.ingest(pd.DataFrame({"source": ["p1", "p2"], "target": ["c1", "c1"]}))
    assert people(workspace) == ["Ann Lee", "Bo Ray"]


@pytest.mark.parametrize(
    ("one", "other", "scopes"),
    [("person", "company", ["Organization", "Person"]), ("student", "teacher", ["Person", "Person"])],
)
def test_columns_beside_the_ends_give_their_types(tmp_path, one, other, scopes):
    (tables,) = read(tmp_path, f"source,source_type,target,target_type\nAnn,{one},Kestrel,{other}\n")
    assert sorted(tables.entities["scope"]) == scopes


def test_dates_are_not_people(tmp_path):
    visits = "Date,Visitor,Host,Room\n2020-01-01,Ann,Bo,1\n2020-01-02,Cy,Bo,1\n"
    with pytest.raises(InputError, match=r"keys would be dates.*--from and --to"):
        read(tmp_path, visits)
    (tables,) = read(tmp_path, visits, from_column="Visitor", to_column="Host")
    assert set(tables.entities["id"]) == {"Ann", "Bo", "Cy"}


@pytest.mark.parametrize("incident", ["Crime", "Event"])
@pytest.mark.parametrize(
    ("column", "parts"), [("role", "suspect victim witness"), ("type", "SUSPECT_OF VICTIM_OF WITNESSED")]
)
def test_roles_hold_in_an_incident_that_another_file_types(tmp_path, incident, column, parts):
    nodes = f"id,type\np0,Person\np1,Person\np2,Person\nc1,{incident}\n"
    rows = "".join(f"p{at},c1,{part}\n" for at, part in enumerate(parts.split()))
    _, ties = read(tmp_path, nodes, f"source,target,{column}\n{rows}")
    assert ties.relationships["type"].tolist() == ["SUSPECT_IN", "VICTIM_IN", "WITNESS_IN"]


def test_a_company_on_a_board_is_what_another_file_says(tmp_path):
    texts = (
        '{"id":"d", "schema": "Directorship", "properties": {"director": ["k","a"], "organization": ["v"]}}',
        '{"id": "k", "schema": "Company", "properties": {"name": ["Kestrel"]}}',
    )
    paths = [write(tmp_path, f"{name}.ftm", text) for name, text in zip("ab", texts, strict=True)]
    board, _ = make_sense(None, {}, [read_file(path, ReadOptions()) for path in paths], Joining(False))
    assert (ids(board.tables), sorted(ids(board.tables, "Organization"))) == (["a"], ["k", "v"])
