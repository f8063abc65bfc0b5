"""Cutting work into pieces that fit a transaction."""

from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from typing import Any, TypeVar

from tiefinder.graph.client.store import Run
from tiefinder.progress import track

T = TypeVar("T")

# Larger transactions outlive the server's young heap, and collecting them costs more than they save.
WRITE_BATCH = 5_000
READ_BATCH = 10_000
# While the server collects one page, the driver unpacks another.
READERS = 2


def batches(doing: str, total: int, size: int = WRITE_BATCH) -> Iterator[slice]:
    """Slices that cover `total` items, with progress shown."""
    with track(doing, total) as advance:
        for start in range(0, total, size):
            yield slice(start, start + size)
            advance(min(size, total - start))


def read_pages(doing: str, total: int, read: Callable[[slice], T], readers: int = READERS) -> Iterator[T]:
    """What `read` gives for each page of `total` items, in order."""
    parts = [slice(start, start + READ_BATCH) for start in range(0, total, READ_BATCH)]
    pool = ThreadPoolExecutor(readers)
    try:
        pages = pool.map(read, parts) if readers > 1 and len(parts) > 1 else map(read, parts)
        for _, page in zip(batches(doing, total, READ_BATCH), pages, strict=True):
            yield page
    finally:
        pool.shutdown(cancel_futures=True)


def read_columns(
    run: Run, doing: str, query: str, items: Sequence[Any], width: int, readers: int = READERS, **more: Any
) -> list[list[Any]]:
    """Ask a query that collects `width` columns about each `$page` of the items, and join the columns."""
    columns: list[list[Any]] = [[] for _ in range(width)]
    for (page,) in read_pages(doing, len(items), lambda part: run(query, page=items[part], **more), readers):
        for column, cells in zip(columns, page, strict=True):
            column += cells
    return columns
