"""`project` and `score`."""

from pathlib import Path
from typing import Annotated

import typer

from tiefinder.cli import common
from tiefinder.cli.common import DEFAULT_FOLDER, AsJson, Folder, group, open_loaded
from tiefinder.cli.lists import show_best
from tiefinder.cli.output import show, show_json, show_leads, show_table
from tiefinder.jobs.score.options import DEFAULTS

commands = group()

LEADS_SHOWN = 10
Next = Annotated[
    str | None,
    typer.Option(
        "--next",
        metavar="TIME",
        help="Forecast who will first be in touch within this time, such as 30d, 1y, or 2 for two snapshots.",
    ),
]


@commands.command()
def project(workspace: Folder = DEFAULT_FOLDER, as_json: AsJson = False) -> None:
    """Work out the ties that follow from shared groups. `score` does this by itself."""
    ties = open_loaded(workspace).project()
    show_json(ties) if as_json else show_table(ties)


@commands.command()
def score(
    kind: common.Kind = None,
    all_kinds: common.AllKinds = False,
    top: common.Top = DEFAULTS.top,
    limit: common.Limit = DEFAULTS.limit,
    seed: common.Seed = DEFAULTS.seed,
    method: common.Method = DEFAULTS.method,
    next_: Next = None,
    write: Annotated[bool, typer.Option(help="With --no-write, only show a preview.")] = True,
    pairs: Annotated[
        Path | None,
        typer.Option(metavar="FILE", help="Score only the pairs in this table, and publish nothing."),
    ] = None,
    output: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Also write the leads to a file.")
    ] = None,
    workspace: Folder = DEFAULT_FOLDER,
    as_json: AsJson = False,
) -> None:
    """Find leads, and publish them in Neo4j. They are the likeliest of the unrecorded ties."""
    from tiefinder.jobs.leads.leads import CAUTION
    from tiefinder.jobs.leads.track_record import expectation
    from tiefinder.jobs.network.fair import choice_lines

    opened = open_loaded(workspace)
    leads = opened.score(
        kind=kind,
        all_kinds=all_kinds,
        top=top,
        limit=limit,
        seed=seed,
        method=method,
        next=next_,
        write=write,
        pairs=pairs,
        output=output,
    )
    if pairs:
        marks = leads["recorded"].map({True: "already recorded", False: None})
        return show_json(leads) if as_json else show_leads(leads.assign(mark=marks))
    runs = leads.attrs.pop("runs")
    count = LEADS_SHOWN if len(runs) == 1 else 3
    if as_json:
        listed = leads[leads["rank"] <= count] if runs[0].outcome == "published" or output else leads
        return show_json({"runs": runs, "leads": listed, "expected": expectation(listed, runs)})
    for line in choice_lines(runs[0].used, runs[0].screened, runs[0].why_left_out):
        show(line)
    for run in runs:
        verb = "Published" if run.outcome == "published" else "Previewed, without writing to Neo4j,"
        show(f"{verb} {run.leads:,} leads for job {run.job} ({', '.join(run.predicted)}), as run {run.id}.")
        show_best(opened.context(connect=False).layout, run, leads, count)
        show()
    if write and runs[0].outcome == "previewed":
        show("To publish them, set write = true under [graph] in tiefinder.toml.")
    if output:
        show(f"Wrote {output}.")
    if len(leads):
        show(f"{CAUTION} See one's evidence with `tiefinder explain A B`.")
