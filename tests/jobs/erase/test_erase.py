"""`erase`, on invented people."""

import signal
import zipfile

import pytest
from support.faults import Command
from support.graphs import circles, contents, one, pairs, settings, table, write
from typer.testing import CliRunner

from tiefinder import InputError, Workspace
from tiefinder.cli import app
from tiefinder.graph.results.runs import leads_of_run, stored_runs

NAME, ID, PASSPORT, ALIAS = "Quillon Hiddenbróok", "src-7741", "XK4471902", "Nightjar Seven"
TRACES = ("quillon", "hiddenbr", ID, PASSPORT.lower(), "nightjar")


def people(folder):
    rows = [(f"p{number:03}", f"Invented Person {number}", "", "") for number in range(60)]
    rows[1] = ("p001", "Invented Person 1", "", "runs HIDDENBROOK Quillon since May")
    rows += [(ID, NAME, PASSPORT, ""), ("nightjar", ALIAS, "", "")]
    return table(folder, "people.csv", rows, "id,name,passport,biography")


def fill(workspace, folder):
    ties = [(*pair, "") for pair in circles()]
    ties += [
        *((ID, f"p00{at}", "") for at in range(7)),
        ("nightjar", "p007", ""),
        ("p020", "p040", f"via {NAME}"),
    ]
    members = [(ID, "Lantern Club"), ("p030", f"Friends of {NAME}"), ("p031", f"Friends of {NAME}")]
    files = [
        people(folder),
        table(folder, "ties.csv", ties, "source,target,detail"),
        table(folder, "clubs.csv", members, "person,organization"),
        table(folder, "aliases.csv", [("nightjar", ID)], "alias,same_as"),
    ]
    workspace.ingest(*files)
    workspace.score()
    workspace.review("confirm", ID, "p009", note="met twice")
    workspace.review("confirm", "p050", "p010", note=f"Hiddenbrook ({PASSPORT}) told us", by=ALIAS)
    workspace.score()
    workspace.query(
        "MATCH (him {id: $id}), (her {id: 'p002'}) SET her.mine = point({x: 1, y: 2}) "
        "CREATE (him)<-[:FILED]-(:Case {opened: date('2020-01-02')})-[:FILED]->(her)",
        {"id": ID},
        write=True,
    )
    return files


def everything(workspace):
    read = workspace.store.read
    nodes = read("MATCH (n) WHERE NOT n:TiefinderRunLeads RETURN properties(n)")
    links = read("MATCH ()-[r]->() RETURN properties(r)")
    history = [leads_of_run(read, run.id).to_csv() for run in stored_runs(read)]
    return repr([nodes, links, history]).lower()


def found_in(text):
    return [trace for trace in TRACES if trace in text]


def assert_the_rest_survives(workspace):
    assert one(workspace, "MATCH (p:Person) RETURN count(p)") == 60
    assert pairs(workspace, "KNOWS") == sorted(tuple(sorted(pair)) for pair in [*circles(), ("p020", "p040")])
    assert one(workspace, "MATCH (c:Case)-[:FILED]->(p) RETURN [c.opened.year, p.mine.y]") == [2020, 2]
    assert workspace.verdicts()["note"].str.fullmatch(
        r"\[erased \w+\] \(\[erased \w+\]\) told us"
    ).tolist() == [True]
    assert pairs(workspace, "CONFIRMED") == [("p010", "p050")]
    assert one(workspace, "MATCH (p {id: 'p001'}) RETURN p.biography").endswith("] since May")


def test_it_asks_erases_and_remembers(workspace, cli, tmp_path):
    files = fill(workspace, tmp_path)
    assert len(found_in(everything(workspace))) == len(TRACES)
    workspace.ingest(files[0], dry_run=True)
    workspace.leads(output=(ours := workspace.home.folder / "leads.xlsx"))
    workspace.leads(person="p055", limit=1, output=(innocent := workspace.home.folder / "other.csv"))
    notes = write(workspace.home.folder, "notes.txt", f"Ring {NAME}.")

    before = contents(workspace)
    asked = CliRunner().invoke(app, ["erase", ALIAS], input="n\n")
    assert asked.exit_code == 1 and contents(workspace) == before and ours.exists()
    assert NAME in asked.output and "facts about them: 9" in asked.output
    said = CliRunner().invoke(app, ["erase", NAME], input="y\n").stdout
    assert all(str(path) in said for path in (*files[:2], notes)) and "Lantern Club" in said

    assert not found_in(everything(workspace))
    assert (
        not ours.exists()
        and innocent.exists()
        and notes.exists()
        and not any(workspace.home.models.iterdir())
    )
    assert_the_rest_survives(workspace)
    assert len(workspace.leads()) and len(workspace.runs()) == 2

    workspace.project()
    erased = contents(workspace)[0]
    workspace.ingest(*files)
    workspace.project()
    assert contents(workspace)[0] == erased
    workspace.ingest(files[0], dry_run=True)
    workspace.score()
    assert not found_in(everything(workspace))
    assert_the_rest_survives(workspace)
    for path in workspace.home.folder.rglob("*"):
        assert path == notes or not path.is_file() or not found_in(path.read_text("latin-1").lower()), path

    cli("erase", ID, "--lift")
    workspace.ingest(*files)
    assert one(workspace, "MATCH (p {id: $id}) RETURN p.passport", id=ID) == PASSPORT


def test_the_memory_follows_the_person_and_spares_others(workspace, tmp_path):
    def load(*names):
        numbered = list(enumerate(names, 1))
        ties = [(at, at + 1, len(names[at])) for at in range(1, len(names))]
        workspace.ingest(
            table(tmp_path, "people.csv", numbered, "id,name"),
            table(tmp_path, "ties.csv", ties, "source,target,weight"),
        )
        return sorted(workspace.query("MATCH (p:Person) RETURN p.name AS name")["name"])

    others = ["Brannoch Teal", "Isaude Marrow", "Kestrel Oakhart"]
    load(NAME, *others)
    workspace.erase("1", agree=True)
    assert load("Quillon Hidenbrook", *others) == others
    assert load(*others, "HIDDENBROOK QUILLON") == others
    assert load(others[0], "Quillon Hiddenbrok", *others[1:]) == others
    assert load("Ysolde Fairweather", *others) == [*others, "Ysolde Fairweather"]

    load(*others, others[0])
    with pytest.raises(InputError, match="fits several"):
        workspace.erase(others[0], agree=True)
    assert "a namesake, Brannoch Teal (id 1)" in workspace.erase("4", agree=True).staying
    assert load(*others, others[0]) == others


def test_someone_whose_source_was_removed_can_be_erased(workspace, tmp_path):
    secret = table(tmp_path, "secret.csv", [(NAME, f"p00{at}") for at in range(7)])
    workspace.ingest(table(tmp_path, "ties.csv", circles()), secret)
    workspace.score()
    workspace.review("reject", NAME, "p009")
    workspace.remove("secret.csv")
    assert workspace.erase(NAME, agree=True).verdicts == 1
    workspace.ingest(secret)
    assert not found_in(everything(workspace))
    with pytest.raises(InputError, match="Nobody"):
        workspace.erase("Quentin Hidden", agree=True)


def test_a_graph_of_the_users_own_keeps_its_node_and_gets_no_lead_on_it(workspace):
    rows = [list(pair) for pair in (*circles(), *((NAME, f"p00{at}") for at in range(7)))]
    workspace.store.write(
        "UNWIND $rows AS row MERGE (a:Member {who: row[0]}) MERGE (b:Member {who: row[1]}) "
        "CREATE (a)-[:MET]->(b)",
        rows=rows,
    )
    settings(workspace, '[graph]\nlabel = "Member"\nkey = "who"\nwrite = true\nties = { MET = "KNOWS" }')
    assert "Quillon" in workspace.score().to_csv()
    workspace.erase(NAME, agree=True)
    assert "Quillon" not in workspace.leads().to_csv() + workspace.score().to_csv()
    assert one(workspace, "MATCH (:Member {who: $name})-[r:MET]-() RETURN count(r)", name=NAME) == 7


def test_no_file_of_a_local_workspace_or_later_backup_keeps_them_even_after_kills(tmp_path):
    def files_with_traces():
        texts = {path: path.read_bytes() for path in folder.rglob("*") if path.is_file()}
        return [path for path, text in texts.items() if found_in(text.decode("latin-1").lower())]

    folder, log = tmp_path / "workspace", tmp_path / "command.log"
    with Workspace(folder, local=True) as workspace:
        try:
            fill(workspace, tmp_path)
            before, command = contents(workspace), ["erase", ID, "--yes", "-w", folder]
            Command(log, command, after="erase/delete_person", then=signal.SIGKILL).dies()
            assert contents(workspace) == before
            Command(log, command, after=["erase/delete_person", "client/lock/check", "load/sources"]).dies()
            assert files_with_traces()
            workspace.db_backup(tmp_path / "later.backup")
            assert files_with_traces() == [] and not workspace.home.is_erasing
            with zipfile.ZipFile(tmp_path / "later.backup") as backup:
                assert not any(
                    found_in(backup.read(name).decode("latin-1").lower()) for name in backup.namelist()
                )
            assert_the_rest_survives(workspace)
        finally:
            workspace.db_stop()
