"""NumPy, pandas and Arrow, each imported when first used. Together they take longer than a quick command.

A module that such a command needs takes them from here, and uses them only in functions and annotations.
"""

import sys
from collections.abc import Iterator
from contextlib import contextmanager
from importlib import import_module
from types import ModuleType
from typing import TYPE_CHECKING, Any

__all__ = ["np", "pa", "pc", "pd", "unavailable"]


class _Deferred(ModuleType):
    """Unlike importlib's LazyLoader, it is safe in threads and leaves `sys.modules` alone."""

    def __getattr__(self, name: str) -> Any:
        return getattr(import_module(self.__name__), name)


if TYPE_CHECKING:
    import numpy as np
    import pandas as pd
    import pyarrow as pa
    import pyarrow.compute as pc
else:
    np, pd, pa, pc = map(_Deferred, ("numpy", "pandas", "pyarrow", "pyarrow.compute"))


@contextmanager
def unavailable(*libraries: str) -> Iterator[None]:
    """Meanwhile, those of them that are not yet imported seem not to be installed."""
    hidden = [name for name in libraries if name not in sys.modules]
    sys.modules.update(dict.fromkeys(hidden))  # type: ignore[arg-type]
    try:
        yield
    finally:
        for name in hidden:
            del sys.modules[name]
