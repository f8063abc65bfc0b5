"""Bringing a server up on a free port, and waiting until it answers."""

import re
import secrets
import socket
import subprocess
import threading
import time
from pathlib import Path

from tiefinder.errors import StoreError
from tiefinder.graph.local.disk import DiskFullError, is_full
from tiefinder.graph.local.java import Java, cause_in
from tiefinder.graph.local.processes import POLL_SECONDS
from tiefinder.graph.local.record import Record
from tiefinder.graph.local.settings import FAIL_ON_UNREADABLE_LOG, LOOPBACK

# Long enough to replay a large transaction log on a busy machine.
START_SECONDS = 600

_NO_SPACE = re.compile(rb"No space left on device|not enough space on the disk|quota exceeded")
_UNREADABLE_LOG = re.compile(rb"Fail to read [a-z ]*log version|fail_on_corrupted_log_files")
_DATABASE_FAILED = re.compile(rb"ERROR Failed to start Database")


class UnreadableLogError(StoreError):
    """Neo4j cannot read its transaction log to the end."""


def bring_up(java: Java) -> Record:
    try:
        return _try_a_port(java)
    except StoreError:
        if b"BindException" not in _read(java.home.log_file):
            raise
    return _try_a_port(java)  # another program took the first one while Java was loading


def _try_a_port(java: Java) -> Record:
    port, launch = _free_port(), secrets.token_hex(8)
    java.home.log_file.unlink(missing_ok=True)
    # Its last launch's warnings are kept beside it, since they may tell why that one ended.
    warnings = java.home.log_file.with_name("debug.log")
    if warnings.exists():
        warnings.replace(warnings.with_name("debug.log.1"))
    process = java.launch_server(port, launch)
    try:
        _wait_until_started(java, process, warnings)
    except BaseException:
        process.kill()
        process.wait()
        raise
    threading.Thread(target=process.wait, daemon=True).start()  # so that it never lingers as a zombie
    return Record(process.pid, launch, port, java.distribution.version, str(java.home.folder))


def _free_port() -> int:
    with socket.create_server((LOOPBACK, 0)) as probe:
        return probe.getsockname()[1]


def _wait_until_started(java: Java, process: subprocess.Popen[bytes], warnings: Path) -> None:
    """Neo4j says "Started." even if its database did not, and says nothing if its logs cannot be written."""
    deadline = time.monotonic() + START_SECONDS
    home = java.home
    is_strict = java.distribution.settings.get(FAIL_ON_UNREADABLE_LOG) != "false"
    while True:
        has_ended = process.poll() is not None or time.monotonic() > deadline
        has_started = b" Started." in _read(home.log_file)
        warned = _read(warnings)
        has_failed = has_ended or _DATABASE_FAILED.search(warned)
        if is_full(home.folder) or ((has_failed or not is_strict) and _NO_SPACE.search(warned)):
            raise DiskFullError(home)
        if is_strict and _UNREADABLE_LOG.search(warned):
            raise UnreadableLogError(f"The local Neo4j cannot read its transaction log:{cause_in(warnings)}")
        if has_failed:
            logs = [home.output_file, home.log_file] if has_ended else [warnings]
            raise StoreError(f"The local Neo4j did not start:{cause_in(*logs)}")
        if has_started:
            return
        time.sleep(POLL_SECONDS)


def _read(log: Path) -> bytes:
    try:
        return log.read_bytes()
    except FileNotFoundError:
        return b""
