"""`evaluate` and `reproduce`."""

from pathlib import Path
from typing import Annotated, Any

import typer

from tiefinder.cli import common
from tiefinder.cli.common import DEFAULT_FOLDER, AsJson, Folder, group, open_loaded, open_workspace
from tiefinder.cli.output import show, show_json, show_table

commands = group()

Output = Annotated[
    Path | None,
    typer.Option(metavar="DIR", help="The folder for tables and plots. Default: in the workspace."),
]
ROWS_SHOWN = 30


@commands.command()
def evaluate(
    kind: common.Kind = None,
    folds: Annotated[
        int, typer.Option(metavar="N", help="How many tests to run, each hiding another tenth of the ties.")
    ] = 5,
    after: Annotated[
        str | None,
        typer.Option(metavar="DATE", help="Learn from ties up to this date, and test on later ones."),
    ] = None,
    against: Annotated[
        str | None,
        typer.Option(
            metavar="SNAPSHOT", help="Test on this later snapshot: a file, a source, or its number."
        ),
    ] = None,
    next_: Annotated[
        str | None,
        typer.Option(
            "--next", metavar="TIME", help="How far ahead to test a forecast. Default: to the record's end."
        ),
    ] = None,
    seed: common.Seed = 0,
    output: Output = None,
    workspace: Folder = DEFAULT_FOLDER,
    as_json: AsJson = False,
) -> None:
    """Measure how far to trust the leads on your own graph."""
    output = output or workspace / "evaluation"
    found = open_loaded(workspace).evaluate(
        kind=kind, folds=folds, seed=seed, after=after, against=against, next=next_, output=output
    )
    _show_findings(found, output, as_json)


@commands.command()
def reproduce(
    path: Annotated[Path, typer.Argument(help="The TerroristRel folder, or a DyNetML file.")],
    seed: common.Seed = 0,
    output: Output = None,
    workspace: Folder = DEFAULT_FOLDER,
    as_json: AsJson = False,
) -> None:
    """Repeat the experiments of the two papers. They are by Doi (2010), and Asplund and Fedus (2015)."""
    found = open_workspace(workspace).reproduce(path, output=output, seed=seed)
    _show_findings(found, found.files[0].parent, as_json)


def _show_findings(found: Any, folder: Path, as_json: bool) -> None:
    if as_json:
        return show_json({"tables": found.tables, "notes": found.notes, "output": folder})
    for title, table in found.tables.items():
        show(title)
        show_table(table.head(ROWS_SHOWN))
        show(f"... and {len(table) - ROWS_SHOWN:,} more rows.\n" if len(table) > ROWS_SHOWN else "")
    for note in found.notes:
        show(f"- {note}")
    show(f"\nThe tables and plots are in {folder}.")
