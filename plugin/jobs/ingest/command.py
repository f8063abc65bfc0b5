"""From what the user names to the sources that are read, and the counts that a load ends with."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import TypeAlias

import pandas as pd
from msgspec.structs import replace

from tiefinder.errors import InputError, StoreError
from tiefinder.files import replacing
from tiefinder.graph.stored.erasures import stored_erasures
from tiefinder.graph.stored.series import numbered_series
from tiefinder.graph.stored.sources import Source
from tiefinder.jobs.context import Context
from tiefinder.jobs.ingest.job import count_types, ingest
from tiefinder.jobs.ingest.loads import Joining
from tiefinder.jobs.ingest.naming import stored_source
from tiefinder.jobs.ingest.options import with_kept
from tiefinder.jobs.ingest.read import Incoming, first_reading, read_file, read_watched
from tiefinder.jobs.ingest.sense.examples import examples
from tiefinder.jobs.ingest.sense.together import loaded_in, make_sense
from tiefinder.jobs.ingest.watched_option import Statement, Watched, statements
from tiefinder.jobs.list_rows import list_rows
from tiefinder.loaders.options import ReadOptions
from tiefinder.loaders.reading import is_table, source_paths
from tiefinder.loaders.tables import Tables
from tiefinder.loaders.tabular.files.dataframe import read_frame
from tiefinder.loaders.tabular.known import KnownKeys
from tiefinder.loaders.tabular.mapping_draft import draft_mapping
from tiefinder.memory import room_for
from tiefinder.owning.ledger import DRAFT
from tiefinder.progress import notice

Given: TypeAlias = str | Path | pd.DataFrame


def load(
    context: Context,
    given: Sequence[Given],
    options: ReadOptions,
    source: str | None,
    joining: Joining,
    watched: Watched = None,
) -> pd.DataFrame:
    items = _expanded(given)
    stored = context.sources() if context.has_database else {}
    incoming = _read_all(stored, *_without_lists(stored, given, items, watched), options, source)
    incoming = _understood(context, stored, incoming, joining)
    names = ingest(context, incoming, joining)
    _report_numbered(context, names)
    counts = summary(incoming, names)
    # A file may still name someone who was erased.
    shown = not stored_erasures(context.store.read)
    counts.attrs["examples"] = _examples(context, stored, incoming, names, joining) if shown else {}
    return counts


def preview(
    context: Context,
    given: Sequence[Given],
    options: ReadOptions,
    source: str | None,
    watched: Watched = None,
    joining: Joining = Joining(),  # noqa: B008
) -> pd.DataFrame:
    items = _expanded(given)
    try:
        stored = context.sources() if context.has_database else {}
        # A file may still list someone who was erased, and any of its cells may be theirs.
        shown = not (context.has_database and stored_erasures(context.store.read))
    except StoreError:  # a dry run needs no server
        stored, shown = {}, not context.home.is_remembered
    items, stated = _without_lists(stored, given, items, watched)
    drafts = _draft_mappings(context, items, options, shown)
    incoming = _understood(context, stored, _read_all(stored, items, stated, options, source), joining)
    names = [each.label for each in incoming]
    counts = summary(incoming, names)
    counts.attrs["examples"] = _examples(context, stored, incoming, names, joining) if shown else {}
    counts.attrs["mappings"] = [str(draft) for draft in drafts]
    return counts


def _understood(
    context: Context, stored: Mapping[str, Source], incoming: list[Incoming], joining: Joining
) -> list[Incoming]:
    """How each file was read is said once the others have had their say, or have stopped the load."""
    try:
        incoming = make_sense(context.store.read, stored, incoming, joining)
    finally:
        for each in incoming:
            if len(incoming) > 1:
                notice(f"{each.label}:")
            for note in each.tables.notes:
                notice(f"  {note}")
    return incoming


def _examples(
    context: Context,
    stored: Mapping[str, Source],
    incoming: Sequence[Incoming],
    names: Sequence[str],
    joining: Joining,
) -> dict[str, list[str]]:
    spaces = [joining.namespace_of(stored.get(each.name or "")) for each in incoming]
    found = {}
    for each, name, space in zip(incoming, names, spaces, strict=True):
        beside = [other.tables for other, its in zip(incoming, spaces, strict=True) if its == space]
        found[name] = examples(each.tables, beside, loaded_in(context.store.read, stored, space).names)
    return found


def _without_lists(
    stored: Mapping[str, Source],
    given: Sequence[Given],
    items: Sequence[Path | pd.DataFrame],
    watched: Watched,
) -> tuple[list[Path | pd.DataFrame], dict[Path | None, Statement]]:
    """A list of the watched that lies in a folder of data is no source, unless it is named as one too."""
    stated = statements(watched, [each for each in items if isinstance(each, Path)])
    named = {str(Path(each).expanduser().resolve()) for each in given if not isinstance(each, pd.DataFrame)}
    lists = {each.option for each in stated.values()} | {each.options.watched for each in stored.values()}
    kept_lists = [Path(file) for each in stored.values() if (file := each.options.watched_file)]
    # One that is gone may have moved with its folder.
    gone = {file.name for file in kept_lists if not file.exists()}
    lists |= {str(each.resolve()) for each in items if isinstance(each, Path) and each.name in gone}
    lists -= named | {each.path for each in stored.values()}
    kept = [each for each in items if not isinstance(each, Path) or str(each.resolve()) not in lists]
    return kept or list(items), stated


def _read_all(
    stored: Mapping[str, Source],
    items: Sequence[Path | pd.DataFrame],
    stated: Mapping[Path | None, Statement],
    options: ReadOptions,
    source: str | None,
) -> list[Incoming]:
    if options.mapping:
        options = replace(options, mapping=str(Path(options.mapping).expanduser().resolve()))
    unclaimed = dict(stored)
    incoming = []
    with room_for(*(item if isinstance(item, Path) else "The DataFrame" for item in items)):
        for item in items:
            watched = stated.get(item.resolve() if isinstance(item, Path) else None, stated[None])
            options = replace(options, watched=watched.option)
            if isinstance(item, pd.DataFrame):
                how = with_kept(options, unclaimed.get(source or ""), None)
                incoming.append(_read_frame(item, how, source, alone=len(items) == 1))
            else:
                notice(f"Reading {item}")
                name = f"{source}/{item.name}" if source and len(items) > 1 else source
                old = unclaimed.get(name) if name else stored_source(item.resolve(), unclaimed)
                name = unclaimed.pop(old.name).name if old else name
                incoming.append(read_file(item, with_kept(options, old, item), name))
            if watched.names:
                incoming[-1].watched = list_rows(watched.names)
    if len({each.name for each in incoming}) < len(incoming) and source:
        raise InputError(
            "Two of these files have one name, so --source cannot tell them apart. Leave it out."
        )
    return incoming


def _report_numbered(context: Context, names: Sequence[str]) -> None:
    for series in numbered_series(context.sources().values()):
        if set(series.names) & set(names):
            parts = "parts of one record. If they are periods, load them with --snapshots"
            taken = "periods, in that order" if series.timed else parts
            notice(f"{series.names[0]} to {series.names[-1]} are taken as {taken}.")


def summary(incoming: Sequence[Incoming], names: Sequence[str]) -> pd.DataFrame:
    """Counts by source and type. `attrs["notes"]` says how each source was read."""
    parts = [count_types(each).assign(source=name) for each, name in zip(incoming, names, strict=True)]
    counts = pd.concat(parts, ignore_index=True)[["source", "what", "type", "count"]]
    counts.attrs["notes"] = {name: each.tables.notes for each, name in zip(incoming, names, strict=True)}
    return counts


def _draft_mappings(
    context: Context, items: Sequence[Path | pd.DataFrame], options: ReadOptions, with_examples: bool
) -> list[Path]:
    """Draft a mapping file for each table, in the workspace. One that is there already is left alone."""
    drafts = []
    for path in items:
        if isinstance(path, Path) and not options.mapping and is_table(path, options):
            drafts.append(context.home.folder / f"{path.name}.mapping.toml")
            if drafts[-1].exists():
                notice(f"{drafts[-1]} is there already, and was kept. Delete it to get a fresh draft.")
                continue
            with room_for(path):
                text = draft_mapping(path, options, with_examples)
            with replacing(drafts[-1]) as draft:
                draft.write_text(text, encoding="utf-8")
            context.home.record(drafts[-1:], DRAFT)
            notice(f"Drafted {drafts[-1]}. Edit it, then load with --mapping and that file.")
    return drafts


def _expanded(given: Sequence[Given]) -> list[Path | pd.DataFrame]:
    if not given:
        raise InputError("Name at least one file or folder to load.")
    frames = [each for each in given if isinstance(each, pd.DataFrame)]
    named = [Path(each).expanduser() for each in given if not isinstance(each, pd.DataFrame)]
    paths = {path.resolve(): path for each in named for path in source_paths(each)}
    return [*paths.values(), *frames]


def _read_frame(frame: pd.DataFrame, options: ReadOptions, source: str | None, alone: bool) -> Incoming:
    if not alone:
        raise InputError("Load one DataFrame at a time, each with its own source=NAME.")
    # Without a name, only the same contents are the same source: one frame must not replace another.
    contents = pd.util.hash_pandas_object(frame.astype(str)).sum() if source is None else 0
    name = source or f"dataframe-{int(contents) % 16**8:08x}"

    def reader(how: ReadOptions, known: KnownKeys) -> Tables:
        return read_frame(frame, name, how, known)

    tables, doubt = first_reading(reader, options)
    return Incoming(tables, options, name=name, watched=read_watched(options), reader=reader, doubt=doubt)
