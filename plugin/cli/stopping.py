"""Ending promptly on SIGTERM or Ctrl-C, whatever the process is doing."""

import os
import signal
import socket
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager

GRACE_SECONDS = 5
_SIGNALS = (signal.SIGTERM, signal.SIGINT)


@contextmanager
def ending_on_signal(farewell: Callable[[], None], code: int) -> Iterator[None]:
    """A signal interrupts the block, so that it can let go of the lock. Then the process exits with `code`.

    Python cannot interrupt compiled code, so after a few seconds the process ends without it. Like a kill,
    that leaves the last published run whole.
    """
    signalled, ended, leaving = threading.Event(), threading.Event(), threading.Lock()
    reader, writer = socket.socketpair()
    writer.setblocking(False)

    def leave() -> None:
        with leaving:
            try:
                farewell()
            finally:
                os._exit(code)

    def interrupt(*_: object) -> None:
        if not signalled.is_set():
            signalled.set()
            raise KeyboardInterrupt

    def watch() -> None:
        with reader:
            while number := reader.recv(1):
                if number[0] in _SIGNALS and not ended.wait(GRACE_SECONDS):
                    leave()

    threading.Thread(target=watch, daemon=True).start()
    wakeup = signal.set_wakeup_fd(writer.fileno())
    handlers = {number: signal.signal(number, interrupt) for number in _SIGNALS}
    try:
        yield
    finally:
        if signalled.is_set():
            leave()
        ended.set()
        for number, handler in handlers.items():
            signal.signal(number, handler)
        signal.set_wakeup_fd(wakeup)
        writer.close()
