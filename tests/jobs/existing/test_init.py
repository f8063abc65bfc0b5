import pytest
from support.graphs import circles, settings, table

from tiefinder import Workspace
from tiefinder.cypher import quoted
from tiefinder.errors import InputError
from tiefinder.settings import GraphSettings, MembershipSettings, Settings, read_settings


def test_init_maps_the_graph_and_score_previews_without_a_commit(theirs, cli):
    before = theirs.store.newest_bookmark()
    assert "Person, with the key personId and the name fullName" in cli("init").stdout
    assert read_settings(theirs.home.folder) == Settings(
        graph=GraphSettings(
            label="Person",
            key="personId",
            name="fullName",
            ties={"friendOf": "FRIENDOF", "COLLEAGUE": "COLLEAGUE", "CONFIRMED": "CONFIRMED"},
            memberships=(
                MembershipSettings("WORKS_AT", "Company", "COLLEAGUE", name="title", key="code"),
                MembershipSettings("HAS_MEMBER", "Club", "COLLEAGUE", key="name"),
            ),
            attributes=("desk",),
            weight="weight",
            time="since",
            prediction_type="TIEFINDER_PREDICTED",
        )
    )
    text = (theirs.home.folder / "tiefinder.toml").read_text()
    for alternative in ('# label = "Staff"', '# key = "email"', '# "gender",', '# "PREDICTED" ='):
        assert alternative in text
    scored = cli.json("score")
    best = scored["leads"][0]
    assert scored["runs"][0]["outcome"] == "previewed"
    assert int(best["a_id"]) // 10 == int(best["b_id"]) // 10
    assert theirs.explain(best["a_id"], best["b_name"]).score == pytest.approx(best["score"], abs=1e-4)
    assert theirs.audit().empty
    assert "write = true" in cli("review", "confirm", best["a_id"], best["b_id"], ok=False).stderr
    assert theirs.clean()["models"] == 1
    assert theirs.store.newest_bookmark() == before
    theirs.store.write("CREATE (:Club)")
    assert theirs.store.newest_bookmark() != before


def test_overwriting_needs_the_option_and_keeps_other_settings(theirs):
    settings(theirs, '[server]\nquery_seconds = 50\n[kinds.X]\nthrough = "A"\nlabel = "B"')
    before = read_settings(theirs.home.folder)
    with pytest.raises(InputError, match="--overwrite"):
        theirs.init()
    with pytest.raises(InputError, match=r"'Nobody'.*Company"):
        theirs.init(label="Nobody", overwrite=True)
    assert read_settings(theirs.home.folder) == before
    assert theirs.init(label="staff", overwrite=True)["graph"].label == "Staff"
    after = read_settings(theirs.home.folder)
    assert (after.server, after.kinds) == (before.server, before.kinds)


def test_names_of_any_spelling(workspace):
    odd = ' `"\\u0060 \n\x1b\x7f # é <<name>> {{ x }} :Organization'
    label, key, tie, member, group = (f"{start}{odd}" for start in ("Wer", "id", "mag", "bei", "Firm"))
    person = f"{quoted(label)} {{{quoted(key)}: "
    workspace.store.write(
        f"UNWIND $ties AS tie MERGE (a:{person}tie[0]}}) MERGE (b:{person}tie[1]}})"
        f" CREATE (a)-[:{quoted(tie)}]->(b)"
        f" MERGE (g:{quoted(group)} {{{quoted(key)}: left(tie[0], 3)}}) MERGE (a)-[:{quoted(member)}]->(g)",
        ties=circles(),
    )
    graph = workspace.init()["graph"]
    assert (graph.label, graph.key, list(graph.ties)) == (label, key, [tie])
    assert [(each.type, each.label) for each in graph.memberships] == [(member, group)]
    assert len(workspace.score(limit=5)) == 5


def test_a_label_that_only_a_constraint_names_is_not_the_people(theirs):
    theirs.store.write("MATCH (n) DETACH DELETE n")
    assert theirs.init()["graph"] is None
    theirs.store.write("CREATE (:Autor {orcid: 'a'})-[:KENNT]->(:Autor {orcid: 'b'})")
    assert theirs.init(overwrite=True)["graph"].label == "Autor"


def test_a_graph_of_memberships_alone_reaches_leads(workspace):
    workspace.store.write(
        "UNWIND range(0, 199) AS n MERGE (a:Autor {orcid: 'o' + n % 70})"
        " MERGE (b:Buch {isbn: (n % 70 + 3 * (n / 70)) / 4}) MERGE (a)-[:SCHRIEB]->(b)"
    )
    assert workspace.init()["graph"].label == "Autor"
    assert len(workspace.score(limit=5)) == 5


def test_a_second_init_maps_the_graph_and_prefers_a_number_to_a_name(workspace):
    assert workspace.init()["graph"] is None
    workspace.store.write(
        "UNWIND range(1, 9) AS n CREATE (:Employee {empNo: n, displayName: 'E' + n, phoneNo: 't' + n})"
    )
    assert workspace.init()["graph"].key == "empNo"


def test_an_empty_or_loaded_database_gets_the_ordinary_settings(workspace, tmp_path):
    assert workspace.init()["graph"] is None
    workspace.ingest(table(tmp_path, "ties.csv", circles()))
    assert workspace.init(overwrite=True)["graph"] is None
    assert read_settings(workspace.home.folder) == Settings()
    assert "# max_group_size = 500" in (workspace.home.folder / "tiefinder.toml").read_text()


def test_init_with_no_server_does_not_bind_the_workspace_to_a_local_one(tmp_path):
    assert Workspace(tmp_path / "new").init()["graph"] is None
    assert [file.name for file in (tmp_path / "new").glob("[!.]*")] == ["tiefinder.toml"]


def test_a_name_in_parts_is_joined_and_a_nameless_thing_is_numbered(theirs, cli):
    theirs.store.write("MATCH (p:Person) SET p.surname = 'Venmoor'")
    assert theirs.init()["graph"].name == "fullName"
    theirs.store.write("MATCH (p:Person) SET p.name = 'Orla' REMOVE p.fullName")
    theirs.store.write("MATCH (p:Person) WITH p LIMIT 1 REMOVE p.name CREATE (p)-[:MADE]->(:Call)")
    assert "the name name + surname" in cli("init", "--overwrite").stdout
    name = theirs.context().layout.name("n")
    found = theirs.store.read(f"MATCH (n:Person|Call) RETURN DISTINCT {name} AS name ORDER BY name")
    call, *people = (row["name"] for row in found)
    assert people == ["Orla Venmoor", "Venmoor"]
    assert call.removeprefix("Call ").isdigit()


def test_a_workspace_that_maps_nothing_leaves_the_graph_alone(theirs):
    before = theirs.store.newest_bookmark()
    for command in (theirs.score, theirs.match, lambda: theirs.schedule(once=True)):
        with pytest.raises(InputError, match="--workspace") as refused:
            command()
        assert str(theirs.home.folder) in str(refused.value)
    assert theirs.store.newest_bookmark() == before
