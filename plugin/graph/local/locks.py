"""Locks between processes. The system frees one whose holder dies."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from tiefinder.progress import notice

QUIET_SECONDS = 1


@contextmanager
def holding(path: Path, while_waiting: str) -> Iterator[None]:
    """Hold the lock at `path`, saying so if that takes a wait. A thread may take it again while it has it."""
    from filelock import FileLock, Timeout

    lock = FileLock(path, is_singleton=True)
    try:
        lock.acquire(timeout=QUIET_SECONDS)
    except Timeout:
        notice(while_waiting)
        lock.acquire()
    try:
        yield
    finally:
        lock.release()
