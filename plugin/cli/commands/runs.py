"""`runs list`, `show`, `diff` and `status`."""

from __future__ import annotations

from datetime import timedelta
from typing import TYPE_CHECKING, Annotated, Any

import typer

from tiefinder.cli.common import DEFAULT_FOLDER, AsJson, Folder, Job, group, open_loaded
from tiefinder.cli.output import show, show_json, show_table

if TYPE_CHECKING:
    from tiefinder.graph.results.runs import RunRecord

runs = group("Look back at earlier runs of `score`.")

WATCHED_SHOWN = 50


@runs.command("list")
def list_(job: Job = None, workspace: Folder = DEFAULT_FOLDER, as_json: AsJson = False) -> None:
    """List the runs that are kept, newest first."""
    found = open_loaded(workspace).runs(job=job)
    if as_json:
        return show_json(found)
    started = [f"{time:%Y-%m-%d %H:%M:%S} UTC" for time in found["started"]]
    table = found.assign(started=started).drop(columns="out_of_date")
    show_table(table.dropna(axis=1, how="all"), "There are no runs yet.")
    for warning in found["out_of_date"].dropna():
        show(warning)


@runs.command("show")
def show_(
    run: Annotated[
        str | None,
        typer.Argument(
            metavar="[ID]", help="The run, or a unique start or end of its id. Default: the newest."
        ),
    ] = None,
    workspace: Folder = DEFAULT_FOLDER,
    as_json: AsJson = False,
) -> None:
    """Show a run's sources, settings, timings and quality."""
    from msgspec.structs import asdict

    from tiefinder.jobs.runs.watched import MEANING, taken_as_watched
    from tiefinder.jobs.score.freshness import out_of_date

    opened = open_loaded(workspace)
    record = opened.runs_show(run)
    warning = out_of_date(opened.context()).get(record.id)
    watched = taken_as_watched(opened.context(), record)
    if as_json:
        return show_json(asdict(record) | {"out_of_date": warning, "watched": watched})
    _show_run(record)
    if watched is not None and len(watched):
        show(f"\nTaken as watched: {len(watched):,}. {MEANING}")
        how = watched["stated"].map({True: "stated", False: "worked out"})
        show_table(watched[["id", "name"]].assign(how=how).head(WATCHED_SHOWN))
        if len(watched) > WATCHED_SHOWN:
            show("--json lists them all.")
    if warning:
        show(warning)


@runs.command()
def diff(
    old: Annotated[
        str | None, typer.Argument(metavar="[OLD]", help="The earlier run. Default: the one before NEW.")
    ] = None,
    new: Annotated[
        str | None, typer.Argument(metavar="[NEW]", help="The later run. Default: the last one published.")
    ] = None,
    job: Job = None,
    limit: Annotated[
        int, typer.Option(metavar="N", min=1, help="How many leads to show for each sort of change.")
    ] = 10,
    workspace: Folder = DEFAULT_FOLDER,
    as_json: AsJson = False,
) -> None:
    """Compare two runs. It shows leads that came, went, moved or were judged, and how forecasts did."""
    from tiefinder.jobs.runs.history import CHANGES

    changes = open_loaded(workspace).runs_diff(old, new, job=job)
    counts = {change: int((changes["change"] == change).sum()) for change in CHANGES}
    about = changes.attrs
    if as_json:
        return show_json({**about, "counts": counts, "changes": changes})
    totals = ", ".join(f"{count:,} {change}" for change, count in counts.items())
    until = "now" if about["old"] == about["new"] else f"run {about['new']}"
    show(f"Job {about['job']}, from run {about['old']} to {until}: {totals}.")
    show_table(changes.groupby("change").head(limit).drop(columns=["a_key", "b_key"]), "No lead has changed.")
    for forecast in about.get("forecasts", [])[:limit]:
        show(forecast.sentence)
    if about["out_of_date"]:
        show(about["out_of_date"])


@runs.command()
def status(
    max_age: Annotated[str, typer.Option(metavar="TIME", help="How old the last good round may be.")] = "24h",
    job: Job = None,
    workspace: Folder = DEFAULT_FOLDER,
    as_json: AsJson = False,
) -> None:
    """Check that the leads are fresh, for monitoring. It exits with 1 if they are not."""
    found = open_loaded(workspace).runs_status(max_age=max_age, job=job)
    if as_json:
        show_json(found)
    elif found.age_seconds is None:
        show("Not healthy: no run has been published.")
    else:
        verdict = "Healthy" if found.healthy else f"Not healthy, as that is too old for --max-age {max_age}"
        age = timedelta(seconds=round(found.age_seconds))
        show(f"The leads of run {found.run} were last known to be up to date {age} ago. {verdict}.")
    for warning in [] if as_json else found.out_of_date:
        show(warning)
    if found.error and not as_json:
        show(f"The latest attempt failed: {found.error}")
    if not found.healthy:
        raise typer.Exit(1)


def _show_run(record: RunRecord) -> None:
    import tomlkit

    from tiefinder.jobs.leads.track_record import quality_sentence

    lines = {
        "run": record.id,
        "job": record.job,
        "outcome": record.outcome,
        "error": record.error,
        "started": f"{record.started:%Y-%m-%d %H:%M:%S} UTC",
        "predicted": ", ".join(record.predicted),
        "used": ", ".join(record.used),
        "left out": ", ".join(
            f"{name} ({record.why_left_out.get(name, 'sensitive')})" for name in record.left_out
        ),
        "leads": record.people and f"{record.leads:,} among {record.people:,} people",
        "recording": record.quality.get("recording"),
        "quality": record.quality and quality_sentence(record.quality),
        "seconds": _pairs(record.seconds),
        "sources": _pairs({name: digest[:12] for name, digest in record.sources.items()}),
        "options": _pairs(record.options),
        "version": record.version,
    }
    for name, value in lines.items():
        if value:
            show(f"{name:<11}{value}")
    if settings := _stated(record.settings):
        show(f"\nIts settings were:\n\n{tomlkit.dumps(settings).rstrip()}")


def _stated(value: Any) -> Any:
    """Without what is unset or empty."""
    if isinstance(value, dict):
        return {name: kept for name, each in value.items() if (kept := _stated(each)) not in (None, [], {})}
    return list(map(_stated, value)) if isinstance(value, list | tuple) else value


def _pairs(values: dict[str, Any]) -> str:
    return ", ".join(f"{name} = {value}" for name, value in values.items() if value not in (None, []))
