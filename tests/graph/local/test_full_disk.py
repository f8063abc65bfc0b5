"""A full disk costs nothing that was committed."""

import errno
import re
import shutil
import subprocess

import neo4j
import psutil
import pytest
from support.graphs import circles, table
from support.local import ask, contents, names

from tiefinder import StoreError, Workspace
from tiefinder.graph.local.copies.backup import backup
from tiefinder.graph.local.server import LocalServer

MANY = "UNWIND range(1, 2000) AS number CREATE (:Person {name: 'Torn ' + number})"


@pytest.fixture
def disk(tmp_path):
    disk = tmp_path / "disk"
    disk.mkdir()
    mount = ["mount", "-t", "tmpfs", "-o", "size=32m", "tmpfs", disk]
    if not shutil.which("mount") or subprocess.run(mount, capture_output=True, check=False).returncode:
        pytest.skip("no file system can be mounted here")
    yield disk
    LocalServer(disk / "workspace" / "neo4j").stop()
    subprocess.run(["umount", "--lazy", disk], check=True)


def fill(disk, but=0):
    with (disk / "filler").open("wb", buffering=0) as filler:
        with pytest.raises(OSError, match=f"Errno {errno.ENOSPC}"):
            while True:
                filler.write(bytes(1 << 20))
        filler.truncate(filler.tell() - but)
    return disk / "filler"


def test_a_full_disk_is_named_and_once_there_is_room_the_work_goes_on(disk, tmp_path):
    folder, names_the_disk = disk / "workspace", f"disk at {re.escape(str(disk))} is too full"
    more = table(tmp_path, "more.csv", [(f"m{number}", f"m{number + 1}") for number in range(3000)])
    with Workspace(folder, local=True) as workspace:
        workspace.ingest(table(tmp_path, "ties.csv", circles()))
        workspace.score()
        leads = workspace.leads().drop(columns="out_of_date").to_csv()

        # Another client's write fails, and there is room again before tiefinder hears of it.
        filler = fill(disk, but=50_000)
        with pytest.raises(neo4j.exceptions.DatabaseError):
            ask(LocalServer(folder / "neo4j").start(), MANY)
        filler.unlink()
        assert not workspace.db_status()["running"]
        assert workspace.leads().drop(columns="out_of_date").to_csv() == leads

        filler = fill(disk, but=50_000)
        for step in (lambda: workspace.ingest(more), workspace.score, workspace.db_start):
            with pytest.raises(StoreError, match=names_the_disk):
                step()
        assert not workspace.db_status()["running"]
        filler.unlink()
        workspace.ingest(more)
        assert workspace.leads().drop(columns="out_of_date").to_csv() == leads
        assert sorted(workspace.sources()["facts"]) == sorted([len(circles()), 3000])

        filler = fill(disk)
        assert workspace.db_stop()
        filler.unlink()
        workspace.db_backup(tmp_path / "backup")


def test_a_log_that_ends_in_a_repeated_write_is_cut_but_never_ahead_of_a_commit(another, tmp_path):
    connection = another.start()
    log = another.home.data / "transactions" / "neo4j" / "neostore.transaction.db.0"
    ask(connection, "CREATE (:Person {name: 'Ada'})")
    ends = [log.stat().st_size]
    for query in ("CREATE (:Person {name: 'Bé'})", MANY):
        ask(connection, query)
        ends.append(log.stat().st_size)
    psutil.Process(another.status().pid).kill()
    another.stop()
    whole = log.read_bytes()

    log.write_bytes(whole[: ends[0]] + b"\x7f" * 8 + whole[ends[0] + 8 :])
    with pytest.raises(StoreError, match="damaged ahead of changes that were committed"):
        another.start()
    assert another.status() is None
    assert contents(log.parent)[log.name][ends[0] + 8 :] == whole[ends[0] + 8 :]

    # What Neo4j leaves when a write is cut short, and it is stopped once there is room.
    written = whole[ends[1] : ends[1] + 50_000]
    log.write_bytes(whole[: ends[1]] + written + written)
    backup(another.home.workspace, tmp_path / "backup")
    assert names(another) == ["Ada", "Bé"]
