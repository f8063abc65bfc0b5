"""tiefinder replaces, removes, hides and locks away what it made, and nothing else."""

import os
import stat
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st
from support.graphs import circles, table, write
from support.local import contents
from support.owning import git, offered_by_git, open_to_others, put, visible

from tiefinder import InputError, Workspace
from tiefinder.files import replacing
from tiefinder.owning.belongings import Belongings
from tiefinder.owning.layout import server_folder
from tiefinder.owning.output_folder import OutputFolder

RUN = "models/20200101-000000-aaaa"
USERS = {
    ".gitignore": b"*.pyc",
    "models/thesis/chapter.tex": b"Mine",
    "models/x/run.json": b"{}",
    "neo4j/conf/neo4j.conf": b"Mine",
    "neo4j/data/databases/neo4j/store": b"Mine",
    "schedule/files.json": b"Mine",
    "evaluation/notes.txt": b"Mine",
    "evaluation/ties-that-vanished.csv": b"Mine",
    "aliases-draft.csv": b"Mine",
}


@pytest.fixture(autouse=True)
def usual_umask():
    before = os.umask(0o022)
    yield
    os.umask(before)


@pytest.fixture
def project(tmp_path, monkeypatch):
    """The user's own repository, which they work in."""
    put(tmp_path / "project", USERS)
    git(tmp_path / "project", "init", "-q")
    monkeypatch.chdir(tmp_path / "project")
    return tmp_path / "project"


def mode(path):
    return stat.S_IMODE(path.stat().st_mode)


def test_a_users_project_keeps_its_files_and_shows_none_of_ours(workspace, project, tmp_path):
    os.utime(project / "models" / "thesis", (0, 0))
    with Workspace(".") as here:
        here.ingest(
            table(tmp_path, "ties.csv", [*circles(), ("Orla Quennell", "p1"), ("orla quennel", "p1")])
        )
        here.score(output="out/leads [1].csv")
        here.report("report.html", limit=1)
        here.leads(output=tmp_path / "away.json")
        here.evaluate(folds=2, output="evaluation")
        assert here.audit().attrs["aliases"] == str(project / "aliases-draft-2.csv")
        assert offered_by_git(project) == open_to_others(project) == set(USERS)

        write(project, "report.html", "Annotated")
        found = here.home.belongings.inventory()
        assert found.elsewhere == [tmp_path / "away.json"]
        assert set(found.theirs) == {project / name for name in (*USERS, "report.html")}
        names = {"keys.arrow", "leads [1].csv", "notes-2.txt", "aliases-draft-2.csv"}
        assert names <= {path.name for path in found.made}
        kept = {path.relative_to(project).as_posix() for path in here.home.belongings.files_to_back_up()}
        assert {"workspace.json", "report.html"} <= kept and not kept & set(USERS)

        (run,) = project.glob("models/2*")
        write(run, "remarks.txt", "Mine")
        assert here.clean()["models"] == 1
        assert list(contents(run)) == ["remarks.txt"]
    assert USERS.items() <= contents(project).items()


def test_outputs_are_refused_before_any_work(workspace, tmp_path):
    source = table(tmp_path, "ties.csv", circles())
    (draft,) = workspace.ingest(source, dry_run=True).attrs["mappings"]
    mapping = Path(draft).rename(tmp_path / "mapping.csv")
    workspace.ingest(source, mapping=str(mapping))
    (tmp_path / "folder.csv").mkdir()
    (tmp_path / "link.csv").symlink_to(source)
    for path, cause in (
        (source / "leads.csv", "is a file, not a folder"),
        (tmp_path / "folder.csv", "it is a folder"),
        (tmp_path / f"{'long' * 99}.csv", "too long"),
        (tmp_path / "link.csv", "is the loaded source"),
        (mapping, "is the mapping of"),
        (workspace.home.folder / "workspace.json", "workspace's own files"),
    ):
        with pytest.raises(InputError, match=cause):
            workspace.score(output=path)
    assert workspace.runs().empty
    # Each would otherwise fail for another cause, or find nothing to write.
    for command in (
        lambda: workspace.leads(person="Nobody", output=source / "a.csv"),
        lambda: workspace.report(source / "a.html"),
        lambda: workspace.evaluate(kind="NONE", output=source / "a"),
        lambda: workspace.reproduce(tmp_path / "absent", output=source / "a"),
        lambda: workspace.audit(aliases=source / "a.csv"),
    ):
        with pytest.raises(InputError, match="cannot be written"):
            command()


@pytest.mark.parametrize("existing", [False, True])
@pytest.mark.parametrize("first", ["dry run", "init"])
def test_a_workspace_is_private_however_it_began(tmp_path, first, existing):
    ties, folder = table(tmp_path, "ties.csv", [("a", "b")]), tmp_path / "case"
    git(tmp_path, "init", "-q")
    if existing:
        folder.mkdir()
    Workspace(folder).ingest(ties, dry_run=True) if first == "dry run" else Workspace(folder).init()
    assert visible(folder) and mode(folder) == 0o700
    assert offered_by_git(tmp_path) == {"ties.csv"}


@pytest.mark.parametrize("mine", [{}, {"data/ties.csv": b"Mine"}])
def test_an_unmarked_workspace_is_adopted_when_it_is_opened(tmp_path, mine):
    ours = {
        "workspace.json": b'{"schema":1}',
        "neo4j/conf/class-path": b"",
        "neo4j/password": b"secret",
        f"{RUN}/keys.arrow": b"Names",
        "ties.csv.mapping.toml": b"# How tiefinder would read this table. Edit it",
        f"schedule/checked-{'a' * 24}.json": b"{}",
    }
    put(tmp_path / "case", ours | mine)
    git(tmp_path, "init", "-q")
    home = Workspace(tmp_path / "case").home
    assert home.local.home.folder == tmp_path / "case" / "neo4j"
    assert offered_by_git(tmp_path / "case") == open_to_others(tmp_path / "case") == set(mine)
    assert {path.name for path in home.belongings.inventory().made} == {
        "keys.arrow",
        f"checked-{'a' * 24}.json",
    }


def test_the_server_keeps_out_of_a_users_neo4j_folder(project):
    home = Workspace(".", local=True).home
    home.remember()
    assert home.local.home.folder == project / "tiefinder-neo4j" and not home.local.home.has_database()
    (project / "neo4j").rename(project / "moved")
    assert server_folder(project) == home.local.home.folder


def test_a_repository_made_later_gets_only_the_users_files(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Workspace(".", local=True).home.remember()
    write(tmp_path, "mine.txt", "")
    git(tmp_path, "init", "-q")
    assert offered_by_git(tmp_path) == {"mine.txt"}
    Workspace(".")
    assert offered_by_git(tmp_path) == {"mine.txt"} and not (tmp_path / ".gitignore").exists()


@pytest.mark.parametrize("text", [b'{"folders": []}', b'{"schema": 1, "folders": []}'])
def test_another_programs_workspace_json_is_left_alone(tmp_path, text):
    put(tmp_path, {"workspace.json": text})
    with pytest.raises(InputError, match="another folder"):
        Workspace(tmp_path)
    assert contents(tmp_path) == {"workspace.json": text}


def test_the_demo_overwrites_no_file_of_the_users(tmp_path):
    put(tmp_path, mine := {"invented-data/invented-island.xml": b"Mine"})
    with pytest.raises(InputError, match="not as the demo wrote it"):
        Workspace(tmp_path, local=True).demo()
    assert visible(tmp_path) == mine


@pytest.mark.parametrize("before", [None, 0o600, 0o640])
def test_a_new_file_is_private_and_a_replaced_one_keeps_its_mode(tmp_path, before):
    path = tmp_path / "leads.csv"
    if before:
        path.touch(mode=before)
    with replacing(path) as draft:
        draft.write_text("Names")
        assert mode(draft) == 0o600
    assert mode(path) == (before or 0o600)


def test_the_name_of_a_removed_export_is_forgotten(project):
    belongings = Belongings(project)
    belongings.claim()
    belongings.record([export := write(project, "zebulon.csv", "")], "export")
    export.unlink()
    assert any(b"zebulon" in data for data in contents(project).values())
    belongings.forget_missing()
    assert not any(b"zebulon" in data for data in contents(project).values())


def run_into(folder, names, data, loaded=()):
    output = OutputFolder(folder, "evaluation", loaded)
    for name in names:
        with output.writing(name) as draft:
            draft.write_bytes(data)
    output.remove_earlier()
    return {path.name: data for path in output.written.values()}


@given(
    st.lists(st.tuples(st.booleans(), st.sets(st.sampled_from(["a.csv", "a-2.csv", "b.png"]))), max_size=6)
)
def test_a_folder_holds_the_users_files_and_the_last_run(tmp_path_factory, steps):
    folder, mine = tmp_path_factory.mktemp("output"), {}
    for step, (by_user, names) in enumerate(steps):
        if by_user:
            put(folder, edits := dict.fromkeys(names, b"user %d" % step))
            mine |= edits
        else:
            ours = run_into(folder, sorted(names), b"run %d" % step)
            assert len(ours) == len(names) and visible(folder) == ours | mine == mine | ours


def test_a_table_that_was_loaded_as_a_source_stays(tmp_path):
    first = run_into(tmp_path, ["a.csv"], b"first")
    assert run_into(tmp_path, ["a.csv"], b"second", [Path(tmp_path, "a.csv")]) == {"a-2.csv": b"second"}
    assert first.items() <= visible(tmp_path).items()


def test_an_unmarked_evaluation_is_replaced_but_for_what_was_edited(tmp_path):
    seconds = {
        "precision-and-recall.csv": 0,
        "what-was-tested.csv": 0,
        "calibration.png": 2,
        "notes.txt": 500,
    }
    for name, second in seconds.items():
        put(tmp_path, {name: b"\xef\xbb\xbffold,ties to find,"})
        os.utime(tmp_path / name, (1000 + second, 1000 + second))
    run_into(tmp_path, ["precision-and-recall.csv", "notes.txt"], b"new")
    assert set(visible(tmp_path)) == {"precision-and-recall.csv", "notes.txt", "notes-2.txt"}


def test_a_mapping_draft_in_a_users_project_is_ours_until_it_is_edited(project, tmp_path):
    here = Workspace(".", local=True)
    here.ingest(table(tmp_path, "ties.csv", [("a", "b")]), dry_run=True)
    assert offered_by_git(project) == open_to_others(project) == set(USERS)
    assert here.home.belongings.inventory().made == [project / "ties.csv.mapping.toml"]
    write(project, "ties.csv.mapping.toml", "# edited")
    assert here.home.belongings.inventory().made == []
