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
        "--workspace",
        "-w",
        envvar="TIEFINDER_WORKSPACE",
        metavar="DIR",
        help="The folder that holds this case.",
    ),
]
DEFAULT_FOLDER = Path("tiefinder-data")
AsJson = Annotated[bool, typer.Option("--json", help="Print the result as JSON, for scripts.")]

Kind = Annotated[
    str | None, typer.Option(metavar="KIND", help="Predict only this kind, such as FAMILY or MEMBER_OF.")
]
AllKinds = Annotated[bool, typer.Option("--all-kinds", help="Predict each kind of tie, as a job of its own.")]
Top = Annotated[
    int, typer.Option(metavar="N", help="Keep a lead only if it is among either person's best N.")
]
Limit = Annotated[int, typer.Option(metavar="N", help="Keep at most N leads for each job.")]
Seed = Annotated[
    int, typer.Option(metavar="N", help="Fixes the random draws: the same seed gives the same result.")
]
Method = Annotated[str, typer.Option(metavar="NAME", help="`default`, or `paper` for the papers' method.")]

Whose = Annotated[str | None, typer.Option(metavar="WHO", help="Only this person's leads, by id or name.")]
LeadKind = Annotated[str | None, typer.Option(metavar="KIND", help="Only leads of this kind of tie.")]
Job = Annotated[str | None, typer.Option(metavar="NAME", help="Only this job: `any`, `next` or a kind.")]
Subjects = Annotated[
    list[str] | None, typer.Argument(metavar="[SUBJECT]...", help="People or organizations, by id or name.")
]
FromDate = Annotated[str | None, typer.Option(metavar="DATE", help="Leave out facts that ended before this.")]
ToDate = Annotated[str | None, typer.Option(metavar="DATE", help="Leave out facts that began after this.")]
Among = Annotated[
    Path | None, typer.Option(metavar="FILE", help="Only leads between two people on this list.")
]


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
