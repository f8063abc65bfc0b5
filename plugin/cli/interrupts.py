"""Making sure that Ctrl-C is heard."""

import signal
import sys
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

RETRY_SECONDS = 0.05


@contextmanager
def repeating_lost_interrupts() -> Iterator[None]:
    """Python drops an interrupt that lands in a destructor or a C callback, so it is sent again."""
    earlier = sys.unraisablehook

    def hook(lost: Any) -> None:
        if lost.exc_type is KeyboardInterrupt:
            threading.Timer(RETRY_SECONDS, signal.raise_signal, [signal.SIGINT]).start()
        else:
            earlier(lost)

    sys.unraisablehook = hook
    try:
        yield
    finally:
        sys.unraisablehook = earlier
