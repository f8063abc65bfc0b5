"""When rounds run, on a clock that the test moves."""

from datetime import UTC, datetime, timedelta
from types import SimpleNamespace

import pytest

from tiefinder.jobs.schedule import service, timetable

START = datetime(2026, 1, 1, tzinfo=UTC)


@pytest.fixture
def minutes_of_rounds(monkeypatch):
    def run(count, every=None, cron=None, *, asleep=0, lasting=(), failing=0):
        """The machine sleeps for `asleep` minutes in the first wait, and its timers stand still meanwhile."""
        now, naps, lengths, began = START, [asleep], list(lasting), []

        def sleep(seconds):
            nonlocal now
            now += timedelta(seconds=seconds, minutes=naps.pop() if naps else 0)

        def one_round():
            nonlocal now
            began.append((now - START) // timedelta(minutes=1))
            now += timedelta(minutes=lengths.pop(0) if lengths else 0)
            if len(began) == count:
                raise KeyboardInterrupt
            if len(began) <= failing:
                raise OSError("no file")
            return SimpleNamespace(announce=lambda: None)

        for module in (service, timetable):
            monkeypatch.setattr(module, "datetime", SimpleNamespace(now=lambda zone: now.astimezone(zone)))
        monkeypatch.setattr(service, "time", SimpleNamespace(sleep=sleep))
        monkeypatch.setattr(service, "gc", SimpleNamespace(collect=lambda: None))
        with pytest.raises(KeyboardInterrupt):
            service.keep_running(service.plan(every, cron, "UTC"), one_round)
        return began

    return run


def test_sleep_does_not_delay_a_round(minutes_of_rounds):
    assert minutes_of_rounds(3, "1h", asleep=40) == [0, 60, 120]


def test_rounds_missed_in_sleep_become_one_on_waking(minutes_of_rounds):
    assert minutes_of_rounds(2, cron="0 * * * *", asleep=200) == [200, 240]


def test_rounds_that_fall_due_during_a_long_one_become_one(minutes_of_rounds):
    assert minutes_of_rounds(3, "1h", lasting=[150]) == [0, 150, 180]


def test_retries_come_ever_later_and_leave_the_timetable_alone(minutes_of_rounds):
    assert minutes_of_rounds(6, "10m", failing=4) == [0, 1, 3, 7, 10, 20]
