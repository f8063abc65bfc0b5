"""A backup file: a zip of a Neo4j dump and of the workspace's other files, under their own names."""

import json
import lzma
import os
import shutil
import time
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from tiefinder.errors import InputError
from tiefinder.files import replacing
from tiefinder.graph.schema.version import SCHEMA_VERSION
from tiefinder.owning.ignoring import close_to_others
from tiefinder.owning.layout import DESCRIPTION, SERVER_FOLDERS

SERVER_FOLDER = SERVER_FOLDERS[0]
DUMP = f"{SERVER_FOLDER}/neo4j.dump"
DESCRIPTION_BYTES = 1 << 20
# RuntimeError is how zipfile meets encryption and unknown compression.
DAMAGE = (zipfile.BadZipFile, zlib.error, lzma.LZMAError, EOFError, RuntimeError, UnicodeError, OverflowError)


def write_archive(path: Path, dump: Path, files: dict[str, Path]) -> None:
    with replacing(path) as draft:
        close_to_others(path)  # a backup is private whatever it replaces
        with zipfile.ZipFile(draft, "w", zipfile.ZIP_DEFLATED, strict_timestamps=False) as archive:
            archive.write(dump, DUMP, zipfile.ZIP_STORED)  # compressed already
            for name, file in files.items():
                archive.write(file, name)


def is_backup(path: Path) -> bool:
    with suppress(InputError), _opened(path) as archive:
        return DUMP in archive.namelist()
    return False


def check_archive(path: Path, destination: Path) -> set[str]:
    """Refuse a backup that cannot be restored. Returns the names that it would put in the workspace."""
    with _opened(path) as archive:
        names = archive.namelist()
        if DUMP not in names:
            raise InputError(f"{path} is not a tiefinder backup: it holds no {DUMP}.")
        for name in names:
            if name != DUMP and not _stays_in_the_workspace(name):
                raise InputError(f"{path} is not a tiefinder backup: it would write to {name!r}.")
        _check_room(path, sum(member.file_size for member in archive.infolist()), destination)
        if damaged := archive.testzip():
            raise zipfile.BadZipFile(f"{damaged!r} fails its checksum")
        if DESCRIPTION in names:
            _check_schema(path, archive)
    return {Path(name).parts[0] for name in names} - {SERVER_FOLDER}


def schema_in(description: bytes) -> int | None:
    """The schema that a workspace.json states, if it can be read."""
    try:
        return int(json.loads(description)["schema"])
    except (ValueError, TypeError, LookupError, RecursionError, OverflowError):
        return None


def refuse_newer(schema: int, owner: Path) -> None:
    if schema > SCHEMA_VERSION:
        raise InputError(
            f"{owner} has schema {schema}, and this tiefinder knows schemas up to {SCHEMA_VERSION}. "
            "Upgrade tiefinder."
        )


def unpack(path: Path, folder: Path) -> None:
    with _opened(path) as archive:
        for member in archive.infolist():
            unpacked = Path(archive.extract(member, folder))
            with suppress(OverflowError, ValueError):
                os.utime(unpacked, (written := time.mktime((*member.date_time, 0, 0, -1)), written))
    for path in folder.rglob("*"):
        close_to_others(path)


@contextmanager
def _opened(path: Path) -> Iterator[zipfile.ZipFile]:
    try:
        with zipfile.ZipFile(path) as archive:
            yield archive
    except DAMAGE as error:
        raise InputError(
            f"{path} is damaged or is not a tiefinder backup ({error}). Use another copy."
        ) from error
    except OSError as error:
        raise InputError(f"{path} cannot be restored: {error.strerror or error}.") from error


def _stays_in_the_workspace(name: str) -> bool:
    path = Path(name)
    inside = bool(path.parts) and not path.anchor and ".." not in path.parts
    return inside and path.parts[0].casefold() not in SERVER_FOLDERS


def _check_schema(path: Path, archive: zipfile.ZipFile) -> None:
    with archive.open(DESCRIPTION) as description:
        schema = schema_in(description.read(DESCRIPTION_BYTES))
    if schema is None:
        raise zipfile.BadZipFile(f"its {DESCRIPTION} states no schema")
    refuse_newer(schema, path)


def _check_room(path: Path, size: int, destination: Path) -> None:
    existing = next(folder for folder in (destination, *destination.absolute().parents) if folder.exists())
    if size > shutil.disk_usage(existing).free:
        raise InputError(f"{path} unpacks to {size / 1e6:,.0f} MB, more than is free at {destination}.")
