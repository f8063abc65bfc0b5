"""What a process that runs one command can spare itself. A program that imports tiefinder is left alone."""

import atexit
import gc
import os
import sys
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from importlib.machinery import ModuleSpec, PathFinder
from importlib.util import LazyLoader

# SciPy fetches every name in NumPy, and with these come a Fortran parser and unittest.
_NAMED_BUT_UNUSED = ("numpy.f2py", "numpy.testing")


class _LoadedOnUse:
    @staticmethod
    def find_spec(name: str, path: Sequence[str] | None, target: object = None) -> ModuleSpec | None:
        spec = PathFinder.find_spec(name, path) if name in _NAMED_BUT_UNUSED else None
        if spec and spec.loader:
            spec.loader = LazyLoader(spec.loader)
        return spec


@contextmanager
def short_lived() -> Iterator[None]:
    # Imports and large loads make millions of objects that all stay alive, so collecting seldom pays.
    gc.set_threshold(600_000)
    # OpenBLAS's idle threads otherwise spin for 2**28 cycles, on cores that the kernels need.
    os.environ.setdefault("OPENBLAS_THREAD_TIMEOUT", "18")
    # Once a block this large has been freed, glibc reuses the memory of smaller arrays, not mapping each.
    bytes(30 << 20)
    sys.meta_path.insert(0, _LoadedOnUse)
    # Registered before the command's own handlers, so it runs after them.
    atexit.register(_leave)
    succeeded = False
    try:
        yield
    except SystemExit as ending:
        succeeded = not ending.code
        raise
    finally:
        gc.freeze()  # spares the exit a last sweep
        if not succeeded:
            atexit.unregister(_leave)


def _leave() -> None:
    """Without taking apart some 1,500 modules. Output that cannot be written is left to Python to report."""
    with suppress(OSError, ValueError, AttributeError):
        sys.stdout.flush()
        sys.stderr.flush()
        os._exit(0)
