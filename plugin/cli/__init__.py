"""The command line: each command parses its options, calls one function, and shows the result."""

import logging
import sys
from typing import Annotated, Any

import typer
from typer.core import TyperGroup

from tiefinder.cli.commands import (
    audit,
    connect,
    db,
    demo,
    erase,
    evaluate,
    leads,
    loaders,
    match,
    report,
    schedule,
    score,
    serve,
)
from tiefinder.cli.interrupts import repeating_lost_interrupts
from tiefinder.cli.output import plain, write_any_name
from tiefinder.cli.process import short_lived
from tiefinder.errors import TiefinderError
from tiefinder.progress import log


class _Notices(logging.Handler):
    def emit(self, record: logging.LogRecord) -> None:
        print(plain(record.getMessage()), file=sys.stderr)


class _Commands(TyperGroup):
    """Catches our errors here, not in `main`, so that `typer tiefinder.cli run` behaves alike."""

    def resolve_command(self, ctx: Any, args: list[str]) -> Any:
        # The nearest spelling of `ingest` is `init`, which is the wrong advice.
        if args[0] in ("ingest", "load", "import") and not ctx.resilient_parsing:
            ctx.fail(f"No such command {args[0]!r}. To load files, run `tiefinder loaders ingest FILE`.")
        return super().resolve_command(ctx, args)

    def invoke(self, ctx: Any) -> Any:
        write_any_name()
        log.handlers, log.propagate = [_Notices()], False
        log.setLevel(logging.INFO)
        # The driver logs each retry; the error that ends them says all that is needed.
        logging.getLogger("neo4j").addHandler(logging.NullHandler())
        try:
            with repeating_lost_interrupts():
                return super().invoke(ctx)
        except BrokenPipeError:
            raise
        except (TiefinderError, OSError, MemoryError) as error:
            print(f"Error: {plain(str(error)) or 'out of memory'}", file=sys.stderr)
            raise typer.Exit(1) from error


app = typer.Typer(cls=_Commands, no_args_is_help=True, rich_markup_mode=None, pretty_exceptions_enable=False)
_MAIN = (demo, loaders, match, connect, score, leads, report, serve)
for module in (*_MAIN, audit, erase, evaluate, schedule, db):
    app.add_typer(module.commands)


def _show_version(asked: bool) -> None:
    if asked:
        from importlib.metadata import version

        print(version("tiefinder"))
        raise typer.Exit


@app.callback()
def _about(
    version: Annotated[
        bool, typer.Option("--version", callback=_show_version, is_eager=True, help="Show the version.")
    ] = False,
) -> None:
    """Find the ties that are missing from a network of people. Start with `tiefinder demo`."""


def main() -> None:
    try:
        with short_lived():
            app(prog_name="tiefinder")
    except KeyboardInterrupt:  # typer does the same, but only once it has built the commands
        sys.exit(130)
