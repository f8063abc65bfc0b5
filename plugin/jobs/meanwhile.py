"""Getting libraries ready while a job waits for Neo4j, or leaves a core idle."""

from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager


@contextmanager
def meanwhile(*preparations: Callable[[], object]) -> Iterator[None]:
    """Each must be something that happens anyway on first use, which is also where its error would show."""
    with ThreadPoolExecutor(1) as pool:
        for prepare in preparations:
            pool.submit(prepare)
        yield
