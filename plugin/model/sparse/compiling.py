"""All that tiefinder asks of numba. It is slow to import, so `threads` waits until it is needed."""

from collections.abc import Callable
from contextlib import suppress
from functools import cache
from importlib import import_module
from typing import Any

from numba import config, njit
from numba.core.caching import FunctionCache
from numba.core.compiler_lock import global_compiler_lock
from numba.core.registry import cpu_target
from numba.core.runtime import rtsys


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


# One for each kernel however many threads ask at once, and kept alive, as its type holds it only weakly.
@global_compiler_lock
@cache
def dispatcher(function: Callable[..., Any], summing: bool, inner: bool) -> Any:
    """For plain threads: unlike numba's own parallel loops, it compiles quickly and they may all enter it.

    An `inner` one is called by other kernels, and cached within them. An unused way in slows compiling.
    """
    options: dict[str, Any] = {"no_cfunc_wrapper": True, "no_cpython_wrapper": inner}
    if summing:
        options["fastmath"] = {"reassoc", "nsz"}
    compiled = njit(nogil=True, error_model="numpy", **options)(function)
    if not inner:
        with suppress(RuntimeError):  # no folder can be written, so each process compiles it anew
            compiled._cache = _OptionalCache(function)
    return compiled


def start_runtime() -> None:
    """What loading the first kernels would otherwise wait for."""
    with suppress(Exception), global_compiler_lock:
        rtsys.initialize(cpu_target.target_context)
        import_module("numba.np.arrayobj")


def thread_count() -> int:
    return int(config.NUMBA_NUM_THREADS)  # type: ignore[attr-defined, unused-ignore]
