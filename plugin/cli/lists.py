"""What is said with a list of leads."""

from __future__ import annotations

from pathlib import Path
from typing import TYPE_CHECKING, Any

from tiefinder.cli.output import show, show_json, show_leads

if TYPE_CHECKING:
    import pandas as pd

    from tiefinder.graph.publish.lead_table import AnyLeads
    from tiefinder.graph.results.runs import RunRecord
    from tiefinder.graph.schema.layout import Layout


def show_expected(expected: dict[str, Any] | None) -> None:
    if expected:
        show(expected["sentence"])


def show_folded(leads: AnyLeads) -> None:
    """Ranks count pairs, and would leave gaps in a list with guesses."""
    show_leads(leads.assign(rank=range(1, len(leads) + 1)) if has_guesses(leads) else leads)


def has_guesses(leads: AnyLeads) -> bool:
    return "ties" in leads and any(leads["ties"])


def show_written(leads: pd.DataFrame, output: Path, as_json: bool) -> None:
    if as_json:
        return show_json({"output": output, "leads": len(leads), "expected": leads.attrs["expected"]})
    count = "1 lead" if len(leads) == 1 else f"{len(leads):,} leads"
    show(f"Wrote {count} to {output}." if len(leads) else f"Wrote {output}, with no leads.")
    show_expected(leads.attrs["expected"])


def show_best(layout: Layout, run: RunRecord, leads: pd.DataFrame, count: int) -> None:
    """A run's best leads, each guess once, and how many of those to expect right."""
    from tiefinder.jobs.leads.guesses import fold_guesses
    from tiefinder.jobs.leads.leads import NOTHING_FOUND
    from tiefinder.jobs.leads.track_record import expectation

    if recording := run.quality.get("recording"):
        show(recording)
    best = fold_guesses(layout, leads[leads["job"] == run.job], count)
    show_folded(best) if len(best) else show(NOTHING_FOUND)
    show_expected(expectation(best, [run]))
