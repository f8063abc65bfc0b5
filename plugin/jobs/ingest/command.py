"""From what the user names to the sources that are read, and the counts that a load ends with."""

from collections.abc import Sequence
from pathlib import Path
from typing import TypeAlias

import pandas as pd
from msgspec.structs import replace

from tiefinder.errors import InputError
from tiefinder.files import replacing
from tiefinder.jobs.context import Context
from tiefinder.jobs.ingest.incoming import Incoming, read_file
from tiefinder.jobs.ingest.job import count_types, ingest
from tiefinder.jobs.ingest.plan import Joining
from tiefinder.loaders.options import ReadOptions
from tiefinder.loaders.reading import is_table, source_paths
from tiefinder.loaders.tabular.frames import read_frame
from tiefinder.loaders.tabular.mapping_draft import draft_mapping
from tiefinder.progress import notice

Given: TypeAlias = str | Path | pd.DataFrame


def load(
    context: Context, given: Sequence[Given], options: ReadOptions, source: str | None, joining: Joining
) -> pd.DataFrame:
    incoming = read_all(given, options, source)
    return summary(incoming, ingest(context, incoming, joining))


def preview(
    context: Context, given: Sequence[Given], options: ReadOptions, source: str | None
) -> pd.DataFrame:
    drafts = draft_mappings(given, options, context.home.folder)
    incoming = read_all(given, options, source)
    counts = summary(incoming, [each.name or Path(str(each.path)).name for each in incoming])
    counts.attrs["mappings"] = [str(draft) for draft in drafts]
    return counts


def read_all(given: Sequence[Given], options: ReadOptions, source: str | None) -> list[Incoming]:
    if options.mapping:
        options = replace(options, mapping=str(Path(options.mapping).expanduser().resolve()))
    items = _expanded(given)
    incoming = []
    for item in items:
        if isinstance(item, pd.DataFrame):
            incoming.append(_read_frame(item, options, source, alone=len(items) == 1))
        else:
            notice(f"Reading {item}")
            incoming.append(
                read_file(item, options, f"{source}/{item.name}" if source and len(items) > 1 else source)
            )
        for note in incoming[-1].tables.notes:
            notice(f"  {note}")
    if len({each.name for each in incoming}) < len(incoming) and source:
        raise InputError(
            "Two of these files have one name, so --source cannot tell them apart. Leave it out."
        )
    return incoming


def summary(incoming: Sequence[Incoming], names: Sequence[str]) -> pd.DataFrame:
    """Counts by source and type. `attrs["notes"]` says how each source was read."""
    parts = [count_types(each).assign(source=name) for each, name in zip(incoming, names, strict=True)]
    counts = pd.concat(parts, ignore_index=True)[["source", "what", "type", "count"]]
    counts.attrs["notes"] = {name: each.tables.notes for each, name in zip(incoming, names, strict=True)}
    return counts


def draft_mappings(given: Sequence[Given], options: ReadOptions, folder: Path) -> list[Path]:
    """Draft a mapping file for each table, in `folder`. One that is there already is left alone."""
    drafts = []
    for path in _expanded(given):
        if isinstance(path, Path) and not options.mapping and is_table(path, options):
            drafts.append(folder / f"{path.name}.mapping.toml")
            if drafts[-1].exists():
                notice(f"{drafts[-1]} is there already, and was kept. Delete it to get a fresh draft.")
                continue
            with replacing(drafts[-1]) as draft:
                draft.write_text(draft_mapping(path, options), encoding="utf-8")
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
    return Incoming(read_frame(frame, name, options), options, name=name)
