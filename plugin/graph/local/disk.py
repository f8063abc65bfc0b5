"""The disk that a server's folder is on, and saying so when it is full."""

import os
import shutil
from pathlib import Path

from tiefinder.errors import StoreError

# An empty database takes a little less.
ROOM_TO_START = 4 << 20
# File systems refuse writes a little before their last byte.
NEARLY_NOTHING = 256 << 10


class DiskFullError(StoreError):
    def __init__(self, folder: Path, needed: int = 0) -> None:
        disk = next(path for path in (folder, *folder.parents) if os.path.ismount(path))
        free = f"{shutil.disk_usage(folder).free / 2**20:.1f} MB free"
        lack = f"{free}, and at least {needed / 2**20:.0f} MB is needed" if needed else free
        super().__init__(
            f"The disk at {disk} is too full for the local Neo4j in {folder} ({lack}). Nothing that was "
            "committed is lost. Make room, deleting nothing in that folder, and run the command again."
        )


def is_full(folder: Path) -> bool:
    return shutil.disk_usage(folder).free < NEARLY_NOTHING


def require_room(folder: Path, needed: int) -> None:
    if shutil.disk_usage(folder).free < needed:
        raise DiskFullError(folder, needed)


def size_of(folder: Path) -> int:
    return sum(path.stat().st_size for path in folder.rglob("*"))
