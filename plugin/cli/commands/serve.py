"""`serve`."""

import sys
from contextlib import suppress
from typing import Annotated

import typer

from tiefinder.cli.common import DEFAULT_FOLDER, AsJson, Folder, group, open_loaded
from tiefinder.cli.output import show, show_json
from tiefinder.progress import notice

commands = group()


@commands.command()
def serve(
    port: Annotated[
        int, typer.Option(metavar="N", show_default=False, help="The port to listen on. Default: a free one.")
    ] = 0,
    open_browser: Annotated[
        bool | None,
        typer.Option(
            "--open/--no-open", help="Open the page in your browser. Default: only from a terminal."
        ),
    ] = None,
    workspace: Folder = DEFAULT_FOLDER,
    as_json: AsJson = False,
) -> None:
    """Open the desk, to review and draw charts in a browser."""
    from tiefinder import web

    with web.serve(open_loaded(workspace), port=port) as page, suppress(KeyboardInterrupt):
        show_json({"url": page.url, "port": page.port, "token": page.token}) if as_json else show(page.url)
        sys.stdout.flush()
        notice("Anyone on this computer who has that address can read and review the leads. Ctrl+C stops it.")
        if sys.stdout.isatty() if open_browser is None else open_browser:
            page.open()
        page.wait()
