"""A run's quality on hidden ties, in plain words."""

from typing import Any


def band_of(quality: dict[str, Any], score: float) -> dict[str, Any] | None:
    """The band of scores that holds this one, if any lead on hidden ties fell in it."""
    bands = [
        band for band in quality.get("bands", []) if band["low"] <= score <= band["high"] and band["leads"]
    ]
    return bands[-1] if bands else None


def band_sentence(band: dict[str, Any] | None) -> str:
    if band is None:
        return "No lead on hidden ties had such a score, so how often it is right was not measured."
    return (
        f"In a trial on hidden ties, {band['right']:,.0f} of {band['leads']:,.0f} leads scored "
        f"{band['low']:.2g} to {band['high']:.2g} proved right; more may be."
    )


def quality_sentence(quality: dict[str, Any]) -> str:
    precision = quality.get("precision_at", {})
    shares = [
        f"{precision[top]:.0%} of the top {top}" for top in ("10", "100") if precision.get(top) is not None
    ]
    if not shares:
        return "The graph is too small to measure how often such leads are right."
    return (
        f"In one trial with {quality['hidden_share']:.0%} of the known facts hidden (ties to find: "
        f"{quality['hidden']:,}), at least {' and '.join(shares)} leads were right. Ties that the data "
        "really lacks count as wrong. Scores assume that about a tenth is missing, at random. "
        "`tiefinder evaluate` runs several trials."
    )
