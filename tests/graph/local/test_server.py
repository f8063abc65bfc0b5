import os
import shlex
import shutil
import stat
import subprocess
import sys
from dataclasses import replace

import neo4j
import psutil
import pytest
from support.local import ask, command, names, wait_for

from tiefinder import headroom
from tiefinder.errors import StoreError
from tiefinder.graph.local import memory, startup
from tiefinder.graph.local.processes import folder_mark, marked
from tiefinder.graph.local.record import read_record
from tiefinder.graph.local.release.distribution import VERSION, pinned_distribution
from tiefinder.graph.local.server import LocalServer


def processes_on(server):
    return [pid for pid in psutil.pids() if marked(pid, folder_mark(server.home.folder))]


def test_two_commands_at_once_get_one_server_and_one_says_how_to_stop_it(first_start):
    assert first_start.printed[0] == first_start.printed[1]
    [advice] = [line for line in first_start.said.splitlines() if "left running" in line]
    stop = shlex.split(advice.partition("with: ")[2])
    assert stop == ["tiefinder", "db", "stop", "--workspace", str(first_start.server.home.workspace)]


def test_status_names_the_one_running_server(server):
    status = server.status()
    assert processes_on(server) == [status.pid]
    assert status.connection == server.start()
    assert ask(status.connection, "CALL dbms.components() YIELD versions RETURN versions[0]") == [VERSION]
    assert status.version == VERSION
    assert "Started." in status.log_file.read_text(encoding="utf-8")


def test_it_has_a_session_of_its_own_so_ctrl_c_does_not_reach_it(server):
    pid = server.status().pid
    assert os.getsid(pid) == pid


def test_it_answers_by_the_routing_scheme_too(server):
    assert ask(server.start(), "MATCH (p) RETURN p.name", scheme="neo4j") == ["Ada"]


def test_its_only_socket_is_bolt_on_loopback(server):
    status = server.status()
    sockets = psutil.Process(status.pid).net_connections("inet")
    ends = {(each.laddr.ip.removeprefix("::ffff:"), each.laddr.port) for each in sockets}
    assert {f"bolt://{ip}:{port}" for ip, port in ends} == {status.connection.uri}
    setting = "SHOW SETTINGS 'dbms.usage_report.enabled' YIELD value RETURN value"
    assert ask(status.connection, setting) == ["false"]


def test_the_password_is_needed_and_is_in_one_private_file(server, first_start):
    status = server.status()
    password = status.connection.password
    with pytest.raises(neo4j.exceptions.AuthError):
        ask(replace(status.connection, password="neo4j"), "RETURN 1")
    files = [path for path in server.home.workspace.rglob("*") if path.is_file()]
    assert [path for path in files if password.encode() in path.read_bytes()] == [status.password_file]
    assert stat.S_IMODE(status.password_file.stat().st_mode) == 0o600
    assert stat.S_IMODE(server.home.folder.stat().st_mode) == 0o700
    process = psutil.Process(status.pid)
    assert password not in f"{process.cmdline()} {process.environ()} {status} {first_start.said}"


def test_queries_cannot_load_files_or_addresses(server):
    own_port = server.start().uri.replace("bolt", "http")
    with pytest.raises(neo4j.exceptions.Neo4jError, match="allow_csv_import_from_file_urls"):
        ask(server.start(), f"LOAD CSV FROM '{server.home.log_file.as_uri()}' AS row RETURN row")
    with pytest.raises(neo4j.exceptions.Neo4jError, match="blocked"):
        ask(server.start(), f"LOAD CSV FROM '{own_port}/' AS row RETURN row")


def test_a_copy_runs_beside_the_original_and_mends_a_lost_password(server, another, tmp_path):
    original = server.status()
    shutil.copytree(server.home.workspace, another.home.workspace)
    assert another.status() is None
    assert another.stop() is False
    another.home.password_file.unlink()
    ask(another.start(), "CREATE (:Person {name: 'Copy'})")
    assert (names(server), names(another)) == (["Ada"], ["Ada", "Copy"])
    assert another.start().password != original.connection.password
    assert "-Xmx300m" in psutil.Process(another.status().pid).cmdline()
    plugins = ask(another.start(), "SHOW SETTINGS 'server.directories.plugins' YIELD value RETURN value")
    assert (tmp_path / "extensões").samefile(plugins[0])
    assert another.stop() is True
    assert processes_on(another) == []
    assert server.status() == original


def test_a_folder_moved_from_under_its_server_says_so_and_can_be_moved_back(server, tmp_path):
    before = server.status()
    moved = LocalServer(server.home.workspace.rename(tmp_path / "moved") / "neo4j")
    try:
        for action in (moved.start, moved.stop, moved.status):
            with pytest.raises(StoreError, match=f"was moved from .* End process {before.pid}"):
                action()
    finally:
        moved.home.workspace.rename(server.home.workspace)
    assert server.status() == before


def test_a_stale_record_gets_no_other_process_killed(server, another):
    another.home.folder.mkdir(parents=True)
    waiting = [sys.executable, "-c", "import sys; sys.stdin.read()"]
    with subprocess.Popen(waiting, stdin=subprocess.PIPE, cwd=another.home.folder) as stranger:
        record = read_record(server.home.record_file)
        replace(record, pid=stranger.pid, folder=str(another.home.folder)).write(another.home.record_file)
        assert another.status() is None
        assert another.stop() is False
        assert stranger.poll() is None


@pytest.mark.parametrize("text", ["", "[1]", '{"pid": 1}', "\0"])
def test_a_damaged_record_means_no_server(another, text):
    another.home.folder.mkdir(parents=True)
    another.home.record_file.write_text(text)
    assert another.status() is None


def test_asking_about_a_server_that_never_ran_creates_nothing(another):
    assert (another.status(), another.stop()) == (None, False)
    assert not another.home.workspace.exists()


def test_a_killed_start_and_a_port_taken_at_the_last_moment_still_end_in_one_server(
    server, another, monkeypatch
):
    with command(another.home.folder, "server.start()") as starter:
        wait_for(lambda: processes_on(another))
        starter.kill()
    ports = iter([read_record(server.home.record_file).port, startup._free_port()])
    monkeypatch.setattr(startup, "_free_port", ports.__next__)
    assert names(another) == []
    assert processes_on(another) == [another.status().pid]
    assert sum(path.stat().st_size for path in another.home.folder.rglob("*")) < 10e6  # none preallocated


def test_control_nests_and_holds_off_other_commands(another):
    with another.control(), another.control():
        assert LocalServer(another.home.folder).stop() is False
        other = command(another.home.folder, "print(server.stop())")
        assert "Waiting for another command" in other.stderr.readline()
        assert other.poll() is None
    assert other.communicate()[0] == "False\n"


def test_a_start_that_fails_gives_the_cause(tmp_path):
    server = LocalServer(tmp_path / "neo4j", distribution=replace(pinned_distribution(), jars=(tmp_path,)))
    with pytest.raises(StoreError, match=r"(?s)did not start.*main class.*console\.log"):
        server.start()
    assert server.status() is None


def test_a_workspace_that_is_a_file_is_refused(tmp_path):
    (tmp_path / "ties.csv").touch()
    with pytest.raises(StoreError, match=r"cannot use .*ties\.csv"):
        LocalServer(tmp_path / "ties.csv" / "neo4j").start()


@pytest.mark.parametrize(
    ("own_groups", "limit_file"),
    [
        ("0::/", "memory.max"),
        ("0::/system.slice/a.service", "system.slice/memory.max"),
        ("4:memory:/docker/1f", "memory/memory.limit_in_bytes"),
    ],
)
def test_memory_keeps_within_a_container(tmp_path, monkeypatch, own_groups, limit_file):
    (tmp_path / "cgroup").write_text(own_groups)
    (tmp_path / "memory.max").write_text("max\n")
    (tmp_path / limit_file).parent.mkdir(exist_ok=True)
    (tmp_path / limit_file).write_text(f"{1200 << 20}\n")
    monkeypatch.setattr(headroom, "CONTROL_GROUPS", tmp_path)
    monkeypatch.setattr(headroom, "OWN_GROUPS", tmp_path / "cgroup")
    assert (memory.heap_megabytes(), memory.page_cache_megabytes()) == (300, 240)
