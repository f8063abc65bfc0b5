"""Spreading work over the cores. Pieces are cut by size alone, so results never depend on their number."""

from collections.abc import Callable, Iterable, Sequence, Sized
from concurrent.futures import CancelledError, ThreadPoolExecutor
from contextvars import ContextVar
from functools import cached_property
from importlib import import_module
from math import prod
from typing import Any, TypeVar

Item = TypeVar("Item")
Result = TypeVar("Result")


class _Kernel:
    """A function that numba compiles. Defining one imports nothing, so numba can load while Neo4j is read."""

    def __init__(self, function: Callable[..., Any], summing: bool) -> None:
        self._function, self._summing = function, summing

    def __call__(self, *arguments: Any) -> Any:
        return self.compiled(*arguments)

    @cached_property
    def compiled(self) -> Any:
        return _compiling().dispatcher(self._function, self._summing, inner=False)

    @property
    def _numba_type_(self) -> Any:
        """How numba learns what this is, when another kernel calls it."""
        return _compiling().dispatcher(self._function, self._summing, inner=True)._numba_type_


def kernel(function: Callable[..., Any]) -> Any:
    return _Kernel(function, summing=False)


def summing_kernel(function: Callable[..., Any]) -> Any:
    """May add in any order, and so several numbers at a time."""
    return _Kernel(function, summing=True)


def start_runtime() -> None:
    _compiling().start_runtime()


def _compiling() -> Any:
    return import_module("tiefinder.model.sparse.compiling")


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
    return int(_compiling().thread_count()) // sharers


def spans(total: int, size: int, most_pieces: int | None = None) -> list[slice]:
    """Cut range(total) into pieces of `size`, or larger ones if those were too many; at least one."""
    size = size if most_pieces is None else max(size, -(-total // most_pieces))
    return [slice(start, min(start + size, total)) for start in range(0, max(total, 1), size)]
