"""What can be seen of the lock's holder from its own machine, which a lease alone cannot tell."""

import hashlib
import os
import socket
from pathlib import Path

import psutil

# Containers may share a host name and yet number their processes apart.
_NAMESPACE = Path("/proc/self/ns/pid")
# Machines may share a host name too. Linux names each boot; elsewhere the time of it tells them apart.
_BOOT_ID = Path("/proc/sys/kernel/random/boot_id")
# Windows works that time out from its uptime, so no two processes get quite the same.
BOOT_SLACK_SECONDS = 5


def this_process() -> str:
    return f"{_machine()} {os.getpid()} {psutil.Process().create_time()} {psutil.boot_time()}"


def has_ended(holder: str) -> bool:
    """False wherever that cannot be known."""
    try:
        process = _visible(holder)
        return process is not None and process.status() == psutil.STATUS_ZOMBIE
    except psutil.Error as error:
        return isinstance(error, psutil.NoSuchProcess)


def work_done(holder: str) -> int:
    """Its processor time in tenths of a second, too coarse to show idling, or 0 if that cannot be seen."""
    try:
        process = _visible(holder)
        return int(10 * sum(process.cpu_times()[:2])) if process else 0
    except psutil.Error:
        return 0


def _visible(holder: str) -> psutil.Process | None:
    machine, _, rest = holder.partition(" ")
    if machine != _machine():
        return None
    pid, started, booted = rest.split()
    if not _BOOT_ID.exists() and abs(float(booted) - psutil.boot_time()) > BOOT_SLACK_SECONDS:
        return None
    process = psutil.Process(int(pid))
    return process if str(process.create_time()) == started else None


def _machine() -> str:
    """The same for processes that can see each other."""
    boot = _BOOT_ID.read_bytes() if _BOOT_ID.exists() else None
    namespace = _NAMESPACE.stat().st_ino if _NAMESPACE.exists() else None
    owner = psutil.Process().uids().real if psutil.POSIX else None
    facts = (socket.gethostname(), boot, namespace, owner)
    return hashlib.sha256(repr(facts).encode()).hexdigest()[:16]
