import json
import stat
import zipfile

import psutil
import pytest
from support.local import ask, contents, names, wait_for
from support.owning import put, visible

from tiefinder.errors import InputError, StoreError
from tiefinder.graph.local.copies.archive import DUMP
from tiefinder.graph.local.copies.backup import backup, restore
from tiefinder.graph.schema.version import SCHEMA_VERSION
from tiefinder.owning.belongings import Belongings
from tiefinder.owning.ignoring import make_private_folder

DESCRIPTION = json.dumps({"schema": SCHEMA_VERSION})
NEWER = json.dumps({"schema": SCHEMA_VERSION + 1})
MODEL = "models/20200101-000000-aaaa/keys.arrow"


def archive_of(folder, members):
    with zipfile.ZipFile(folder / "made.zip", "w") as archive:
        for name, text in members.items():
            archive.writestr(name, text)
    return folder / "made.zip"


@pytest.fixture
def occupied(tmp_path):
    """A workspace with a database, for refusals that come before anything is run."""
    (tmp_path / "occupied" / "neo4j" / "data" / "databases" / "neo4j").mkdir(parents=True)
    make_private_folder(tmp_path / "occupied" / "neo4j")
    (tmp_path / "occupied" / "workspace.json").write_text(DESCRIPTION)
    return tmp_path / "occupied"


def test_a_workspace_comes_back_whole_and_the_archive_is_private(server, another, tmp_path):
    workspace, archive = server.home.workspace, tmp_path / "copie de sûreté.zip"
    Belongings(workspace).claim()
    files = {"workspace.json": DESCRIPTION.encode(), MODEL: b"\0\1", "reports/january.html": b"First"}
    put(workspace, files)

    backup(workspace, archive, overwrite=False)
    assert server.status() is not None
    assert stat.S_IMODE(archive.stat().st_mode) == 0o600
    assert archive.stat().st_size < 100_000
    with zipfile.ZipFile(archive) as opened:
        assert set(opened.namelist()) == {DUMP, *files}

    restore(archive, another.home.workspace, overwrite=False)
    assert another.status() is None
    assert {name: (another.home.workspace / name).read_bytes() for name in files} == files
    assert names(another) == ["Ada"]
    assert another.start().password != server.start().password

    ask(another.start(), "CREATE (:Person {name: 'Later'})")
    mine = {"reports/january.html": b"Edited", "reports/february.html": b"Second", "models/thesis/a": b"Mine"}
    later = {"models/20200102-000000-bbbb/keys.arrow": b"", "tiefinder.toml": b"# later"}
    put(another.home.workspace, mine | later)
    restore(archive, another.home.workspace, overwrite=True)
    assert another.status() is not None
    assert names(another) == ["Ada"]
    beside = {"reports/january-2.html": b"First", "tiefinder.before-restore.toml": b"# later"}
    assert visible(another.home.workspace) == files | mine | beside | {"tiefinder.toml": b""}


def test_a_backup_straight_after_a_crash_holds_the_last_commit(server, another, tmp_path):
    ask(server.start(), "CREATE (:Person {name: 'Last'})")
    psutil.Process(server.status().pid).kill()
    wait_for(lambda: server.status() is None)
    backup(server.home.workspace, tmp_path / "crashed.zip", overwrite=False)
    assert server.status() is None
    restore(tmp_path / "crashed.zip", another.home.workspace, overwrite=False)
    assert names(another) == ["Ada", "Last"]


def test_a_dump_that_neo4j_cannot_load_replaces_nothing(occupied, tmp_path):
    (occupied / "neo4j" / "data" / "databases" / "neo4j" / "store").write_text("old")
    archive = archive_of(tmp_path, {DUMP: "no dump", "tiefinder.toml": ""})
    with pytest.raises(StoreError, match="database load failed"):
        restore(archive, occupied, overwrite=True)
    assert contents(occupied / "neo4j" / "data") == {"databases/neo4j/store": b"old"}
    assert not (occupied / "tiefinder.toml").exists()


@pytest.mark.parametrize(
    ("members", "cause"),
    [
        ({"notes.txt": ""}, "holds no neo4j/neo4j.dump"),
        ({DUMP: "", "../beside": ""}, "would write to"),
        ({DUMP: "", "models/../../beside": ""}, "would write to"),
        ({DUMP: "", "{folder}/absolute": ""}, "would write to"),
        ({DUMP: "", "./Neo4j/password": ""}, "would write to"),
        ({DUMP: "", "workspace.json": NEWER}, "Upgrade tiefinder"),
        ({DUMP: "", "workspace.json": "[" * 100_000}, "states no schema"),
        ({DUMP: "", "workspace.json": '{"schema": null}'}, "states no schema"),
    ],
)
def test_an_unfit_archive_is_refused_with_nothing_touched(occupied, tmp_path, members, cause):
    archive = archive_of(tmp_path, {name.format(folder=tmp_path): text for name, text in members.items()})
    before = sorted(tmp_path.rglob("*")), contents(tmp_path)
    with pytest.raises(InputError, match=cause):
        restore(archive, occupied, overwrite=True)
    assert (sorted(tmp_path.rglob("*")), contents(tmp_path)) == before


@pytest.mark.parametrize(
    "damage", [lambda data: b"", lambda data: data[:-30], lambda data: data.replace(b"graph", b"grape")]
)
def test_a_damaged_archive_is_refused(tmp_path, damage):
    archive = archive_of(tmp_path, {DUMP: "graph"})
    archive.write_bytes(damage(archive.read_bytes()))
    with pytest.raises(InputError, match="damaged"):
        restore(archive, tmp_path / "new", overwrite=False)
    assert not (tmp_path / "new").exists()


def test_a_missing_archive_is_named(tmp_path):
    with pytest.raises(InputError, match=r"absent\.zip cannot be restored"):
        restore(tmp_path / "absent.zip", tmp_path / "new", overwrite=False)


def test_restore_replaces_neither_a_database_nor_a_file_unless_told(occupied, tmp_path):
    archive = archive_of(tmp_path, {DUMP: "", "tiefinder.toml": ""})
    with pytest.raises(InputError, match=r"already holds a database.*--overwrite"):
        restore(archive, occupied, overwrite=False)
    (tmp_path / "tiefinder.toml").write_text("# mine")
    with pytest.raises(InputError, match=r"already holds tiefinder\.toml"):
        restore(archive, tmp_path, overwrite=False)


def test_a_workspace_of_a_newer_schema_is_left_alone(occupied, tmp_path):
    (occupied / "workspace.json").write_text(NEWER)
    with pytest.raises(InputError, match="Upgrade tiefinder"):
        restore(archive_of(tmp_path, {DUMP: ""}), occupied, overwrite=True)
    with pytest.raises(InputError, match="Upgrade tiefinder"):
        backup(occupied, tmp_path / "new.zip", overwrite=False)
    assert list(visible(occupied)) == ["workspace.json"]


@pytest.mark.parametrize(
    ("name", "cause"),
    [("earlier.zip", "already exists"), ("occupied", "is a folder"), ("occupied/neo4j/a.zip", "own files")],
)
def test_backup_refuses_an_unfit_destination(occupied, tmp_path, name, cause):
    (tmp_path / "earlier.zip").touch()
    with pytest.raises(InputError, match=cause):
        backup(occupied, tmp_path / name, overwrite=False)


def test_backup_needs_a_database(tmp_path):
    with pytest.raises(InputError, match="no local database"):
        backup(tmp_path / "mistyped", tmp_path / "new.zip", overwrite=False)
    assert not list(tmp_path.iterdir())
