"""A record's own earlier futures: moments in its past, each with the ties that formed soon after."""

from dataclasses import dataclass
from datetime import UTC, datetime, timedelta

import numpy as np

from tiefinder.errors import InputError, TooLittleDataError
from tiefinder.model.features.timing import length_in_words
from tiefinder.model.forecast.past import contacts_of, moments_of
from tiefinder.model.network import Network, Target
from tiefinder.model.sparse import matrices

DAY = 86_400
# Windows are no longer than this share of the record, so that several fit, with a past before each.
LONGEST_WINDOW = 0.25
# The longest horizon, as a multiple of the record's length.
FURTHEST = 4
# Months and years differ in length, so a window's end is stretched by this share of the record's usual step.
SLACK = 0.25
# At least this many cuts are tried, a window apart or else spread over this share of the record.
LEAST_CUTS, SPREAD = 8, 0.6
MOST_CUTS, WANTED_TIES, LEAST_TIES = 30, 1000, 10
# A large network gets only as many cuts as go through about this many tied pairs.
MOST_PAIRS = 4_000_000


@dataclass(frozen=True)
class Window:
    """From just after `start`, a recorded moment, up to `last`, the last such moment in it."""

    start: float
    last: float
    # (m, 2), the lower first: the pairs first tied in it, of people who had some tie or group before.
    came: np.ndarray
    # (m,): ties that one person made at one moment, as by a circular or by joining a board, share a 1.
    shares: np.ndarray

    def is_before(self, other: "Window") -> bool:
        return self.start < other.start and self.last <= other.start


class Record:
    """The times of the ties that a target predicts."""

    def __init__(self, network: Network, target: Target) -> None:
        if target.membership is not None:
            raise InputError(
                f"--next forecasts ties between people, and {target.membership} links people to groups; "
                "leave out --kind, or name a kind of tie"
            )
        contacts = contacts_of(network, target)
        order = np.argsort(contacts.times, kind="stable")
        first = order[np.unique(matrices.pair_keys(contacts.pairs[order]), return_index=True)[1]]
        # Each tied pair's first contact.
        self.pairs, self.times = contacts.pairs[first], contacts.times[first]
        moments = moments_of(network, target)
        # A group's first member has met nobody yet.
        self.moments = moments[moments >= self.times.min(initial=np.inf)]
        if not network.history or not len(self.moments):
            raise TooLittleDataError(
                "a forecast needs times, and the ties to predict have none; load them with --time COLUMN "
                "(and --time-unit seconds, if it counts seconds), or load a file a period with --snapshots"
            )
        self.in_snapshots, self.now = network.history.in_snapshots, float(self.moments[-1])
        gaps = np.diff(self.moments)
        self.step = float(np.median(gaps)) if len(gaps) and not self.in_snapshots else 1.0
        self.arrivals = _arrivals(network)

    def end_of(self, start: float, length: float) -> float:
        return float(start + length + SLACK * min(self.step, length))

    def is_open(self, start: float, length: float) -> bool:
        """Whether the record stops short of that time's end."""
        return bool(self.now + SLACK * min(self.step, length) < start + length)

    def first_tied(self, start: float, end: float) -> np.ndarray:
        """A mask over `pairs`."""
        return (self.times > start) & (self.times <= end)

    def window_length(self, horizon: float) -> float:
        """The horizon, or as much of it as the record can show several times."""
        span = self.now - self.moments[0]
        if len(self.moments) < 3:
            raise TooLittleDataError(
                f"a forecast needs ties from at least three {'snapshots' if self.in_snapshots else 'times'}, "
                f"and these are from {len(self.moments)}; load more, or score without --next"
            )
        if self.end_of(0, horizon) < self.step:
            raise TooLittleDataError(
                f"the record moves on about {self.in_words(self.step)} at a time, so it cannot say what "
                f'happens within {self.in_words(horizon)}; give --next "{self.in_words(self.step)}" or more'
            )
        if horizon > FURTHEST * span:
            raise TooLittleDataError(
                f"the record covers {self.in_words(span)}, too little to look {self.in_words(horizon)} "
                "ahead; give a shorter --next, or load a longer record"
            )
        return min(float(horizon), self._longest_window())

    def windows(self, length: float) -> list[Window]:
        """The latest first. Some after it end before it starts, so that it can be held back as a test."""
        windows = self._cut(length)
        earlier = _before_the_latest(windows)
        if (count := self.distinct_ties(earlier)) < LEAST_TIES:
            longest = self._longest_window()
            would_do = self.distinct_ties(_before_the_latest(self._cut(longest))) >= LEAST_TIES
            other = f'give --next "{self.in_words(longest)}", ' if would_do else ""
            raise TooLittleDataError(
                f"there is too little history to learn from: in {len(earlier)} earlier periods of "
                f"{self.in_words(length)} before {self.moment_in_words(windows[0].start)}, the new ties "
                f"between people already on record number {count}, where at least {LEAST_TIES} are needed; "
                f"load a longer record, {other}or score without --next"
            )
        return windows

    def _cut(self, length: float) -> list[Window]:
        latest = self._window(self.now - length, length)
        # A window with nothing at all on record is a pause in the recording, and tests nothing.
        while latest.last == latest.start > self.moments[0]:
            earlier_moment = self.moments[self.moments < latest.start][-1]
            latest = self._window(min(latest.start - length, earlier_moment), length)
        apart = min(length, SPREAD * (self.now - self.moments[0]) / LEAST_CUTS)
        affordable = max(2, MOST_PAIRS // len(self.pairs))
        # Overlapping the latest is a luxury, as the test cannot learn from such windows.
        first = latest.start - (apart if affordable >= LEAST_CUTS else length)
        found = {latest.start: latest}
        for cut in first - apart * np.arange(min(MOST_CUTS, affordable) - 1):
            enough = len(found) >= LEAST_CUTS and self.distinct_ties([*found.values()]) >= WANTED_TIES
            if enough or cut + SLACK * self.step < self.moments[0]:
                break
            window = self._window(cut, length)
            found[window.start] = window
        return list(found.values())

    @staticmethod
    def distinct_ties(windows: list[Window]) -> int:
        return len(
            matrices.distinct_pairs(np.concatenate([np.empty((0, 2), int), *(w.came for w in windows)]))
        )

    def in_words(self, length: float) -> str:
        return length_in_words(length, self.in_snapshots)

    def moment_in_words(self, moment: float) -> str:
        if self.in_snapshots:
            return f"snapshot {moment:.0f}"
        # Seconds that count from the start of a study are loaded as times in 1970.
        if 0 <= self.moments[0] <= DAY:
            return f"day {moment // DAY + 1:,.0f} of the record"
        return (datetime.fromtimestamp(0, UTC) + timedelta(seconds=moment)).date().isoformat()

    def _longest_window(self) -> float:
        return float(self.step * max(1, LONGEST_WINDOW * (self.now - self.moments[0]) // self.step))

    def _window(self, cut: float, length: float) -> Window:
        """It starts at a recorded moment, as the forecast itself does."""
        place = np.searchsorted(self.moments, cut + SLACK * min(self.step, length), side="right")
        start = float(self.moments[max(place - 1, 0)])
        end = self.end_of(start, length)
        kept = self.first_tied(start, end) & (self.arrivals[self.pairs] <= start).all(axis=1)
        occasions = np.column_stack([self.pairs[kept, 0], self.times[kept]])
        _, occasion, sizes = np.unique(occasions, axis=0, return_inverse=True, return_counts=True)
        last = float(self.moments[self.moments <= end][-1])
        return Window(start, last, np.sort(self.pairs[kept], axis=1).astype(np.int64), 1 / sizes[occasion])


def _before_the_latest(windows: list[Window]) -> list[Window]:
    return [each for each in windows if each.is_before(windows[0])]


def _arrivals(network: Network) -> np.ndarray:
    """When each person first had a tie or a group. Until then they are listed only thanks to the future."""
    assert network.history
    found = np.full(network.size, np.inf)
    layers = [(ties, network.history.ties.get(kind), 2) for kind, ties in network.ties.items()]
    layers += [(each.members, network.history.groups.get(key), 1) for key, each in network.groups.items()]
    for links, facts, people in layers:
        if facts:
            np.minimum.at(found, facts.pairs[:, :people].ravel(), np.repeat(facts.times, people))
        else:
            found[matrices.row_sizes(links) > 0] = -np.inf
    return found
