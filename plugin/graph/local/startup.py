"""Bringing a server up on a free port, and waiting until it answers."""

import secrets
import socket
import subprocess
import threading
import time

from tiefinder.errors import StoreError
from tiefinder.graph.local.java import Java, cause_in
from tiefinder.graph.local.processes import POLL_SECONDS
from tiefinder.graph.local.record import Record
from tiefinder.graph.local.settings import LOOPBACK

# Long enough to replay a large transaction log on a busy machine.
START_SECONDS = 600


def bring_up(java: Java) -> Record:
    try:
        return _try_a_port(java)
    except StoreError:
        log = java.home.log_file
        if not (log.exists() and b"BindException" in log.read_bytes()):
            raise
    return _try_a_port(java)  # another program took the first one while Java was loading


def _try_a_port(java: Java) -> Record:
    port, launch = _free_port(), secrets.token_hex(8)
    java.home.log_file.unlink(missing_ok=True)
    process = java.launch_server(port, launch)
    try:
        _wait_until_started(java, process)
    except BaseException:
        process.kill()
        process.wait()
        raise
    threading.Thread(target=process.wait, daemon=True).start()  # so that it never lingers as a zombie
    return Record(process.pid, launch, port, java.distribution.version, str(java.home.folder))


def _free_port() -> int:
    with socket.create_server((LOOPBACK, 0)) as probe:
        return probe.getsockname()[1]


def _wait_until_started(java: Java, process: subprocess.Popen[bytes]) -> None:
    deadline = time.monotonic() + START_SECONDS
    log = java.home.log_file
    while not (log.exists() and b" Started." in log.read_bytes()):
        if process.poll() is not None or time.monotonic() > deadline:
            raise StoreError(f"The local Neo4j did not start:{cause_in(java.home.output_file, log)}")
        time.sleep(POLL_SECONDS)
