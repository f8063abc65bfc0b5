"""A bulk import or restore leaves the old database or the whole new one."""

import itertools
import os
import shutil

import psutil
import pytest
from support.local import ask, command, contents, names, wait_for

from tiefinder.errors import StoreError
from tiefinder.graph.local.home import OUTDATED, ServerFolder


def import_arguments(folder, ties):
    (folder / "people.csv").write_text("name:ID\nBé\nCy\n", encoding="utf-8")
    (folder / "ties.csv").write_text(f":START_ID,:END_ID\n{ties}\n", encoding="utf-8")
    return [f"--nodes=Person={folder / 'people.csv'}", f"--relationships=KNOWS={folder / 'ties.csv'}"]


def test_only_an_import_that_ends_well_replaces_the_database(server):
    server.stop()
    before = contents(server.home.data)

    arguments = import_arguments(server.home.folder, "Bé,Cy")
    with command(server.home.folder, f"server.import_files({arguments!r})") as importing:
        wait_for((server.home.scratch / "data" / "databases" / "neo4j").exists)
        [importer] = psutil.Process(importing.pid).children()
        importer.suspend()  # it outlives the command, and cannot simply finish
        importing.kill()
    with pytest.raises(StoreError, match="Nobody"):
        server.import_files(import_arguments(server.home.folder, "Bé,Nobody"))
    assert not importer.is_running() or importer.status() == psutil.STATUS_ZOMBIE
    assert contents(server.home.data) == before

    server.import_files(import_arguments(server.home.folder, "Bé,Cy"))
    assert server.status() is None
    assert names(server) == ["Bé", "Cy"]
    assert ask(server.start(), "MATCH (a)-[:KNOWS]->(b) RETURN a.name + b.name") == ["BéCy"]


class Crash(BaseException):
    pass


def write_files(root, files):
    for name, text in files.items():
        (root / name).parent.mkdir(parents=True, exist_ok=True)
        (root / name).write_bytes(text)


def crash_at(step, patch):
    """From the given change to the disk onwards, none is made."""
    steps = itertools.count()

    def failing(change):
        def attempt(*arguments, **options):
            if next(steps) >= step:
                raise Crash
            return change(*arguments, **options)

        return attempt

    for name in ("rename", "unlink", "rmdir", "mkdir"):
        patch.setattr(os, name, failing(getattr(os, name)))


def test_a_crash_at_any_step_of_a_replacement_leaves_the_old_or_the_new(tmp_path, monkeypatch):
    accounts = {"neo4j/data/databases/system/users": b"kept"}
    accounts |= {"models/mine": b"kept"}
    old = {"neo4j/data/databases/neo4j/a": b"1", "neo4j/data/transactions/neo4j/log": b"1"}
    old |= {"models/20200101-000000-aaaa/run.json": b"1"}
    new = {"neo4j/data/databases/neo4j/b": b"2", "models/b": b"2"}
    home, outcomes = ServerFolder(tmp_path / "neo4j", tmp_path), []
    for step in itertools.count():
        shutil.rmtree(tmp_path)
        write_files(tmp_path, old | accounts)
        try:
            with monkeypatch.context() as patch:
                crash_at(step, patch)
                with home.replacing_data() as draft:
                    write_files(draft, {"data/databases/neo4j/b": b"2", "workspace/models/b": b"2"})
                    (draft / OUTDATED).write_text("20200101-000000-aaaa")
            break
        except Crash:
            assert home.has_database()
            home.settle()
            outcomes.append([old | accounts, new | accounts].index(contents(tmp_path)))
    assert contents(tmp_path) == new | accounts
    assert outcomes == sorted(outcomes)
    assert set(outcomes) == {0, 1}
