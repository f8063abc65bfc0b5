"""Refusing work that will not fit, since the system would otherwise kill it without a word.

Reading a file takes from twice to eighty times its size, so no estimate would do. It is watched instead.
"""

import ctypes
import sys
import threading
import traceback
from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager, suppress

import psutil

from tiefinder.deferred import pa
from tiefinder.errors import InputError, TiefinderError
from tiefinder.headroom import Limits, Room

SPLIT_IT = "Split it into smaller files and give one at a time"
# Work is stopped with this much left, since a parser in Rust or C++ aborts where an allocation fails.
RESERVE = 32 * 2**20
# Arrow's own allocator sets aside 1 GB at a time and keeps what is freed, which blurs the last of the room.
_TIGHT = 2 * 2**30
_FASTEST_BYTES_A_SECOND = 4 * 2**30
_ONE_WATCH = threading.Lock()
_watch: "_Watch | None" = None


def require_memory(needed: int, what: str, advice: str) -> None:
    """For work whose need is known. `needed` is in bytes, beyond what this process holds already."""
    if needed > (room := _room()).free:
        raise InputError(
            f"{what} would need about {_size(needed)} more memory, and {_size(room.free)} is free."
            f" {advice}, or {room.remedy}."
        )


def expect_to_take(needed: int) -> None:
    """Within `within_memory`, before a native call that can be neither interrupted nor survive a failure."""
    if _watch and needed + RESERVE > _room().free:
        raise MemoryError


def room_for(*files: object) -> AbstractContextManager[None]:
    """`within_memory`, for reading files and for what is then made of them."""
    if len(files) == 1:
        return within_memory(f"{files[0]}: reading it", SPLIT_IT, fenced=True)
    named = " and ".join(map(str, files)) if len(files) < 3 else f"{files[0]} and {len(files) - 1} more files"
    return within_memory(f"{named}: reading them", "Give fewer or smaller files at a time", fenced=True)


@contextmanager
def within_memory(what: str, advice: str, fenced: bool = False) -> Iterator[None]:
    """Stops the work inside with an InputError just before memory runs out. The outermost use words it.

    That work may be stopped anywhere, so it must write nothing. If `fenced`, it must not start the local
    Neo4j, which would inherit the fence, nor BLAS or DuckDB, which set aside far more than they use.
    """
    global _watch
    if not _ONE_WATCH.acquire(blocking=False):
        yield
        return
    try:
        watch = _Watch(fenced)
        try:
            try:
                _watch = watch
                watch.begin()
                yield
            finally:
                watch.end()
        except BaseException as error:
            watch.end()  # again, since the stop may have landed in the first
            if not _is_for_memory(error, watch.limits):
                raise
            traceback.clear_frames(error.__traceback__)
            raise InputError(
                f"{what} needs more memory than the {_size(watch.at_first.free)} that is free."
                f" {advice}, or {watch.at_first.remedy}."
            ) from None
    finally:
        _watch = None
        _ONE_WATCH.release()


class _Watch(threading.Thread):
    """Raises MemoryError in the thread that made it, once only the reserve is left.

    That reaches only Python code, and one native call can take all that is left. So on Linux it can keep a
    fence, a limit on the process's data at the end of the room. Past it an allocation fails, where it would
    have been granted and the process killed.
    """

    def __init__(self, fenced: bool) -> None:
        super().__init__(name="tiefinder-memory", daemon=True)
        self.limits, self._process, self._worker = Limits(), psutil.Process(), threading.get_ident()
        self.at_first, self._pool = self.limits.room(), pa.default_memory_pool() if fenced else None
        self._ended, self._acting = threading.Event(), threading.RLock()
        fenced &= sys.platform == "linux"
        self._ulimit = self._process.rlimit(psutil.RLIMIT_DATA) if fenced else None

    def begin(self) -> None:
        if self.at_first.free < RESERVE:
            raise MemoryError
        self._prepare(self.at_first.free)
        self.start()

    def run(self) -> None:
        free = self.at_first.free
        # After a stop, the work gets a second to unwind. One that a library swallowed is then sent again.
        while not self._ended.wait(1 if free < RESERVE else min(free / _FASTEST_BYTES_A_SECOND, 0.25)):
            with suppress(MemoryError, OSError, RuntimeError):
                free = self.limits.room().free
                with self._acting:
                    if not self._ended.is_set():
                        self._stop_work() if free < RESERVE else self._prepare(free)

    def end(self) -> None:
        with self._acting:
            if self._ulimit:
                self._process.rlimit(psutil.RLIMIT_DATA, self._ulimit)
            self._ended.set()
            if self._pool is not None:
                pa.set_memory_pool(self._pool)

    def _prepare(self, free: int) -> None:
        if self._pool is not None and free < _TIGHT and pa.default_memory_pool().backend_name != "system":
            pa.set_memory_pool(pa.system_memory_pool())
            self._pool.release_unused()
        if self._ulimit:
            (soft, hard), fence = self._ulimit, self._process.memory_info().data + free - RESERVE // 4
            self._process.rlimit(psutil.RLIMIT_DATA, (fence if soft < 0 else min(fence, soft), hard))

    def _stop_work(self) -> None:
        ctypes.pythonapi.PyThreadState_SetAsyncExc(
            ctypes.c_ulong(self._worker), ctypes.py_object(MemoryError)
        )


def _room() -> Room:
    return (_watch.limits if _watch else Limits()).room()


def _is_for_memory(error: BaseException, limits: Limits) -> bool:
    """Libraries also report it in their own ways: a thread that cannot start, a module that cannot load."""
    if isinstance(error, KeyboardInterrupt | SystemExit | GeneratorExit):
        return False
    cause: BaseException | None = error
    while cause and not isinstance(cause, MemoryError):
        cause = cause.__cause__ or cause.__context__
    return bool(cause) or (not isinstance(error, TiefinderError) and limits.room().free < 2 * RESERVE)


def _size(size: int) -> str:
    return f"{size / 2**30:.1f} GB" if size >= 2**30 else f"{max(size, 0) / 2**20:.0f} MB"
