"""How much memory the server may take. These are ceilings: a small graph uses little of them."""

from pathlib import Path

import psutil

CONTROL_GROUPS = Path("/sys/fs/cgroup")
OWN_GROUPS = Path("/proc/self/cgroup")


def heap_megabytes() -> int:
    # Past 31 GB Java's pointers double in size.
    return min(max(machine_megabytes() // 4, 256), 31 * 1024)


def page_cache_megabytes() -> int:
    return max(machine_megabytes() // 5, 64)


def machine_megabytes() -> int:
    """The machine's memory, or the limit of the container or service that we run in."""
    limits = [file.read_text().strip() for file in _limit_files() if file.exists()]
    return min([psutil.virtual_memory().total, *(int(limit) for limit in limits if limit.isdigit())]) >> 20


def _limit_files() -> list[Path]:
    """Where Linux states the limits of our control group and those above it, in either version."""
    lines = OWN_GROUPS.read_text().splitlines() if OWN_GROUPS.exists() else []
    own = [Path(line.split(":", 2)[2].lstrip("/")) for line in lines]
    groups = {group for path in own for group in (path, *path.parents)}
    return [
        *(CONTROL_GROUPS / group / "memory.max" for group in groups),
        *(CONTROL_GROUPS / "memory" / group / "memory.limit_in_bytes" for group in groups),
    ]
