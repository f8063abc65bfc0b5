"""Refusing a job that will not fit, since the system would otherwise kill it without a word."""

import psutil

from tiefinder.errors import InputError
from tiefinder.graph.local.memory import machine_megabytes


def require_memory(needed: int, what: str, advice: str) -> None:
    """`needed` is in bytes, beyond what this process holds already."""
    free = min(
        psutil.virtual_memory().available, (machine_megabytes() << 20) - psutil.Process().memory_info().rss
    )
    if needed > free:
        raise InputError(
            f"{what} would need about {needed / 2**30:.1f} GB more memory, and {max(free, 0) / 2**30:.1f} GB"
            f" is free. Close other programs, {advice}, or use a larger machine."
        )
