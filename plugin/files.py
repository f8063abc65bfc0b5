"""Writing a file so that nobody else can read it, and a failure never leaves half of it."""

import os
import secrets
import stat
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from itertools import count
from pathlib import Path

from tiefinder.errors import InputError

# Begins the name of a file that is still being written, or that a killed command left.
UNFINISHED = ".tiefinder-"


@contextmanager
def replacing(path: Path) -> Iterator[Path]:
    """Yield a path to write to; it takes the place of `path` only if the block ends well.

    A new file is private. One that is replaced keeps its permissions.
    """
    with _reporting(path):
        path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
        with _draft(path.parent, path.name) as draft:
            yield draft
            if path.exists():
                _copy_permissions(path.stat(), draft)
            draft.replace(path)


def check_writable(path: Path) -> None:
    """Refuse now what `replacing` would refuse later, and leave nothing behind."""
    with _reporting(path):
        if path.exists() and not path.is_file():
            raise OSError("it is a folder" if path.is_dir() else "it is not an ordinary file")
        if path.exists() and not os.access(path, os.W_OK):
            raise OSError("it is read-only")
    _try_writing(path.parent, path)


def check_writable_folder(folder: Path) -> None:
    _try_writing(folder, folder)


def free_name(path: Path, is_free: Callable[[Path], bool] = lambda path: not os.path.lexists(path)) -> Path:
    """The first that is free of notes.txt, notes-2.txt, and so on."""
    names = (path.with_stem(f"{path.stem}-{number}") if number > 1 else path for number in count(1))
    return next(filter(is_free, names))


def files_under(folder: Path, skip: Callable[[Path], bool] = lambda path: False) -> Iterator[Path]:
    """Links are not followed, and count as files."""
    for parent, folders, names in os.walk(folder):
        folders[:] = [name for name in sorted(folders) if not skip(Path(parent, name))]
        links = [name for name in folders if Path(parent, name).is_symlink()]
        yield from (path for name in sorted(names + links) if not skip(path := Path(parent, name)))


def _try_writing(folder: Path, wanted: Path) -> None:
    with _reporting(wanted):
        nearest = next(each for each in (folder, *folder.absolute().parents) if os.path.lexists(each))
        if not nearest.is_dir():
            raise OSError(f"{nearest} is a file, not a folder")
        with _draft(nearest, wanted.name) as draft:
            draft.write_bytes(b"\0")  # an empty file fits on a full disk


@contextmanager
def _draft(folder: Path, name: str) -> Iterator[Path]:
    draft = folder / f"{UNFINISHED}{secrets.token_hex(4)}.{name}"
    draft.touch(mode=0o600, exist_ok=False)
    try:
        yield draft
    finally:
        draft.unlink(missing_ok=True)


def _copy_permissions(old: os.stat_result, draft: Path) -> None:
    mode = stat.S_IMODE(old.st_mode)
    if draft.stat().st_gid != old.st_gid:
        try:
            os.chown(draft, -1, old.st_gid)
        except OSError:
            mode &= ~stat.S_IRWXG  # it was granted to another group
    with suppress(PermissionError):  # some file systems keep no permissions
        draft.chmod(mode)


@contextmanager
def _reporting(path: Path) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise InputError(f"{path}: cannot be written: {error.strerror or error}") from error
