"""How much memory the server may take. These are ceilings: a small graph uses little of them."""

from tiefinder.headroom import Limits


def heap_megabytes() -> int:
    # Past 31 GB Java's pointers double in size.
    return min(max(machine_megabytes() // 4, 256), 31 * 1024)


def page_cache_megabytes() -> int:
    return max(machine_megabytes() // 5, 64)


def machine_megabytes() -> int:
    """The machine's memory, or the limit of the container or service that we run in."""
    return Limits().total >> 20
