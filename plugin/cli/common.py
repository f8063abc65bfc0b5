"""The options that every command takes. Nothing heavy is imported here, so that --help is quick."""

from __future__ import annotations

from importlib import import_module
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from tiefinder.deferred import unavailable
from tiefinder.errors import InputError
from tiefinder.shell import command_line

if TYPE_CHECKING:
    from tiefinder.jobs.workspace import Workspace

Folder = Annotated[
    Path,
    typer.Option(
        "--workspace", "-w", envvar="TIEFINDER_WORKSPACE", metavar="DIR", help="The workspace's folder."
    ),
]
DEFAULT_FOLDER = Path("tiefinder-data")
AsJson = Annotated[bool, typer.Option("--json", help="Print one JSON document.")]

Kind = Annotated[
    str | None, typer.Option(metavar="KIND", help="One kind of tie, or a relation such as MEMBER_OF.")
]
AllKinds = Annotated[bool, typer.Option("--all-kinds", help="Run a job for each kind of tie.")]
Top = Annotated[int, typer.Option(metavar="N", help="A pair must be among the best N of either person.")]
Limit = Annotated[int, typer.Option(metavar="N", help="The most leads that a job publishes.")]
Seed = Annotated[int, typer.Option(metavar="N", help="The same data and seed give the same result.")]
Method = Annotated[str, typer.Option(metavar="NAME", help="default, or paper for the published method.")]

Whose = Annotated[str | None, typer.Option(metavar="WHO", help="One person's leads, by id or name.")]
LeadKind = Annotated[str | None, typer.Option(metavar="KIND", help="Leads of one kind.")]
Job = Annotated[str | None, typer.Option(metavar="NAME", help="One job: any, or the kind that was scored.")]
Subjects = Annotated[
    list[str] | None, typer.Argument(metavar="[SUBJECT]...", help="People or organizations, by id or name.")
]
FromDate = Annotated[str | None, typer.Option(metavar="DATE", help="Leave out facts that ended before this.")]
ToDate = Annotated[str | None, typer.Option(metavar="DATE", help="Leave out facts that began after this.")]
Among = Annotated[Path | None, typer.Option(metavar="FILE", help="Leads with both ends on this list.")]


def group(help_: str | None = None) -> typer.Typer:
    return typer.Typer(help=help_, no_args_is_help=True, rich_markup_mode=None)


def do_without_pandas() -> None:
    """For a command that sends Neo4j no pandas or Arrow value. The driver imports both if it finds them."""
    with unavailable("pandas", "pyarrow"):
        import_module("tiefinder.graph.client.store")


def open_workspace(folder: Path) -> Workspace:
    from tiefinder.jobs.workspace import Workspace

    return Workspace(folder)


def open_loaded(folder: Path) -> Workspace:
    """For commands that need data: a wrong folder must not start an empty server and become a workspace."""
    workspace = open_workspace(folder)
    if workspace.home.local and not workspace.home.is_remembered:
        near = sorted(str(found.parent) for found in Path().glob("*/workspace.json"))
        example = command_line(near[0]) if near else "DIR"
        raise InputError(
            f"There is no workspace at {folder}. Load data with `tiefinder loaders ingest FILE`, set"
            f" NEO4J_URI for a server of your own, or name another workspace with -w {example}"
        )
    return workspace
