"""`loaders ingest`, `loaders list` and `loaders remove`."""

from pathlib import Path
from typing import Annotated, Any

import typer

from tiefinder.cli.common import DEFAULT_FOLDER, AsJson, Folder, group, open_loaded, open_workspace
from tiefinder.cli.output import show, show_json, show_table
from tiefinder.errors import InputError

commands = group()
loaders = group("Load, list and remove sources.")
commands.add_typer(loaders, name="loaders")


def _option(metavar: str, help_: str, *names: str) -> Any:
    return typer.Option(*names, metavar=metavar, help=help_)


@loaders.command()
def ingest(
    paths: Annotated[list[Path], typer.Argument(metavar="PATH...", help="Files or folders.")],
    source: Annotated[
        str | None, _option("NAME", "Load under this name, replacing any source that has it.")
    ] = None,
    join: Annotated[
        bool, typer.Option("--join", help="Ids that are already loaded mean the same people.")
    ] = False,
    namespace: Annotated[
        str | None, _option("NAME", "Keep these ids apart from the same ids in other sources.")
    ] = None,
    snapshots: Annotated[
        bool,
        typer.Option("--snapshots", help="The files show one network at different times, earliest first."),
    ] = False,
    dry_run: Annotated[
        bool,
        typer.Option("--dry-run", help="Load nothing. Say how the files are read, and draft a mapping file."),
    ] = False,
    format_: Annotated[
        str | None, _option("NAME", "The format, if it is not recognised.", "--format")
    ] = None,
    tie: Annotated[
        str | None, _option("KIND", "What to call the ties, such as FAMILY, instead of KNOWS.")
    ] = None,
    from_column: Annotated[
        str | None, _option("COL", "The column that names one end of each tie.", "--from")
    ] = None,
    to_column: Annotated[str | None, _option("COL", "The column that names the other end.", "--to")] = None,
    to_type: Annotated[
        str | None, _option("TYPE", "What the other end is if not a person, such as Organization.")
    ] = None,
    time: Annotated[str | None, _option("COL", "The column that dates each tie.")] = None,
    mapping: Annotated[
        str | None, _option("FILE", "A mapping file, which says what each sheet and column is.")
    ] = None,
    sheet: Annotated[str | None, _option("NAME", "Read only this sheet.")] = None,
    shape: Annotated[
        str | None, _option("WORD", "What the table holds: ties, matrix, groups or people.")
    ] = None,
    header: Annotated[
        str | None, _option("WORD", "Whether the first row names the columns: yes or no.")
    ] = None,
    date_order: Annotated[str | None, _option("WORD", "What 01/02/03 means: dmy, mdy or ymd.")] = None,
    year_parts: Annotated[
        str | None, _option("WORD", "What 2003-2 means: months, quarters or halves.")
    ] = None,
    time_unit: Annotated[
        str | None,
        _option("WORD", "How to read times that are plain numbers: seconds, milliseconds or excel."),
    ] = None,
    decimal: Annotated[str | None, _option("WORD", "The decimal mark: point or comma.")] = None,
    encoding: Annotated[
        str | None, _option("NAME", "The encoding of text that is not Unicode, such as windows-1251.")
    ] = None,
    country: Annotated[
        str | None, _option("CODE", "The country of phone numbers that have no country code, such as GB.")
    ] = None,
    watched: Annotated[
        list[str] | None,
        _option(
            "FILE",
            "A list of the people whose ties are all recorded, such as tapped phones. Give `all` for"
            " everyone, or `none` to let `score` work it out. Use it once, or once for each PATH.",
        ),
    ] = None,
    workspace: Folder = DEFAULT_FOLDER,
    as_json: AsJson = False,
) -> None:
    """Load files or a folder. Loading a changed file again makes the graph match it."""
    counts = open_workspace(workspace).ingest(
        *paths,
        source=source,
        join=join,
        namespace=namespace,
        snapshots=snapshots,
        dry_run=dry_run,
        format=format_,
        tie=tie,
        from_column=from_column,
        to_column=to_column,
        to_type=to_type,
        time=time,
        mapping=mapping,
        sheet=sheet,
        shape=shape,
        header=header,
        date_order=date_order,
        year_parts=year_parts,
        time_unit=time_unit,
        decimal=decimal,
        encoding=encoding,
        country=country,
        watched=_for_each(paths, watched or []),
    )
    if as_json:
        return show_json({"loaded": not dry_run, "counts": counts, **counts.attrs})
    for name in counts.attrs["notes"]:
        show(f"{'Would load' if dry_run else 'Loaded'} {name}:")
        rows = counts[counts["source"] == name]
        for type_, count in zip(rows["type"], rows["count"], strict=True):
            show(f"{count:>12,} {type_}")
        for example in counts.attrs["examples"].get(name, ()):
            show(f"    e.g. {example}")


def _for_each(paths: list[Path], watched: list[str]) -> str | dict[Path, str] | None:
    if len(watched) <= 1:
        return next(iter(watched), None)
    if len(watched) != len(paths):
        raise InputError(
            f"--watched is given {len(watched)} times, and the paths number {len(paths)}. "
            "Give it once for all of them, or once for each in the same order."
        )
    return dict(zip(paths, watched, strict=True))


@loaders.command("list")
def list_(workspace: Folder = DEFAULT_FOLDER, as_json: AsJson = False) -> None:
    """List the sources that are loaded."""
    sources = open_workspace(workspace).sources()
    if as_json:
        return show_json(sources)
    show_table(sources.dropna(axis=1, how="all"), "No source is loaded.")


@loaders.command()
def remove(
    name: Annotated[str, typer.Argument(help="The source's name or path.")],
    workspace: Folder = DEFAULT_FOLDER,
    as_json: AsJson = False,
) -> None:
    """Remove a source, and whatever only it stated. Removing an alias table undoes its merges."""
    removed = open_loaded(workspace).remove(name)
    if as_json:
        return show_json({"removed": removed})
    show(f"Removed {removed}. Run `tiefinder score` to bring derived ties and leads up to date.")
