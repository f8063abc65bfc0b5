"""Faults that need a workspace's own server: its death, its memory, its backups and its bulk importer."""

import os
import shutil
import signal

import pytest
from support.faults import SHORT_LEASE, publish_made_up, whole_run
from support.graphs import circles, contents, one, table, write

from tiefinder import InputError, StoreError, Workspace
from tiefinder.graph.local.server import LocalServer
from tiefinder.jobs.drawing.saved import open_chart, save_chart
from tiefinder.owning.charts import CHARTS, Place

IN_BULK = {"graph.load.bulk_import.FEWEST_FACTS": 1, "graph.browse.name_index.FEWEST_INDEXED": 1}
AWKWARD_TIES = r'''source,target,weight,time,note,count
Zoë 李,"O""Neil, P.",0.1,2020-01-02T03:04:05.123456+02:00,"say ""hi""",1
Zoë 李,back\slash\,1e22,,"two
lines",
back\slash\,Ann,,1066-10-14,"\"",; 😀",4611686018427387904
Ann,Zoë 李,3,1969-12-31T23:59:59.5Z,,-1
Ann,Bo,1,,,
Bo,Ann,1,,,
Ann,Zoë 李,3,1969-12-31T23:59:59.5Z,,-1
Ann,Bo,1,,,
Bo,Ann,1,,,
'''
# Some are in the ties too, and one has another name in a further file.
PEOPLE = """id,name,age,height,born,seen,met,active,town
Ann,Ann Lee,41,1.62,1066-10-14,2020-01-02T03:04:05.123456+02:00,2020-01-02T03:04:05,true,"Łódź, ""old"" town"
Bo,,7,1e22,1980-02-29,1969-12-31T23:59:59Z,1969-12-31T23:59:59,false,
Di,Di Roe,,,,,,,Quay
Ed,Ed Voe,9,2,,,,,Quay
"""
AWKWARD_VALUES = r"""@prefix foaf: <http://xmlns.com/foaf/0.1/> . @prefix : <http://example.org/> .
:a a foaf:Person, :Baker ; foaf:name "A \"quoted\"\nname\\" ; :age 41 ; :nick "x", "y" ;
  foaf:knows :b, :c, :d .
:b a foaf:Person ; :age "unknown" ; foaf:knows :c, :d, _:e .
:c a foaf:Person ; foaf:name "Cy" ; :age 7 ; foaf:knows :d .
:d a foaf:Person ; foaf:name "Di", "Dee" .
"""


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    folder = tmp_path_factory.mktemp("local") / "Zoë's, workspace"
    # The first launch has a small heap. Those that commands make later have the usual one.
    server = LocalServer(folder / "neo4j", heap_megabytes=128)
    server.start()
    yield folder
    server.stop()


@pytest.fixture
def local(folder):
    with Workspace(folder, local=True) as opened:
        opened.store.write("MATCH (n) DETACH DELETE n")
        yield opened


def test_a_run_too_large_for_the_heap_fails_whole(local, tmp_path):
    local.ingest(table(tmp_path, "ties.csv", circles(count=50)))
    before = local.score(limit=20)["run"][0]
    with pytest.raises(StoreError, match=r"too little memory.*--limit.*--output"):
        publish_made_up(local, 120_000, seed=0, why="A reason of usual length. " * 6)
    with pytest.raises(StoreError, match="too little memory for this step"):
        local.query("RETURN size([number IN range(1, 1000) | $text + number])", {"text": "x" * 2**20})
    assert whole_run(local) == before
    assert local.score()["run"][0] == whole_run(local)


def test_a_run_outlives_the_death_of_its_server(local, folder, start, tmp_path):
    local.ingest(table(tmp_path, "ties.csv", circles()))
    before = local.score(limit=20)["run"][0]
    command = start("score", "-w", folder, after="publish/create", then=signal.SIGSTOP).pauses()
    os.kill(local.db_status()["pid"], signal.SIGKILL)
    assert whole_run(local) == before
    command.send().ends()
    assert whole_run(local) != before


def test_a_scored_workspace_comes_back_from_its_backup(local, folder, start, tmp_path):
    def everything():
        explained = local.explain(best["a_id"], best["b_id"])
        tables = (local.leads(), local.verdicts(), local.sources(), explained.terms)
        return contents(local), [each.to_csv() for each in tables], open_chart(local.context(), "A case")

    local.ingest(table(tmp_path, "ties.csv", [*circles(), ("p058 again", "p057")]))
    merged = local.review("same", "p058", "p058 again")
    apart = local.review("different", "p040", "p041")
    local.review("mute", "p030")
    save_chart(local.context(), "A case", [Place(key, x=1.5, y=2) for key in (merged.a_key, apart.a_key)])
    best, second = (lead for _, lead in local.score().head(2).iterrows())
    local.review("confirm", best["a_id"], best["b_id"], note="Seen in Łódź", by="An analyst")
    local.review("reject", second["a_id"], second["b_id"], by="An analyst")
    before = everything()
    start("db", "stop", "-w", folder).ends()
    start("db", "backup", tmp_path / "backup", "-w", folder).ends()
    assert "--overwrite" in start("db", "restore", tmp_path / "backup", "-w", folder).ends(1)
    for lost in ("neo4j/data/databases/neo4j", "neo4j/data/transactions/neo4j", "models", CHARTS):
        shutil.rmtree(folder / lost)
    start("db", "restore", tmp_path / "backup", "--overwrite", "-w", folder).ends()
    assert everything() == before
    assert {"same", "different", "muted"} <= set(local.verdicts()["verdict"])
    local.review("undo", "p058", "p058 again")
    assert one(local, "MATCH (p {id: 'p058 again'})-[:KNOWS]-(other) RETURN other.id") == "p057"


def test_the_importer_gives_the_same_graph_and_keeps_a_second_load(workspace, local, folder, start, tmp_path):
    files = [write(tmp_path, "ties.csv", AWKWARD_TIES), write(tmp_path, "values.ttl", AWKWARD_VALUES)]
    files += [
        write(tmp_path, "people.csv", PEOPLE),
        write(tmp_path, "more.csv", "id,name,age\nDi,Diana Roe,3\n"),
    ]
    late = table(tmp_path, "late.csv", [("Ann", "Cy")])
    ingest, pause = ["loaders", "ingest", "-w", folder], {"then": signal.SIGSTOP, "constants": SHORT_LEASE}
    second = start(*ingest, late, after="schema/version", **pause).pauses()
    # Paused past its lease, just after it has seen for the last time that the database is empty.
    pause["constants"] = SHORT_LEASE | IN_BULK
    first = start(*ingest, *files, "--watched", "all", after=["schema/other_indexes"] * 2, **pause).pauses()
    second.send().says("Waiting for another command")
    output = first.send().ends()
    assert "its bulk importer" in output and "slower way" not in output
    second.ends()
    workspace.ingest(*files, watched="all")
    workspace.ingest(late)
    assert one(workspace, "MATCH ()-[tie]->() RETURN toString(min(tie.time))") == "1066-10-14T00:00:00Z"
    assert contents(local) == contents(workspace)


def test_a_bulk_load_that_is_killed_is_finished_by_a_rerun(workspace, local, folder, start, tmp_path):
    values = write(tmp_path, "values.ttl", AWKWARD_VALUES)
    other = write(tmp_path, "other.nt", '<http://example.org/a> <http://example.org/town> "Łódź" .\n')
    for point in ("client/lock/take", "load/update_entities"):
        output = start("loaders", "ingest", values, "-w", folder, after=point, constants=IN_BULK).dies()
        assert (folder / "neo4j" / "staging").exists() == (point == "client/lock/take")
    assert "its bulk importer" in output and "slower way" not in output
    with pytest.raises(InputError, match="did not finish"):
        local.score()
    for each in (local, workspace):
        each.ingest(other)
        each.ingest(values)
    assert contents(local) == contents(workspace)
