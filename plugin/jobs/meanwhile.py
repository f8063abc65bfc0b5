"""Getting libraries ready while a job waits for Neo4j."""

import sys
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager

# Each answer from Neo4j waits this long for the other thread to give way. Python's usual 5 ms is too long.
SWITCH_SECONDS = 1e-4


@contextmanager
def meanwhile(*preparations: Callable[[], object]) -> Iterator[None]:
    """Each must be something that happens anyway on first use, which is also where its error would show."""
    usual = sys.getswitchinterval()
    with ThreadPoolExecutor(1) as pool:
        if usual > 2 * SWITCH_SECONDS:  # or else another job is at it, and will put it back
            pool.submit(sys.setswitchinterval, SWITCH_SECONDS)
            preparations += (lambda: sys.setswitchinterval(usual),)
        for prepare in preparations:
            pool.submit(prepare)
        yield
