"""Notices and progress. Both go through the `tiefinder` logger, so a library user can silence them."""

import logging
import sys
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar

log = logging.getLogger("tiefinder")

SECONDS_BETWEEN_LINES = 10
# Set by a thread whose work is none of the user's concern.
untracked = ContextVar("untracked", default=False)


def notice(text: str) -> None:
    log.info("%s", text)


def announce(event: str, message: str, **details: object) -> None:
    """A notice that a program can read too: the log record's `event` has its name and details."""
    level = logging.ERROR if event == "failed" else logging.INFO
    log.log(level, "%s", message, extra={"event": {"event": event, **details}})


@contextmanager
def track(doing: str, total: int, unit: str = "") -> Iterator[Callable[[int], object]]:
    """Yield a function to call with each amount done: a bar on a terminal, an occasional line elsewhere."""
    if untracked.get():
        yield lambda amount: None
        return
    if log.isEnabledFor(logging.INFO) and sys.stderr.isatty():
        from tqdm import tqdm

        with tqdm(desc=doing, total=total, unit=unit, unit_scale=total > 9999, leave=False, delay=0.5) as bar:
            yield bar.update
        return

    done, last_line = 0, time.monotonic()

    def advance(amount: int) -> None:
        nonlocal done, last_line
        done += amount
        if time.monotonic() - last_line >= SECONDS_BETWEEN_LINES:
            last_line = time.monotonic()
            notice(f"{doing}: {done / max(total, 1):.0%}")

    yield advance
