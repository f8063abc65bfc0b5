"""From a path to its tables: finds the sources in a folder, and the format of each."""

import gc
import importlib
import pkgutil
import re
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from functools import cache
from pathlib import Path

from tiefinder.errors import InputError
from tiefinder.loaders import formats
from tiefinder.loaders.content import HEAD_BYTES, decoding, head_text, read_bytes, read_head
from tiefinder.loaders.exports import GRAPH_HINT, ExportError, refuse_text
from tiefinder.loaders.formats import Format, Request
from tiefinder.loaders.options import ReadOptions
from tiefinder.loaders.records.refine import refined
from tiefinder.loaders.tables import Axiom, Tables
from tiefinder.loaders.tabular.files.detect import PARQUET, ZIP, read_file_grids
from tiefinder.loaders.tabular.files.prose import is_prose
from tiefinder.loaders.tabular.files.text import read_first_rows
from tiefinder.loaders.tabular.known import NO_KEYS, KnownKeys
from tiefinder.loaders.tabular.source import exported_sheets
from tiefinder.memory import room_for
from tiefinder.progress import notice

DEFAULT_OPTIONS = ReadOptions()
FALLBACK_FORMAT = "table"
MOST_ON_A_LINE = 20
# Those that tiefinder writes, and the one more in which Gephi keeps the attributes of edges.
EXPORTED_GRAPHS = ("graphml", "gexf", "gml")
NEVER_TABLES = (".json", ".xml", ".html", ".htm")
MARKUP = re.compile(r'\s*(<\?xml|<!DOCTYPE|(\[\s*)?\{\s*")', re.IGNORECASE)
NOT_DATA = re.compile(r"\.|~\$|(read[ _-]?me|licen[cs]e|copying)(\.|$)", re.IGNORECASE)


@cache
def known_formats() -> tuple[Format, ...]:
    names = [f"{formats.__name__}.{found.name}" for found in pkgutil.iter_modules(formats.__path__)]
    modules = map(importlib.import_module, names)
    return tuple(module.FORMAT for module in modules if hasattr(module, "FORMAT"))


def read_source(
    path: Path,
    options: ReadOptions = DEFAULT_OPTIONS,
    axioms: Sequence[Axiom] = (),
    known: KnownKeys = NO_KEYS,
) -> Tables:
    """Read one of the paths that `source_paths` gives."""
    format_ = _choose_format(path, options.format)
    if options.format and format_ is not _guessed(path):
        # Read as a format that it is not, an export would fail for a lesser cause, or not at all.
        _refuse_export(path)
    with room_for(path), _without_collecting(), decoding(path, options.encoding) as decoded:
        tables = refined(format_.read(Request(path, options, axioms, known)), str(path), options)
    if tables.entities.empty and not tables.axioms and not tables.aliases:
        raise InputError(
            f"{path}: read as {format_.names[0]}, it holds no people, groups or ties;"
            " check the file, or name its format with --format"
        )
    tables.notes[:0] = [f"Read as {format_.names[0]}.", *decoded.notes(tables)]
    tables.encoding = decoded.encoding
    rows = tables.relationships["row"]
    if tables.row_word == "line" and len(rows) > MOST_ON_A_LINE and rows.min() == rows.max() <= 2:
        # A file with no line breaks.
        tables.row_word = ""
    return tables


def source_paths(path: Path) -> list[Path]:
    """A file itself, a folder that is one source itself, or else a folder's data files in natural order."""
    _require(path)
    if not path.is_dir() or _recognised(path, b""):
        return [path]
    try:
        entries = sorted(path.iterdir(), key=_natural_order)
    except OSError as error:
        raise InputError(f"{path}: cannot be read: {error.strerror}") from error
    is_data = {entry: _is_data(entry) for entry in entries if not _is_export(entry)}
    if exports := [entry.name for entry in entries if entry not in is_data]:
        notice(f"{path}: skipped tiefinder's own exports, as predictions are no facts: {', '.join(exports)}")
    if skipped := [entry.name for entry in is_data if not is_data[entry]]:
        notice(f"{path}: skipped what is not a data file: {', '.join(skipped)}")
    if not any(is_data.values()):
        what = "but tiefinder's own exports" if exports else "of a known format"
        raise InputError(f"{path}: the folder holds no data file {what}; name the files to load")
    return [entry for entry in is_data if is_data[entry]]


def format_name(path: Path, options: ReadOptions = DEFAULT_OPTIONS) -> str:
    return _choose_format(path, options.format).names[0]


def guesses_types(path: Path, options: ReadOptions = DEFAULT_OPTIONS) -> bool:
    """Whether the reader takes other sources' word for what the ends of its ties are."""
    return not {FALLBACK_FORMAT, "ftm"}.isdisjoint(_choose_format(path, options.format).names)


def is_table(path: Path, options: ReadOptions = DEFAULT_OPTIONS) -> bool:
    return FALLBACK_FORMAT in _choose_format(path, options.format).names


@contextmanager
def _without_collecting() -> Iterator[None]:
    """A reader's objects all stay alive, and scanning them again and again would outgrow the reading."""
    was_on = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if was_on:
            gc.enable()


def _require(path: Path) -> None:
    try:
        path.stat()
    except OSError as error:
        raise InputError(f"{path}: cannot be read: {error.strerror}; check the path") from error
    if not path.is_file() and not path.is_dir():
        raise InputError(f"{path}: is a pipe or device; save its contents to a file and load that")


def _choose_format(path: Path, name: str | None) -> Format:
    _require(path)
    head = b"" if path.is_dir() else read_head(path)
    if path.is_file() and len(head) < HEAD_BYTES and not head.strip():
        raise InputError(f"{path}: the file is empty")
    refuse_text(path, head_text(head))
    if name:
        return _named(name)
    if found := _guessed(path):
        return found
    if path.name.lower().removesuffix(".gz").endswith(NEVER_TABLES) or MARKUP.match(head_text(head)):
        raise InputError(
            f"{path}: is XML or JSON of no known format, or has other text above it;"
            " remove that text, name the format with --format, or export a CSV file"
        )
    return _named(FALLBACK_FORMAT)


def _guessed(path: Path) -> Format | None:
    return _recognised(path, b"" if path.is_dir() else read_head(path)) or _by_suffix(path)


def _named(name: str) -> Format:
    by_name = {name: format_ for format_ in known_formats() for name in format_.names}
    if name.lower() not in by_name:
        raise InputError(f"there is no format {name!r}; --format takes {', '.join(sorted(by_name))}")
    return by_name[name.lower()]


def _recognised(path: Path, head: bytes) -> Format | None:
    return next((format_ for format_ in known_formats() if format_.recognises(path, head)), None)


def _by_suffix(path: Path) -> Format | None:
    name = path.name.lower().removesuffix(".gz")
    return next((format_ for format_ in known_formats() if name.endswith(format_.suffixes)), None)


def _is_data(path: Path) -> bool:
    if NOT_DATA.match(path.name) or not path.is_file() or is_prose(path):
        return False
    return bool(_by_suffix(path) or _guessed(path))


def _is_export(path: Path) -> bool:
    try:
        if not NOT_DATA.match(path.name):
            _refuse_export(path)
    except ExportError:
        return True
    return False


def _refuse_export(path: Path) -> None:
    """Reads no more than it must to tell. Any other fault is left for the reading itself to name."""
    try:
        if not path.is_file():
            return
        name, head = format_name(path), read_head(path)
        with room_for(path):
            if name == FALLBACK_FORMAT and _is_data(path):
                packed = head.startswith((ZIP, PARQUET))
                exported_sheets(str(path), read_file_grids(path) if packed else [read_first_rows(path)])
            elif name in EXPORTED_GRAPHS and GRAPH_HINT.search(read_bytes(path) if name == "gml" else head):
                read_source(path)
    except ExportError:
        raise
    except InputError:
        return


def _natural_order(path: Path) -> tuple[list[str | int], str]:
    """So that phase2 comes before phase10."""
    parts = re.split(r"(\d+)", path.name.casefold())
    return [int(part) if position % 2 else part for position, part in enumerate(parts)], path.name
