"""The disk that a server's folder is on, and saying so when it is full."""

import os
import shutil
from pathlib import Path

from tiefinder.errors import StoreError
from tiefinder.graph.local.home import ServerFolder

# An empty database takes a little less.
ROOM_TO_START = 4 << 20
# File systems refuse writes a little before their last byte.
NEARLY_NOTHING = 256 << 10


class DiskFullError(StoreError):
    def __init__(self, home: ServerFolder, needed: int = 0) -> None:
        disk = next(path for path in (home.folder, *home.folder.parents) if os.path.ismount(path))
        # What was committed may so far be only in the logs, and takes about as much room again in the store.
        wanted = max(needed, ROOM_TO_START + size_of(home.data / "transactions"))
        super().__init__(
            f"The disk at {disk} is too full for the local Neo4j in {home.folder}: it has "
            f"{shutil.disk_usage(home.folder).free >> 20} MB free, and may need {(wanted >> 20) + 1} MB. "
            "Nothing that was committed is lost. Make room, deleting nothing in that folder, and run the "
            "command again."
        )


def is_full(folder: Path) -> bool:
    return shutil.disk_usage(folder).free < NEARLY_NOTHING


def require_room(home: ServerFolder, to_copy: int = 0) -> None:
    """Room to start a server, after copying so many bytes."""
    if shutil.disk_usage(home.folder).free < ROOM_TO_START + to_copy:
        raise DiskFullError(home, ROOM_TO_START + to_copy)


def size_of(folder: Path) -> int:
    return sum(path.stat().st_size for path in folder.rglob("*"))
