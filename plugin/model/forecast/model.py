"""Fitting a forecast: the default model's evidence and regression, with time, on earlier futures."""

from dataclasses import replace
from typing import Any, NamedTuple

import numpy as np
from scipy.optimize import brentq
from scipy.special import expit, logit
from threadpoolctl import threadpool_limits

from tiefinder.model.features.evidence import Evidence, Measures, about
from tiefinder.model.features.timing import Timing
from tiefinder.model.forecast.past import as_of, contacts_of
from tiefinder.model.forecast.windows import Record, Window
from tiefinder.model.holdout import MOST_PER_PERSON, Exam
from tiefinder.model.network import Network, Target
from tiefinder.model.ranking.search import Search
from tiefinder.model.sparse import matrices
from tiefinder.model.tie_model import TieModel
from tiefinder.model.training.calibration import fit_calibrated
from tiefinder.model.training.logistic import Examples
from tiefinder.model.training.negative_sampling import NegativeSampler
from tiefinder.model.training.splines import AdditiveModel
from tiefinder.progress import track

MOST_TIED_EXAMPLES = 8000
DRAWS_PER_TIED, LEAST_DRAWS, MOST_DRAWS = 4, 4000, 32_000
# Habits drift and ties come in runs, so a new tie teaches only this much of what an independent one would.
WORTH = 0.2
# In windows: how fast older ones count less, for the curves and for the number of ties to expect.
LESSON_HALF_LIFE, VOLUME_HALF_LIFE = 2.0, 0.5
# Beyond the windows' length nothing was learnt, and people drift away: twice the time is given only
# 2 ** this times the odds.
GROWTH = 0.25
TESTED_LEADS = 20_000
# The top of the test's list says how far the top of the forecast's overreaches. It is doubted as if this many
# more leads had come true exactly as promised.
TOP, DOUBT = 200, 10


class _Sample(NamedTuple):
    """Open pairs of people who are on record, and each one's chance of having been drawn."""

    pairs: np.ndarray
    measures: Measures
    chances: np.ndarray

    @classmethod
    def of(cls, sampler: NegativeSampler, evidence: Evidence, present: np.ndarray) -> "_Sample":
        pairs = sampler.draw()
        pairs = pairs[present[pairs].all(axis=1)]
        measures = evidence.measure(pairs)
        return cls(pairs, measures, sampler.chances(measures))

    def shift_for(self, curves: AdditiveModel, ties: float) -> float:
        """What to add to the log-odds for the scores of all such pairs to add up to so many ties."""
        if not len(self.pairs):
            return 0.0
        odds, stands_for = curves.log_odds(self.measures), 1 / self.chances
        ties = min(max(ties, 0.5), stands_for.sum() / 2)
        return float(brentq(lambda shift: stands_for @ expit(odds + shift) - ties, -200, 200))


class _Lesson(NamedTuple):
    window: Window
    examples: Examples


def fit_forecast(
    network: Network, target: Target, horizon: float, seed: int = 0, search: Search | None = None
) -> TieModel:
    """Its scores are chances of a first tie within `horizon`, in the history's unit, of the latest record."""
    record, rng = Record(network, target), np.random.default_rng(seed)
    length = record.window_length(horizon)
    windows = record.windows(length)

    def state_at(moment: float, ties: float) -> tuple[Evidence, NegativeSampler, _Sample]:
        state = as_of(network, moment)
        now = min(moment, record.now)
        timing = Timing.of(contacts_of(state, target), state.size, now, length, record.in_snapshots)
        evidence = replace(Evidence.of(state, target, rng), timing=timing)
        sampler = NegativeSampler(evidence, int(np.clip(DRAWS_PER_TIED * ties, LEAST_DRAWS, MOST_DRAWS)), rng)
        advance(1)
        return evidence, sampler, _Sample.of(sampler, evidence, record.arrivals <= moment)

    # The last digits of a BLAS result depend on how many threads shared the work.
    with threadpool_limits(1, "blas"), track("Learning from earlier periods", len(windows) + 1) as advance:
        lessons: list[_Lesson] = []
        # The latest comes last, so that only its evidence need be kept for the test.
        for window in reversed(windows):
            evidence, sampler, sample = state_at(window.start, len(window.came))
            lessons.insert(0, _Lesson(window, _examples(window, evidence, sampler, sample, rng)))
        taught = [each for each in lessons if each.window.is_before(windows[0])]
        curves = _fit(taught, length, target)
        expected = _volume([each.window for each in taught], length)
        quality, overreach = _examine(record, windows[0], evidence, sample, curves, expected)
        expected = _volume(windows, length) * (horizon / length) ** GROWTH
        evidence, _, sample = state_at(np.finfo(float).max, expected)
        curves = _fit(lessons, length, target)
        curves = _shifted(curves, sample.shift_for(curves, expected) - overreach)
        if search:
            search.prepare(evidence)
    quality |= _told(record, horizon, length, windows[0])
    return TieModel(replace(network, history=None), target, quality, evidence, curves)


def _examples(
    window: Window, evidence: Evidence, sampler: NegativeSampler, sample: _Sample, rng: np.random.Generator
) -> Examples:
    """The window's new ties, then the rest of the sample."""
    kept = rng.permutation(len(window.came))[:MOST_TIED_EXAMPLES]
    untied = ~matrices.among(sample.pairs, window.came)
    came, shares = evidence.measure(window.came[kept]), window.shares[kept]
    chances = np.append(sampler.chances(came), sample.chances[untied])
    return Examples(
        {key: np.append(came[key], sample.measures[key][untied]) for key in came if about(*key).learnt},
        np.arange(len(chances)) < len(kept),
        # In proportion to the window's number of ties too: the curves learn who meets, and not how many do.
        np.log(max(len(kept), 1) / chances),
        np.append(shares * len(kept) / max(shares.sum(), 1e-9), np.ones(untied.sum())),
        # Whether a pair was recorded in a window is not in doubt.
        np.ones(len(chances), bool),
    )


def _fit(lessons: list[_Lesson], length: float, target: Target) -> AdditiveModel:
    lessons = [each for each in lessons if len(each.window.came)]
    windows = [each.window for each in lessons]
    usual = np.log(np.mean([len(each.came) for each in windows]))
    rounds = [
        replace(each.examples, offsets=each.examples.offsets - usual, weights=each.examples.weights * weight)
        for each, weight in zip(lessons, WORTH * _recency(windows, length * LESSON_HALF_LIFE), strict=True)
    ]
    return fit_calibrated(rounds, Record.distinct_ties(windows), 0, target)


def _examine(
    record: Record, test: Window, evidence: Evidence, sample: _Sample, curves: AdditiveModel, expected: float
) -> tuple[dict[str, Any], float]:
    """The quality of a forecast of this window, and by what log-odds its best leads promised too much."""
    curves = _shifted(curves, sample.shift_for(curves, expected))
    pairs, scores, _ = Search(MOST_PER_PERSON, TESTED_LEADS).best(evidence, curves)
    present = (record.arrivals[pairs] <= test.start).all(axis=1)
    scores, right = scores[present], matrices.among(pairs[present], test.came)
    quality = Exam(pairs[present], np.ones(len(right)), right, len(test.came)).quality(scores)
    quality["hidden_share"] = len(test.came) / len(record.pairs)
    # How many ties would form is another question, so that error is taken out first.
    promised = expit(logit(scores[:TOP]) + sample.shift_for(curves, len(test.came))).sum()
    return quality, float(np.log((promised + DOUBT) / (right[:TOP].sum() + DOUBT)))


def _told(record: Record, horizon: float, length: float, test: Window) -> dict[str, Any]:
    ahead, now = record.in_words(horizon), record.moment_in_words(record.now)
    tested = f"the {record.in_words(length).removeprefix('1 ')} after {record.moment_in_words(test.start)}"
    short = "" if length == horizon else "; the record is short for that, so its scores are rough"
    return {
        "trial": f"that forecast {tested}",
        "floor": False,
        "recording": f"This forecasts first contacts within {ahead} after the record's end ({now}){short}.",
        "assumption": "new ties go on forming, and being recorded, as they did lately",
        "window": {"after": record.now, "length": horizon, "in_snapshots": record.in_snapshots},
    }


def _volume(windows: list[Window], length: float) -> float:
    """The number of new ties to expect in the next window."""
    counts = [len(each.came) for each in windows]
    return float(np.average(counts, weights=_recency(windows, length * VOLUME_HALF_LIFE)))


def _recency(windows: list[Window], half_life: float) -> np.ndarray:
    return 0.5 ** np.array([(windows[0].start - each.start) / half_life for each in windows])


def _shifted(curves: AdditiveModel, shift: float) -> AdditiveModel:
    return replace(curves, baseline=curves.baseline + shift)
