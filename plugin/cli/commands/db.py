"""`db start`, `stop`, `status`, `backup` and `restore`."""

from pathlib import Path
from typing import Annotated, Any

import typer

from tiefinder.cli.common import DEFAULT_FOLDER, AsJson, Folder, do_without_pandas, group, open_workspace
from tiefinder.cli.output import show, show_json

commands = group()
db = group("Start, stop and back up the local Neo4j.")
commands.add_typer(db, name="db")

Archive = Annotated[Path, typer.Argument(metavar="FILE", help="The backup file.")]
Overwrite = Annotated[bool, typer.Option("--overwrite", "--force", help="Replace what is there.")]


@db.command()
def start(workspace: Folder = DEFAULT_FOLDER, as_json: AsJson = False) -> None:
    """Start the local Neo4j. Any command does so when it needs to."""
    do_without_pandas()
    _show_status(open_workspace(workspace).db_start(), as_json)


@db.command()
def stop(workspace: Folder = DEFAULT_FOLDER, as_json: AsJson = False) -> None:
    """Stop the local Neo4j."""
    do_without_pandas()
    stopped = open_workspace(workspace).db_stop()
    if as_json:
        return show_json({"stopped": stopped})
    show("The local Neo4j is stopped." if stopped else "The local Neo4j was not running.")


@db.command()
def status(workspace: Folder = DEFAULT_FOLDER, as_json: AsJson = False) -> None:
    """Show the server's state, and how other tools can connect."""
    do_without_pandas()
    _show_status(open_workspace(workspace).db_status(), as_json)


@db.command()
def backup(
    file: Archive, overwrite: Overwrite = False, workspace: Folder = DEFAULT_FOLDER, as_json: AsJson = False
) -> None:
    """Write the whole workspace to one file. The server is stopped meanwhile."""
    open_workspace(workspace).db_backup(file, overwrite=overwrite)
    show_json({"backup": file}) if as_json else show(f"Wrote {file}.")


@db.command()
def restore(
    file: Archive, overwrite: Overwrite = False, workspace: Folder = DEFAULT_FOLDER, as_json: AsJson = False
) -> None:
    """Make a workspace from a backup. One that has data is replaced only with --overwrite."""
    open_workspace(workspace).db_restore(file, overwrite=overwrite)
    show_json({"restored": workspace}) if as_json else show(f"Restored {workspace} from {file}.")


def _show_status(found: dict[str, Any], as_json: bool) -> None:
    if as_json:
        return show_json(found)
    if not found.get("running", True):
        return show("The local Neo4j is not running. Start it with `tiefinder db start`.")
    show("The local Neo4j is running." if found["local"] else "This workspace uses your own server.")
    for name, value in found.items():
        if name not in ("local", "running") and value is not None:
            show(f"  {name.replace('_', ' '):<15}{value}")
