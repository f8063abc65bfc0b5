"""The runs: their quality, what the latest changed, and the audit's findings."""

from typing import Any

import pandas as pd

from tiefinder.graph.browse.name_index import is_large
from tiefinder.graph.results.runs import current_runs, stored_runs
from tiefinder.jobs.context import Context
from tiefinder.jobs.desk.namesakes import namesake_marks
from tiefinder.jobs.leads.track_record import quality_sentence, trial_rows
from tiefinder.jobs.runs.history import Comparison
from tiefinder.jobs.runs.watched import MEANING, taken_as_watched
from tiefinder.jobs.score.freshness import out_of_date

MOST_OF_A_GROUP = 100
_SHOWN = ("id", "job", "started", "outcome", "error", "predicted", "left_out", "people", "leads", "quality")


def describe_runs(context: Context) -> dict[str, Any]:
    records = stored_runs(context.store.read)
    history = {run.id: {name: getattr(run, name) for name in _SHOWN} for run in records}
    published = [run.job for run in records if run.outcome == "published"]
    stale = out_of_date(context)
    current = [
        history[run.id]
        | {
            "sentence": quality_sentence(run.quality),
            "watched": _watched(taken_as_watched(context, run)),
            "trial": trial_rows(run.quality),
            "sources": list(run.sources),
            "out_of_date": stale.get(run.id),
            "first": published.count(job) == 1,
        }
        for job, run in sorted(current_runs(records).items())
    ]
    large = is_large(context.store, context.layout)
    return {"current": current, "history": list(history.values()), "large": large}


def describe_changes(context: Context, comparison: Comparison) -> list[dict[str, Any]]:
    changes, id_in = comparison.changes(context), context.layout.id_in
    shown = changes.groupby("change", observed=True).head(MOST_OF_A_GROUP)
    names = {key: name for end in "ab" for key, name in shown[[f"{end}_key", f"{end}_name"]].to_numpy()}
    marks = namesake_marks((key, id_in(key), name) for key, name in names.items())
    return _grouped(
        changes.assign(**{f"{end}_mark": shown[f"{end}_key"].map(marks) for end in "ab"}), "change"
    )


def audit_findings(context: Context) -> list[dict[str, Any]]:
    from tiefinder.jobs.audit.findings import ADVICE
    from tiefinder.jobs.audit.job import audit

    return [group | {"advice": ADVICE[group["name"]]} for group in _grouped(audit(context), "check")]


def _watched(people: pd.DataFrame | None) -> dict[str, Any] | None:
    if people is None or people.empty:
        return None
    groups = _grouped(people.assign(is_person=True), "stated")
    return {"meaning": MEANING, "groups": groups}


def _grouped(table: pd.DataFrame, column: str) -> list[dict[str, Any]]:
    return [
        {"name": name, "total": len(rows), "rows": rows.head(MOST_OF_A_GROUP)}
        for name, rows in table.groupby(column, sort=False, observed=True)
    ]
