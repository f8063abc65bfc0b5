"""When rounds are due."""

import re
from datetime import UTC, datetime, timedelta, tzinfo
from zoneinfo import ZoneInfo, ZoneInfoNotFoundError

import pytimeparse2
import tzlocal
from apscheduler.triggers.base import BaseTrigger
from apscheduler.triggers.interval import IntervalTrigger
from cronsim import CronSim, CronSimError

from tiefinder.errors import InputError

LONGEST = timedelta(days=3660)
_NICKNAMES = {
    "@hourly": "0 * * * *",
    "@daily": "0 0 * * *",
    "@midnight": "0 0 * * *",
    "@weekly": "0 0 * * 0",
    "@monthly": "0 0 1 * *",
    "@yearly": "0 0 1 1 *",
    "@annually": "0 0 1 1 *",
}


class Crontab(BaseTrigger):
    """Read as cron reads it. APScheduler's own trigger makes 0 a Monday, and wants both day fields met."""

    def __init__(self, expression: str, zone: tzinfo) -> None:
        self._zone = zone
        self._expression = _NICKNAMES.get(expression.strip().lower(), expression)
        try:
            if len(self._expression.split()) != 5:
                raise CronSimError("Wrong number of fields")
            next(CronSim(self._expression, datetime.now(zone)))
        except (CronSimError, StopIteration) as error:
            raise InputError(
                f"--cron {expression!r}: {str(error).lower() or 'that time never comes'}. "
                'Give the minute, hour, day, month and weekday in quotes, such as "0 2 * * *".'
            ) from error

    def get_next_fire_time(self, previous_fire_time: datetime | None, now: datetime) -> datetime | None:
        after = (previous_fire_time or now).astimezone(UTC)
        # In an hour that the clocks repeat, the next time by the clock may lie in the past.
        times = (time.astimezone(UTC) for time in CronSim(self._expression, after.astimezone(self._zone)))
        return next((time for time in times if time > after), None)


def timetable(every: str | None, cron: str | None, zone: tzinfo) -> BaseTrigger:
    if cron is not None:
        return Crontab(cron, zone)
    return IntervalTrigger(seconds=duration(str(every), "--every").total_seconds(), timezone=UTC)


def duration(text: str, option: str) -> timedelta:
    # A bare 6 or 6:00 could mean any unit.
    seconds = pytimeparse2.parse(text.strip()) if re.search(r"\d\s*[a-zA-Z]+\s*$", text) else None
    if not isinstance(seconds, int | float) or not 1 <= seconds <= LONGEST.total_seconds():
        raise InputError(
            f"{option} takes a time from a second to ten years, with its unit, such as 30m, 6h or 2d, "
            f"not {text!r}."
        )
    return timedelta(seconds=seconds)


def time_zone(name: str | None) -> tzinfo:
    """The machine's own, unless one is named."""
    try:
        return tzlocal.get_localzone() if name is None else ZoneInfo(name)
    except (ZoneInfoNotFoundError, ValueError, OSError) as error:
        raise InputError(
            f"{repr(name) if name is not None else 'The setting of this machine'} is not a known time zone. "
            "Give --timezone a name such as UTC or Europe/Oslo."
        ) from error
