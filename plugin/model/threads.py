"""Spreading work over the cores. Pieces are cut by size alone, so results never depend on their number."""

from collections.abc import Callable, Iterable, Sized
from concurrent.futures import ThreadPoolExecutor
from contextvars import ContextVar
from typing import Any, TypeVar

from numba import config, njit

Item = TypeVar("Item")
Result = TypeVar("Result")

# Plain threads around kernels that release the GIL: unlike numba's own parallel loops, these compile
# quickly and may be entered from several threads at once.
kernel = njit(cache=True, nogil=True, error_model="numpy")
# May add in any order, and so several numbers at a time.
summing_kernel = njit(cache=True, nogil=True, error_model="numpy", fastmath={"reassoc", "nsz"})


# In a task of `side_by_side`: all of its tasks that have not ended.
_sharing: ContextVar[Sized] = ContextVar("sharing", default=())


def side_by_side(*tasks: Callable[[], Any]) -> list[Any]:
    """Run tasks that also spread their own work. Each has its share of the cores until the others end."""
    unfinished = set(tasks)

    def run(task: Callable[[], Any]) -> Any:
        token = _sharing.set(unfinished)
        try:
            return task()
        finally:
            unfinished.remove(task)
            _sharing.reset(token)

    return in_threads(run, tasks)


def in_threads(work: Callable[[Item], Result], items: Iterable[Item]) -> list[Result]:
    items = list(items)
    workers = min(config.NUMBA_NUM_THREADS // max(len(_sharing.get()), 1), len(items))  # type: ignore[attr-defined]
    if workers <= 1:
        return [work(item) for item in items]
    with ThreadPoolExecutor(workers) as pool:
        return list(pool.map(work, items))


def spans(total: int, size: int, most_pieces: int | None = None) -> list[slice]:
    """Cut range(total) into pieces of `size`, or larger ones if those were too many; at least one."""
    size = size if most_pieces is None else max(size, -(-total // most_pieces))
    return [slice(start, min(start + size, total)) for start in range(0, max(total, 1), size)]
