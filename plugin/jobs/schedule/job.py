"""`schedule`: one round, or rounds on a timetable."""

from collections.abc import Callable

from tiefinder.errors import InputError
from tiefinder.jobs.context import Context
from tiefinder.jobs.schedule.outcome import Round
from tiefinder.jobs.schedule.round import run_round
from tiefinder.jobs.schedule.service import keep_running, plan
from tiefinder.jobs.score.options import ScoreOptions


def schedule(
    connect: Callable[[], Context],
    options: ScoreOptions,
    every: str | None,
    cron: str | None,
    timezone: str | None,
    once: bool,
) -> Round:
    """Each round connects anew, so that it sees the settings as they are then."""
    if [every is not None, cron is not None, once].count(True) != 1:
        raise InputError('Give one of --every 6h, --cron "0 2 * * *" and --once.')
    if once:
        return run_round(connect(), options)
    keep_running(plan(every, cron, timezone), lambda: run_round(connect(), options))
