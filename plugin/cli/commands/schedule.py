"""`schedule`."""

from pathlib import Path
from typing import Annotated, Any

import typer

from tiefinder.cli import common
from tiefinder.cli.commands.runs import runs
from tiefinder.cli.commands.score import Next
from tiefinder.cli.common import DEFAULT_FOLDER, Folder, group, open_loaded, open_workspace
from tiefinder.cli.event_log import EventLog
from tiefinder.cli.stopping import ending_on_signal
from tiefinder.jobs.score.options import DEFAULTS
from tiefinder.progress import announce, log

commands = group()
commands.add_typer(runs, name="runs")

# A single round that is stopped has neither published nor skipped.
STOPPED_ROUND = 130


@commands.command()
def schedule(
    every: Annotated[
        str | None,
        typer.Option(metavar="TIME", help="Run now, and then at this interval, such as 30m, 6h or 2d."),
    ] = None,
    cron: Annotated[
        str | None,
        typer.Option(metavar="FIELDS", help='Run at these cron times, such as "0 2 * * *" for 02:00 daily.'),
    ] = None,
    timezone: Annotated[
        str | None,
        typer.Option(
            metavar="NAME", help="The time zone of --cron, such as Europe/Oslo. Default: this machine's."
        ),
    ] = None,
    once: Annotated[bool, typer.Option("--once", help="Run one round, and stop.")] = False,
    kind: common.Kind = None,
    all_kinds: common.AllKinds = False,
    top: common.Top = DEFAULTS.top,
    limit: common.Limit = DEFAULTS.limit,
    seed: common.Seed = DEFAULTS.seed,
    method: common.Method = DEFAULTS.method,
    next_: Next = None,
    workspace: Folder = DEFAULT_FOLDER,
    as_json: Annotated[bool, typer.Option("--json", help="Log each event as a line of JSON.")] = False,
) -> None:
    """Reload changed files and rescore, on a timetable. It skips the work when nothing has changed."""
    timing = {"every": every, "cron": cron, "timezone": timezone, "once": once}
    options = {
        "kind": kind,
        "all_kinds": all_kinds,
        "top": top,
        "limit": limit,
        "seed": seed,
        "method": method,
        "next": next_,
    }
    log.handlers = [EventLog(as_json)]
    with ending_on_signal(lambda: announce("stopped", "Stopped."), STOPPED_ROUND if once else 0):
        _schedule(workspace, timing | options)


def _schedule(folder: Path, options: dict[str, Any]) -> None:
    from tiefinder.jobs.schedule.outcome import announce_failure

    try:
        # A scheduler may be started before the first load. A single round has nothing to wait for.
        opened = open_loaded(folder) if options["once"] else open_workspace(folder)
        opened.schedule(**options).announce()
    except Exception as error:
        announce_failure(error, "Error")
        raise typer.Exit(1) from error
