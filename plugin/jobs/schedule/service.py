"""Rounds on a timetable, for as long as the process is left to run."""

import gc
import threading
from collections.abc import Callable
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta, tzinfo
from typing import NoReturn

from apscheduler.schedulers.background import BackgroundScheduler
from apscheduler.triggers.base import BaseTrigger

from tiefinder.jobs.schedule.outcome import Round, announce_failure
from tiefinder.jobs.schedule.timetable import time_zone, timetable
from tiefinder.progress import announce

FIRST_RETRY_SECONDS = 60
LAST_RETRY_SECONDS = 6 * 3600


@dataclass(frozen=True)
class Plan:
    trigger: BaseTrigger
    zone: tzinfo
    at_once: bool
    words: str


def plan(every: str | None, cron: str | None, timezone: str | None) -> Plan:
    zone = time_zone(timezone)
    words = f"every {every}" if cron is None else f'at "{cron}"'
    return Plan(timetable(every, cron, zone), zone, cron is None, words)


def keep_running(when: Plan, one_round: Callable[[], Round]) -> NoReturn:
    """Until interrupted. Rounds run in this thread, so none overlaps another and Ctrl-C reaches them."""
    due = threading.Event()
    scheduler = BackgroundScheduler(timezone=UTC)
    scheduler.add_job(due.set, when.trigger, coalesce=True, misfire_grace_time=None)
    scheduler.start()
    announce("started", f"Rescoring {when.words}, in the time zone {when.zone}.", timezone=str(when.zone))
    try:
        retry = _attempt(one_round, None) if when.at_once else None
        while True:
            _wait(due, scheduler, when.zone, retry)
            retry = _attempt(one_round, retry)
    finally:
        scheduler.shutdown(wait=False)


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


def _wait(due: threading.Event, scheduler: BackgroundScheduler, zone: tzinfo, retry: float | None) -> None:
    """However many rounds fell due during the last one, one makes up for them."""
    if not due.is_set():
        times = [job.next_run_time for job in scheduler.get_jobs()]
        times += [datetime.now(UTC) + timedelta(seconds=retry)] if retry else []
        soonest = min(times).astimezone(zone).isoformat(timespec="seconds")
        announce("waiting", f"The next round is at {soonest}.", next=soonest)
    due.wait(retry)
    due.clear()
