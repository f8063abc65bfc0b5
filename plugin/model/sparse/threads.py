"""Spreading work over the cores. Pieces are cut by size alone, so results never depend on their number."""

from collections.abc import Callable, Iterable, Sequence, Sized
from concurrent.futures import CancelledError, ThreadPoolExecutor
from contextlib import suppress
from contextvars import ContextVar
from functools import partial
from importlib import import_module
from math import prod
from typing import Any, TypeVar

from numba import config, njit
from numba.core.caching import FunctionCache
from numba.core.compiler_lock import global_compiler_lock
from numba.core.registry import cpu_target
from numba.core.runtime import rtsys

Item = TypeVar("Item")
Result = TypeVar("Result")


class _OptionalCache(FunctionCache):
    """What `cache=True` installs, except that it loads sooner and a full disk does not stop the work."""

    def load_overload(self, sig: Any, target_context: Any) -> Any:
        # numba first loads its whole compiler, which is much of a small job's time. Code that is compiled
        # already needs only the runtime. These names are private, so on any failure numba has its own way.
        with suppress(Exception):
            rtsys.initialize(target_context)
            return self._load_overload(sig, target_context)
        return super().load_overload(sig, target_context)

    def save_overload(self, sig: Any, data: Any) -> None:
        with suppress(OSError):
            super().save_overload(sig, data)


def kernel(function: Callable[..., Any], **options: Any) -> Any:
    """For plain threads: unlike numba's own parallel loops, it compiles quickly and they may all enter it."""
    compiled = njit(nogil=True, error_model="numpy", **options)(function)
    with suppress(RuntimeError):  # no folder can be written, so each process compiles it anew
        compiled._cache = _OptionalCache(function)
    return compiled


def start_runtime() -> None:
    """What loading the first kernels would otherwise wait for."""
    with suppress(Exception), global_compiler_lock:
        rtsys.initialize(cpu_target.target_context)
        import_module("numba.np.arrayobj")


# May add in any order, and so several numbers at a time.
summing_kernel = partial(kernel, fastmath={"reassoc", "nsz"})


# On a larger network one task keeps the cores busy by itself, and two at once would only take more memory.
MOST_TIES_SIDE_BY_SIDE, TASKS_AT_ONCE = 500_000, 2
# For each `side_by_side` that a task is within: the tasks that are still wanted and have not ended.
_unfinished: ContextVar[tuple[Sized, ...]] = ContextVar("unfinished", default=())


def side_by_side(tasks: Sequence[Callable[[], Any]], ties: int) -> list[Any]:
    """Run tasks that also spread their own work. Each has its share of the cores until the others end."""
    outer = _unfinished.get()
    if ties > MOST_TIES_SIDE_BY_SIDE or _cores() < TASKS_AT_ONCE or any(len(each) > 1 for each in outer):
        return [task() for task in tasks]
    unfinished = set(tasks)

    def run(task: Callable[[], Any]) -> Any:
        _unfinished.set((*outer, unfinished))
        result = task()
        unfinished.discard(task)
        return result

    with ThreadPoolExecutor(TASKS_AT_ONCE) as pool:
        try:
            return list(pool.map(run, tasks))
        finally:
            unfinished.clear()  # after an error or Ctrl-C, the others stop at their next piece of work


def in_threads(work: Callable[[Item], Result], items: Iterable[Item]) -> list[Result]:
    items = list(items)
    workers = min(_cores(), len(items))
    if workers <= 1:
        return [work(item) for item in items]
    with ThreadPoolExecutor(workers) as pool:
        return list(pool.map(work, items))


def _cores() -> int:
    sharers = prod(min(len(each), TASKS_AT_ONCE) for each in _unfinished.get())
    if not sharers:
        raise CancelledError
    return int(config.NUMBA_NUM_THREADS) // sharers  # type: ignore[attr-defined, unused-ignore]


def spans(total: int, size: int, most_pieces: int | None = None) -> list[slice]:
    """Cut range(total) into pieces of `size`, or larger ones if those were too many; at least one."""
    size = size if most_pieces is None else max(size, -(-total // most_pieces))
    return [slice(start, min(start + size, total)) for start in range(0, max(total, 1), size)]
