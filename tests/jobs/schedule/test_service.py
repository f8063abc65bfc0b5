"""The scheduler as a process of its own."""

import json
import signal
import subprocess
import sys

import pytest
from support.graphs import one, table
from support.neo4j import Cli, new_server
from support.rounds import TIES, load_ties, next_event

from tiefinder import Workspace


@pytest.fixture
def start():
    started = []

    def spawn(*arguments):
        started.append(Cli().spawn("schedule", "--json", *arguments))
        return started[-1]

    yield spawn
    for process in started:
        process.kill()
        process.communicate()


def test_it_outlives_a_failed_round_and_a_restart_and_ends_on_sigterm(pytestconfig, tmp_path, start, caplog):
    server = new_server(pytestconfig, tmp_path / "workspace" / "neo4j")
    try:
        server.start()
        with Workspace(tmp_path / "workspace") as workspace:
            ties = load_ties(workspace, tmp_path)
            workspace.score()
            # On a new server every name is used for the first time.
            assert not workspace.schedule(once=True).compared
            process = start("--every", "1s", "--workspace", tmp_path / "workspace")
            assert next_event(process, "published", "skipped", "failed")["event"] == "skipped"
            server.restart()
            # A workspace that was open meanwhile goes straight to the new port.
            assert len(workspace.runs())
            assert "will be retried" not in caplog.text
        # A restart may be a restore, so the transaction id is not trusted across it.
        assert any(next_event(process, "skipped")["compared"] for _ in range(120))
        ties.unlink()
        assert "missing" in next_event(process, "failed")["error"]
        table(tmp_path, "ties.csv", TIES[1:])
        assert next_event(process, "published")["reloaded"] == ["ties.csv"]
        process.terminate()
        next_event(process, "stopped")
        assert process.wait(30) == 0
    finally:
        server.stop()


def test_a_signal_in_the_middle_of_a_round_frees_the_lock(workspace, tmp_path, start):
    load_ties(workspace, tmp_path)
    process = start("--every", "6h")
    assert any("predicts" in json.loads(line)["message"] for line in process.stderr)
    process.send_signal(signal.SIGINT)
    next_event(process, "stopped")
    assert process.wait(30) == 0
    assert one(workspace, "MATCH (lock:TiefinderLock) RETURN lock.token IS NULL")
    assert workspace.schedule(once=True).outcome == "published"


def test_cron_waits_for_its_time_in_the_stated_zone(workspace, start):
    process = start("--cron", "0 2 1 1 *", "--timezone", "Asia/Kathmandu")
    assert next_event(process, "started")["timezone"] == "Asia/Kathmandu"
    assert next_event(process, "waiting", "failed")["next"].endswith("-01-01T02:00:00+05:45")
    process.terminate()
    assert process.wait(30) == 0


def test_code_that_cannot_be_interrupted_does_not_hold_up_the_end():
    script = """
import hashlib, os, threading
from tiefinder.cli import stopping
stopping.GRACE_SECONDS = 0.1
with stopping.ending_on_signal(lambda: print("stopped", flush=True), 7):
    threading.Timer(0.2, os.kill, (os.getpid(), 15)).start()
    hashlib.pbkdf2_hmac("sha512", b"", b"", 2**31 - 1)
"""
    ended = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True, timeout=60)
    assert (ended.returncode, ended.stdout) == (7, "stopped\n")
