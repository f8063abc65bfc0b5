"""Connections that break, and servers that are not there or say no."""

import json
import socket
from concurrent.futures import ThreadPoolExecutor

import pytest
from neo4j import GraphDatabase
from support.faults import Proxy, whole_run
from support.graphs import circles, contents, settings, table, write
from support.local import wait_for

from tiefinder import StoreError, Workspace
from tiefinder.graph.results.runs import stored_runs

# Bolt's COMMIT message, as one chunk.
COMMIT = b"\x00\x02\xb0\x12\x00\x00"


@pytest.fixture
def proxy(server, workspace):
    """`proxy.workspace` is the same folder and database, reached through the proxy."""
    proxy = Proxy(server.uri)
    with GraphDatabase.driver(proxy.uri, auth=(server.username, server.password)) as driver:
        proxy.workspace = Workspace(driver=driver)
        yield proxy
    proxy.close()
    assert not proxy.awaited, "the connection was never dropped"


def test_a_run_cut_off_in_its_transaction_is_repeated(scored, proxy):
    # The server keeps the first transaction open, with its locks, and the second must not wait for it.
    proxy.drop_at(b"first_run: $run", deliver=True)
    run = proxy.workspace.score()["run"][0]
    assert whole_run(scored) == run


def test_a_commit_that_never_arrived_is_recorded_as_failed(scored, proxy):
    before = whole_run(scored)
    proxy.drop_at(b"first_run: $run", COMMIT, deliver=False)
    with pytest.raises(StoreError, match="lost during a commit"):
        proxy.workspace.score()
    assert (stored_runs(scored.store.read)[0].outcome, whole_run(scored)) == ("failed", before)


def test_a_commit_that_lands_after_the_connection_dropped_is_recorded_as_published(scored, proxy, blocking):
    proxy.drop_at(b"first_run: $run", COMMIT, deliver=True)
    with ThreadPoolExecutor() as pool, blocking("MATCH (p:Person) SET p.seen = true") as is_waited_for:
        scoring = pool.submit(proxy.workspace.score)
        is_waited_for()
        proxy.hang_up()
        wait_for(lambda: scored.store.read("SHOW TRANSACTIONS WHERE status STARTS WITH 'Blocked'"))
    assert "lost during a commit" in str(scoring.exception())
    last = stored_runs(scored.store.read)[0]
    assert (last.outcome, whole_run(scored)) == ("published", last.id)


def test_a_load_whose_commit_had_no_answer_states_nothing_twice(workspace, proxy, tmp_path):
    ties = table(tmp_path, "ties.csv", circles())
    proxy.drop_at(b"$types[i]", COMMIT, deliver=True)
    with pytest.raises(StoreError, match="lost during a commit"):
        proxy.workspace.ingest(ties)
    workspace.ingest(ties)
    assert len(contents(workspace)[1]) == len(circles())


def test_a_wrong_password_is_named_and_never_shown(cli, monkeypatch, tmp_path):
    monkeypatch.setenv("NEO4J_PASSWORD", "not-the-password")
    result = cli("score", ok=False)
    assert result.stderr.startswith("Error: Neo4j refused the user name or password")
    assert "not-the-password" not in result.output and not (tmp_path / "workspace").exists()


@pytest.mark.parametrize(
    ("address", "cause"),
    [
        ("bolt://127.0.0.1:{closed}", "cannot be reached"),
        ("neo4j://127.0.0.1:{closed}", "cannot be reached"),
        ("http://127.0.0.1:{closed}", "not an address"),
        ("127.0.0.1:{closed}", "not an address"),
        ("bolt://127.0.0.1:port", "not an address"),
    ],
)
def test_a_mistyped_address_is_named_and_not_remembered(cli, monkeypatch, address, cause):
    monkeypatch.setattr("tiefinder.graph.client.store.RETRY_SECONDS", 0)
    with socket.socket() as ours, monkeypatch.context() as mistyped:
        ours.bind(("127.0.0.1", 0))
        mistyped.setenv("NEO4J_URI", address.format(closed=ours.getsockname()[1]))
        assert cause in cli("loaders", "list", ok=False).stderr
    assert cli.json("loaders", "list") == []


def test_a_server_that_never_answers_is_given_up_on(workspace, cli, monkeypatch):
    settings(workspace, "[server]\nconnect_seconds = 0.2")
    with socket.create_server(("127.0.0.1", 0)) as silent:
        monkeypatch.setenv("NEO4J_URI", f"bolt://127.0.0.1:{silent.getsockname()[1]}")
        assert "cannot be reached" in cli("loaders", "list", ok=False).stderr


def test_a_database_from_a_newer_schema_is_refused_untouched(scored, cli, tmp_path):
    scored.store.write("MATCH (schema:TiefinderSchema) SET schema.version = schema.version + 1")
    before = scored.store.newest_bookmark()
    for command in (
        ["score"],
        ["project"],
        ["leads"],
        ["loaders", "ingest", tmp_path / "ties.csv"],
        ["loaders", "remove", "ties.csv"],
        ["review", "confirm", "p001", "p002"],
        ["query", "--write", "CREATE ()"],
    ):
        assert "from a newer tiefinder" in cli(*command, ok=False).stderr
    assert scored.store.newest_bookmark() == before


def test_a_workspace_from_a_newer_schema_is_refused_untouched(cli, tmp_path):
    marker = write(tmp_path, "newer/workspace.json", json.dumps({"schema": 999}))
    for command in (["score"], ["db", "start"], ["db", "backup", tmp_path / "backup"]):
        assert "from a newer tiefinder" in cli(*command, "-w", marker.parent, ok=False).stderr
    assert list(marker.parent.iterdir()) == [marker]
