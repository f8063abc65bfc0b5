"""How many of a table of leads to expect right."""

from __future__ import annotations

from typing import Any

from tiefinder.deferred import np, pd
from tiefinder.graph.publish.guess import guess_numbers
from tiefinder.graph.publish.lead_table import AnyLeads
from tiefinder.jobs.score.expected_right import expected_right, model_error

BEST_OF_A_RUN = 100


def error_of(quality: dict[str, Any]) -> float:
    """Only a trial on ties hidden at random is a floor. Runs that do not say are of that sort."""
    return model_error(quality.get("floor", True), quality.get("watched"))


def expected_among(leads: AnyLeads, error: float) -> dict[str, Any]:
    numbers: dict[str, int] = {}
    ends = [[numbers.setdefault(key, len(numbers)) for key in leads[f"{end}_key"].tolist()] for end in "ab"]
    scores, people = np.asarray(leads["score"], float), np.array(ends, int).T
    expected = expected_right(scores, people, guess_numbers(leads), error)
    return {"leads": len(leads), **expected._asdict()}


def with_expected(quality: dict[str, Any], leads: pd.DataFrame, method: str) -> dict[str, Any]:
    """A run's quality, with what to expect of its best pairs. The papers' scores are not chances."""
    if method != "default" or leads.empty:
        return quality
    return quality | {"expected": expected_among(leads.head(BEST_OF_A_RUN), error_of(quality))}
