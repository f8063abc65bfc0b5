"""Locks between processes. The system frees one whose holder dies."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING

from tiefinder.progress import notice

if TYPE_CHECKING:
    from filelock import BaseFileLock

QUIET_SECONDS = 1


def lock_on(path: Path) -> "BaseFileLock":
    from filelock import FileLock

    return FileLock(path)


@contextmanager
def holding(lock: "BaseFileLock", while_waiting: str) -> Iterator[None]:
    from filelock import Timeout

    try:
        lock.acquire(timeout=QUIET_SECONDS)
    except Timeout:
        notice(while_waiting)
        lock.acquire()
    try:
        yield
    finally:
        lock.release()
