"""How much more memory this process may take, by whichever limit is nearest."""

import sys
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

import psutil

CONTROL_GROUPS = Path("/sys/fs/cgroup")
OWN_GROUPS = Path("/proc/self/cgroup")
# For each version of control groups: its folder, its files of the limit and the use, and its figures' prefix.
_VERSIONS = (
    ("", "memory.max", "memory.current", ""),
    ("memory", "memory.limit_in_bytes", "memory.usage_in_bytes", "total_"),
)


class Room(NamedTuple):
    free: int
    # How the user gets more.
    remedy: str


class _Group(NamedTuple):
    limit: int
    usage: Path
    prefix: str

    def room(self) -> Room:
        """Its use counts the local Neo4j too, and cached files, which the system drops when it must."""
        stated = dict(line.split() for line in self.usage.with_name("memory.stat").read_text().splitlines())
        cached = sum(int(stated.get(self.prefix + name, 0)) for name in ("active_file", "inactive_file"))
        used = int(self.usage.read_text()) - cached
        return Room(self.limit - used, "raise the memory limit of this container or service")


class Limits:
    """The limits as they stand now. Asking for the room under them is cheap enough to do often."""

    def __init__(self) -> None:
        self._process, total = psutil.Process(), psutil.virtual_memory().total
        self._groups = [group for group in _control_groups() if group.limit < total]
        self.total = min([total, *(group.limit for group in self._groups)])
        self._ulimits = dict(_ulimits())

    def room(self) -> Room:
        rooms = [Room(psutil.virtual_memory().available, "close other programs, or use a larger machine")]
        rooms += [group.room() for group in self._groups if group.usage.exists()]
        for (option, measure), limit in self._ulimits.items():
            used = getattr(self._process.memory_info(), measure)
            rooms.append(Room(limit - used, f"raise the limit that `ulimit {option}` sets"))
        return min(rooms)


def _control_groups() -> Iterator[_Group]:
    """Ours and those above it, where they have a limit."""
    lines = OWN_GROUPS.read_text().splitlines() if OWN_GROUPS.exists() else []
    own = [Path(line.split(":", 2)[2].lstrip("/")) for line in lines]
    for group in {group for path in own for group in (path, *path.parents)}:
        for root, limit_name, usage_name, prefix in _VERSIONS:
            file = CONTROL_GROUPS / root / group / limit_name
            if file.exists() and (limit := file.read_text().strip()).isdigit():
                yield _Group(int(limit), file.with_name(usage_name), prefix)


def _ulimits() -> Iterator[tuple[tuple[str, str], int]]:
    """By their option and psutil's name for what they count. Only Linux enforces them."""
    if sys.platform == "linux":
        import resource

        for kind, names in ((resource.RLIMIT_AS, ("-v", "vms")), (resource.RLIMIT_DATA, ("-d", "data"))):
            if (limit := resource.getrlimit(kind)[0]) != resource.RLIM_INFINITY:
                yield names, limit
