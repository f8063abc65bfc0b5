"""Cutting work into pieces that fit a transaction."""

from collections.abc import Iterator

from tiefinder.progress import track

WRITE_BATCH = 20_000
READ_BATCH = 100_000


def batches(doing: str, total: int, size: int = WRITE_BATCH) -> Iterator[slice]:
    """Slices that cover `total` items, with progress shown."""
    with track(doing, total) as advance:
        for start in range(0, total, size):
            yield slice(start, start + size)
            advance(min(size, total - start))
