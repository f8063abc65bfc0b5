"""Rounds on a timetable, for as long as the process is left to run."""

import gc
import time
from collections.abc import Callable
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta, tzinfo
from typing import NoReturn

from tiefinder.jobs.schedule.outcome import Round, announce_failure
from tiefinder.jobs.schedule.timetable import Crontab, Interval, time_zone, timetable
from tiefinder.progress import announce

FIRST_RETRY_SECONDS = 60
LAST_RETRY_SECONDS = 6 * 3600
# A timer stops while the machine sleeps, so a long wait is made of short ones, with a look at the clock.
GLANCE_SECONDS = 1


@dataclass(frozen=True)
class Timetable:
    times: Interval | Crontab
    zone: tzinfo
    at_once: bool
    words: str


def plan(every: str | None, cron: str | None, timezone: str | None) -> Timetable:
    zone = time_zone(timezone)
    words = f"every {every}" if cron is None else f'at "{cron}"'
    return Timetable(timetable(every, cron, zone), zone, cron is None, words)


def keep_running(when: Timetable, one_round: Callable[[], Round]) -> NoReturn:
    """Until interrupted. Rounds run in this thread, so none overlaps another and Ctrl-C reaches them."""
    announce("started", f"Rescoring {when.words}, in the time zone {when.zone}.", timezone=str(when.zone))
    due = datetime.now(UTC) if when.at_once else when.times.next_after(datetime.now(UTC))
    retry = None
    while True:
        _wait_until(due, when.zone)
        # However many rounds fall due during this one, or during a sleep, one makes up for them.
        due = when.times.next_after(datetime.now(UTC))
        if retry := _attempt(one_round, retry):
            due = min(due, datetime.now(UTC) + timedelta(seconds=retry))


def _attempt(one_round: Callable[[], Round], retry: float | None) -> float | None:
    """The seconds after which to try again, if it failed."""
    try:
        done = one_round()
    except Exception as error:
        announce_failure(error, "The round failed")
        return min(2 * retry, LAST_RETRY_SECONDS) if retry else FIRST_RETRY_SECONDS
    finally:
        gc.collect()  # an idle process would hold a large graph's cycles for hours
    done.announce()
    return None


def _wait_until(due: datetime, zone: tzinfo) -> None:
    if due > datetime.now(UTC):
        shown = due.astimezone(zone).isoformat(timespec="seconds")
        announce("waiting", f"The next round is at {shown}.", next=shown)
    while (left := (due - datetime.now(UTC)).total_seconds()) > 0:
        time.sleep(min(left, GLANCE_SECONDS))
