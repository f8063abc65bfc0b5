"""`report`."""

from pathlib import Path
from typing import Annotated

import typer

from tiefinder.cli.common import (
    DEFAULT_FOLDER,
    AsJson,
    Folder,
    FromDate,
    Job,
    LeadKind,
    Subjects,
    ToDate,
    Whose,
    group,
    open_loaded,
)
from tiefinder.cli.lists import show_expected, show_written
from tiefinder.cli.output import show, show_json

commands = group()


@commands.command()
def report(
    subjects: Subjects = None,
    output: Annotated[Path, typer.Option(metavar="FILE", help="Where to write the report.")] = Path(
        "tiefinder-report.html"
    ),
    limit: Annotated[int, typer.Option(metavar="N", help="How many leads to include.")] = 20,
    title: Annotated[str | None, typer.Option(metavar="TEXT", help="The report's heading.")] = None,
    person: Whose = None,
    kind: LeadKind = None,
    job: Job = None,
    among: Annotated[
        Path | None,
        typer.Option(
            metavar="FILE", help="A file that lists the subjects. Only leads between them are given."
        ),
    ] = None,
    from_date: FromDate = None,
    to_date: ToDate = None,
    workspace: Folder = DEFAULT_FOLDER,
    as_json: AsJson = False,
) -> None:
    """Write a report to hand over, as one HTML file. It covers the leads, or the subjects that you name."""
    leads = open_loaded(workspace).report(
        output,
        subjects=subjects,
        from_date=from_date,
        to_date=to_date,
        limit=limit,
        title=title,
        person=person,
        kind=kind,
        job=job,
        among=among,
    )
    if (confirmed := leads.attrs["confirmed"]) and not as_json:
        show(f"Confirmed ties come first, with their notes: {confirmed:,}.")
    if (counts := leads.attrs.get("connections")) is None:
        return show_written(leads, output, as_json)
    if as_json:
        return show_json(
            {"output": output, **counts, "leads": len(leads), "expected": leads.attrs["expected"]}
        )
    told = (
        f"{name.replace('_', ' ')}: {count:,}"
        for name, count in {**counts, "leads": len(leads)}.items()
        if count
    )
    show(f"Wrote {output} ({', '.join(told)}).")
    show_expected(leads.attrs["expected"])
