"""A folder's record of the files that tiefinder wrote. One that has changed since is the user's."""

import hashlib
import json
import os
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

import msgspec

from tiefinder.files import replacing
from tiefinder.owning.ignoring import make_private_folder

OWN_FOLDER = ".tiefinder"
ENTRIES = f"{OWN_FOLDER}/made"
BACKUP, DRAFT, EXPORT, SETTINGS = "backup", "draft", "export", "settings"


class Entry(msgspec.Struct, frozen=True):
    # Relative if it is inside the folder, which can then be moved.
    path: str
    purpose: str
    digests: list[str]


class Ledger:
    """Each entry is a file, so that two commands need no lock, and a restore brings entries with files."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder.resolve()

    def entries(self) -> dict[Path, Entry]:
        found = filter(None, map(_read, sorted((self.folder / ENTRIES).glob("[!.]*.json"))))
        return {self.folder / entry.path: entry for entry in found}

    def entry(self, path: Path) -> Entry | None:
        return _read(self._entry_file(path))

    def owns(self, path: Path) -> bool:
        """Whether the file is still as tiefinder wrote it."""
        entry = self.entry(path)
        with suppress(OSError):
            return bool(entry and path.is_file() and not path.is_symlink() and digest(path) in entry.digests)
        return False

    def is_free(self, path: Path) -> bool:
        return not os.path.lexists(path) or self.owns(path)

    @contextmanager
    def writing(self, path: Path, purpose: str) -> Iterator[Path]:
        """`replacing`, with the entry written first, so that a kill leaves the old file or the new ours."""
        with replacing(path) as draft:
            yield draft
            self.record(path, purpose, [digest(draft), *([digest(path)] if self.owns(path) else [])])

    def record(self, path: Path, purpose: str, digests: list[str] | None = None) -> None:
        """By default the file is ours as it is now."""
        make_private_folder(self.folder / OWN_FOLDER)
        with replacing(self._entry_file(path)) as draft:
            entry = Entry(self._name(path), purpose, [digest(path)] if digests is None else digests)
            # json, unlike msgspec, can write a name that is not UTF-8.
            draft.write_text(json.dumps(msgspec.structs.asdict(entry)), encoding="ascii")

    def forget(self, path: Path) -> None:
        self._entry_file(path).unlink(missing_ok=True)

    def _name(self, path: Path) -> str:
        path = path.parent.resolve() / path.name
        return (path.relative_to(self.folder) if path.is_relative_to(self.folder) else path).as_posix()

    def _entry_file(self, path: Path) -> Path:
        return (
            self.folder / ENTRIES / f"{hashlib.sha256(os.fsencode(self._name(path))).hexdigest()[:24]}.json"
        )


def digest(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


def _read(file: Path) -> Entry | None:
    """A lost or damaged entry only makes its file the user's."""
    try:
        return msgspec.convert(json.loads(file.read_bytes()), Entry)
    except (OSError, ValueError, msgspec.ValidationError):
        return None
