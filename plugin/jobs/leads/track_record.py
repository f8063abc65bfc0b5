"""How far to trust a list of leads, and what a run's trial showed, in plain words."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from typing import Any

from tiefinder.graph.publish.lead_table import Leads, where
from tiefinder.graph.results.runs import RunRecord
from tiefinder.jobs.score.expected import error_of, expected_among
from tiefinder.jobs.score.expected_right import chance_range
from tiefinder.jobs.score.options import FORECAST_JOB

# What a run means that does not say, as none did in schema 1.
_RANDOM_GAPS = {
    "assumption": "about a tenth of all ties are missing, at random",
    "trial": "with a tenth of the known facts hidden",
    "floor": True,
}
# A share of fewer would claim more than the trial shows.
ENOUGH_FOR_A_SHARE = 100
_NO_CHANCES = "The scores of the papers' method only rank pairs, and do not say how many are right."


def is_forecast(lead: Mapping[Any, Any]) -> bool:
    return bool(lead.get("job") == FORECAST_JOB)


def expectation(leads: Leads, runs: Iterable[RunRecord]) -> dict[str, Any] | None:
    """How many of these very leads to expect right, leaving out those that are confirmed or rejected.

    Forecasts answer another question. Beside other leads they are counted apart, under `forecasts`.
    """
    if not len(leads):
        return None
    runs, ahead = list(runs), [job == FORECAST_JOB for job in leads["job"].tolist()]
    is_mixed = any(ahead) and not all(ahead)
    missing = _expected(where(leads, [not each for each in ahead]), runs, "lead", is_mixed)
    forecasts = _expected(where(leads, ahead), runs, "forecast", is_mixed)
    if missing and forecasts:
        return missing | {
            "sentence": f"{missing['sentence']} {forecasts['sentence']}",
            "forecasts": forecasts,
        }
    return missing or forecasts


def _expected(leads: Leads, runs: list[RunRecord], noun: str, is_mixed: bool) -> dict[str, Any] | None:
    unsettled = leads
    if "verdict" in leads and len(leads):
        unsettled = where(
            leads, [each not in ("confirmed", "rejected") for each in leads["verdict"].tolist()]
        )
    if not len(unsettled):
        return None
    jobs = set(unsettled["job"].tolist())
    runs = [run for run in runs if run.job in jobs]
    count, assumptions = len(unsettled), [_told(run.quality, "assumption") for run in runs]
    assumption = ", and ".join(dict.fromkeys(assumptions or [_told({}, "assumption")]))
    found: dict[str, Any] = {
        "leads": count,
        "low": None,
        "mean": None,
        "high": None,
        "assumption": assumption,
    }
    if not all(map(_gives_chances, runs)):
        return found | {"sentence": _NO_CHANCES}
    error = max((error_of(run.quality) for run in runs), default=error_of({}))
    found |= expected_among(unsettled, error)
    which = " for a missing tie" * (is_mixed and noun == "lead") + " still open" * (count < len(leads))
    if count == 1:
        said = f"The one {noun}{which} has {_chance(unsettled['score'].tolist()[0], error)} of being right"
    else:
        these = "the" if which or is_mixed else "these"
        said = f"Expect {_number(found)} of {these} {count:,} {noun}s{which} to be right"
    return found | {"sentence": f"{said}, if {assumption}."}


def chance_sentence(run: RunRecord | None, score: float) -> str:
    if run and not _gives_chances(run):
        return _NO_CHANCES
    quality = run.quality if run else {}
    chance = _chance(score, error_of(quality))
    return f"It has {chance} of being right, if {_told(quality, 'assumption')}."


def band_of(quality: dict[str, Any], score: float) -> dict[str, Any] | None:
    """The band of scores that holds this one, if any pair in the run's trial fell in it."""
    bands = [
        band for band in quality.get("bands", []) if band["low"] <= score <= band["high"] and band["leads"]
    ]
    return bands[-1] if bands else None


def band_sentence(band: dict[str, Any] | None) -> str:
    # Either no pair fell in the band, or the score is below every band.
    if band is None:
        return "The run's trial has no count for such a score."
    return (
        f"In a trial on other pairs, {band['right']:,.0f} of the {band['leads']:,.0f} that scored "
        f"{band['low']:.2g} to {band['high']:.2g} proved right."
    )


def trial_rows(quality: dict[str, Any]) -> list[tuple[str, str]]:
    """Each band of scores, the highest first, with how many of its pairs proved right."""
    return [
        (
            f"{band['low']} to {band['high']}",
            f"{band['right']:,} of {band['leads']:,}"
            + (f" ({band['right'] / band['leads']:.0%})" if band["leads"] >= ENOUGH_FOR_A_SHARE else ""),
        )
        for band in reversed(quality.get("bands", []))
        if band["leads"]
    ]


def trial_sentence(quality: dict[str, Any]) -> str:
    bands = [band for band in reversed(quality.get("bands", [])) if band["leads"]]
    if not bands:
        return "The run's trial gave no pair a score worth counting, so it says nothing of these leads."
    leads = right = 0
    for band in bands:
        leads, right = leads + band["leads"], right + band["right"]
        if leads >= 20:
            break
    floor = " Ties that the data really lacks counted as wrong there." if _told(quality, "floor") else ""
    return (
        f"In one trial on other pairs, {_told(quality, 'trial')}, {right:,} of the {leads:,} that scored "
        f"{band['low']} or more proved right (ties to find: {quality['hidden']:,}).{floor}"
    )


def quality_sentence(quality: dict[str, Any]) -> str:
    """Of a run as a whole: what was expected of its best leads, and its trial."""
    expected = (best := quality.get("expected")) and (
        f"Of its best {best['leads']:,} pairs, {_number(best)} were expected to be right, "
        f"if {_told(quality, 'assumption')}."
    )
    return " ".join(filter(None, (expected, trial_sentence(quality))))


def _told(quality: dict[str, Any], name: str) -> Any:
    return quality.get(name, _RANDOM_GAPS[name])


def _gives_chances(run: RunRecord) -> bool:
    return bool(run.options.get("method", "default") == "default")


def _chance(score: float, error: float) -> str:
    low, high = (min(max(round(100 * each), 1), 99) for each in chance_range(score, error))
    if low == high:
        return "a chance of 1% or less" if low == 1 else "a chance of 99% or more"
    return f"a chance of {low}% to {high}%"


def _number(expected: dict[str, Any]) -> str:
    low, high = expected["low"], expected["high"]
    return f"{low:,} to {high:,}" if low < high else f"{high:,}" if high else "none"
