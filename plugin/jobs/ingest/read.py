"""Reading the files of a load, all of them before anything is written."""

import hashlib
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path

from msgspec.structs import replace

from tiefinder.errors import InputError
from tiefinder.jobs.ingest.endings import file_ending
from tiefinder.jobs.list_rows import list_rows
from tiefinder.loaders.options import ReadOptions
from tiefinder.loaders.reading import guesses_types, is_table, read_source
from tiefinder.loaders.tables import IRI_SCOPE, Axiom, Tables
from tiefinder.loaders.tabular.detect.tie_roles import TwoSidesError
from tiefinder.loaders.tabular.known import NO_KEYS, KnownKeys
from tiefinder.loaders.tabular.layouts.catalogue import layout_files
from tiefinder.loaders.vocabulary import PERSON

Reader = Callable[[ReadOptions, KnownKeys], Tables]


@dataclass(eq=False)
class Incoming:
    tables: Tables
    options: ReadOptions
    # None for a DataFrame.
    path: Path | None = None
    digest: str = ""
    size: int = 0
    # The name that the user gave it, if any.
    name: str | None = None
    ending: str = ""
    # The entries of its list of watched people, if one was read or given.
    watched: list[list[str]] | None = None
    # What reads it once more, unless its format says itself what all its keys and types are.
    reader: Reader | None = None
    # What stops the load, unless other sources list its ends.
    doubt: TwoSidesError | None = None
    # Whether other sources changed the reading, and the new id of each end that they gave one.
    is_corrected: bool = False
    moved: dict[str, str] = field(default_factory=dict)
    # A stored source that nobody named, and that is read again because of those that were.
    is_follower: bool = False
    # A source with a reader is a table, unless this says that it is not.
    is_graph: bool = False

    @property
    def is_table(self) -> bool:
        return self.reader is not None and not self.is_graph

    @property
    def label(self) -> str:
        return self.name or Path(str(self.path)).name

    @property
    def origin(self) -> str:
        return str(self.path or self.name)

    def read_again(self, known: KnownKeys = NO_KEYS, **changes: str) -> Tables:
        assert self.reader
        return self.reader(replace(self.options, **changes, **_as_people(self.doubt)), known)


def first_reading(reader: Reader, options: ReadOptions) -> tuple[Tables, TwoSidesError | None]:
    try:
        return reader(options, NO_KEYS), None
    except TwoSidesError as doubt:
        return reader(replace(options, **_as_people(doubt)), NO_KEYS), doubt.with_traceback(None)


def _as_people(doubt: TwoSidesError | None) -> dict[str, str]:
    return {"to_type": PERSON} if doubt else {}


def read_file(path: Path, options: ReadOptions, name: str | None = None) -> Incoming:
    before = file_stamps(path, options)
    size = sum(file.stat().st_size for file in _files(path))
    watched = read_watched(options)
    reader = partial(_read_unchanged, path, before)
    tables, doubt = first_reading(reader, options)
    options = replace(options, encoding=tables.encoding)
    digest = file_digest(path, options)
    ending = file_ending(path)
    _require_unchanged(path, before, options)
    again = reader if guesses_types(path, options) else None
    return Incoming(
        tables,
        options,
        path.resolve(),
        digest,
        size,
        name,
        ending,
        watched,
        again,
        doubt,
        is_graph=not is_table(path, options),
    )


def _read_unchanged(path: Path, stamps: object, options: ReadOptions, known: KnownKeys) -> Tables:
    tables = read_source(path, options, known=known)
    _require_unchanged(path, stamps, options)
    return tables


def _require_unchanged(path: Path, stamps: object, options: ReadOptions) -> None:
    if file_stamps(path, options) != stamps:
        raise InputError(f"{path}: changed while it was being read. Load it again once it is complete.")


def read_watched(options: ReadOptions) -> list[list[str]] | None:
    if options.watched_file is None:
        return None
    if not Path(options.watched_file).is_file():
        raise InputError(
            f"{options.watched_file}: there is no such list of watched people. "
            "Give --watched a file of ids or names, or `all`, or `none`."
        )
    if not (rows := list_rows(options.watched_file)):
        raise InputError(f"{options.watched_file}: is empty. If nobody was watched, give --watched none.")
    return rows


def apply_axioms(incoming: Sequence[Incoming], stored: Sequence[Axiom]) -> None:
    """Read RDF files again where other sources say more about their classes and properties."""
    known = {*stored, *(axiom for each in incoming for axiom in each.tables.axioms)}
    for each in incoming:
        if (
            each.path
            and known - set(each.tables.axioms)
            and (each.tables.entities["scope"] == IRI_SCOPE).any()
        ):
            each.tables = read_source(each.path, each.options, sorted(known))


def file_digest(path: Path, options: ReadOptions) -> str:
    """Of all that decides what a source states: its file or folder, mapping, layouts and watched list."""
    digest = hashlib.sha256()
    for file in _files(path, *_beside(options)):
        with file.open("rb") as stream:
            digest.update(hashlib.file_digest(stream, "sha256").digest())
    return digest.hexdigest()


def file_stamps(path: Path, options: ReadOptions) -> list[tuple[int, int, int]]:
    """The size and times of those files: if these are the same, so is the digest."""
    stats = [file.stat() for file in _files(path, *_beside(options))]
    return [(stat.st_size, stat.st_mtime_ns, stat.st_ctime_ns) for stat in stats]


def _beside(options: ReadOptions) -> list[str | Path | None]:
    return [options.mapping, options.watched_file, *layout_files(options.layouts)]


def _files(path: Path, *beside: str | Path | None) -> list[Path]:
    files = [*(sorted(path.iterdir()) if path.is_dir() else [path]), *map(Path, filter(None, beside))]
    return [file for file in files if file.is_file()]
