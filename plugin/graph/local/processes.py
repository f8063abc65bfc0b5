"""Telling a folder's own Java processes from every other process, and ending them.

A process id alone proves nothing, since ids are reused and folders are copied. Each process carries its
folder on its command line, and a server also carries a random name for that one launch.
"""

import time
from contextlib import suppress
from pathlib import Path

import psutil

from tiefinder.graph.local.disk import is_full
from tiefinder.graph.local.record import Record

POLL_SECONDS = 0.05
STOP_SECONDS = 120


def folder_mark(folder: Path) -> str:
    return f"-Dtiefinder.folder={folder}"


def launch_mark(launch: str) -> str:
    return f"-Dtiefinder.launch={launch}"


def marked(pid: int, mark: str) -> psutil.Process | None:
    """The process, if it has the mark. psutil checks its creation time again before any signal."""
    with suppress(psutil.Error):
        process = psutil.Process(pid)
        if mark in process.cmdline():
            return process
    return None


def server_in(folder: Path, record: Record) -> psutil.Process | None:
    """The recorded server, if it runs in this very folder and not in one that this was copied from."""
    with suppress(psutil.Error, OSError):
        process = marked(record.pid, launch_mark(record.launch))
        if process and folder.samefile(process.cwd()):
            return process
    return None


def kill_leftovers(folder: Path) -> None:
    """End what a killed command left running on this folder, or what outlived a folder deleted here."""
    for pid in psutil.pids():
        if process := marked(pid, folder_mark(folder)):
            _kill(process)


def shut_down(process: psutil.Process, folder: Path) -> None:
    """On a full disk Neo4j never finishes stopping, so it is not waited for."""
    deadline = time.monotonic() + STOP_SECONDS
    if not is_full(folder):
        with suppress(psutil.NoSuchProcess):
            process.terminate()
    while not is_full(folder) and time.monotonic() < deadline:
        if _ends_within(process, POLL_SECONDS):
            return
    _kill(process)  # loses nothing: the next start replays the transaction log


def _kill(process: psutil.Process) -> None:
    with suppress(psutil.NoSuchProcess):
        process.kill()
    _ends_within(process, 30)


def _ends_within(process: psutil.Process, seconds: float) -> bool:
    deadline = time.monotonic() + seconds
    while time.monotonic() < deadline:
        try:
            process.wait(POLL_SECONDS)
            return True
        except psutil.TimeoutExpired:
            if _is_only_a_zombie(process):
                return True
    return False


def _is_only_a_zombie(process: psutil.Process) -> bool:
    """It has ended, but its parent has not asked yet. Until its last thread goes it still holds its files."""
    try:
        return process.status() == psutil.STATUS_ZOMBIE and process.num_threads() <= 1
    except psutil.NoSuchProcess:
        return True
