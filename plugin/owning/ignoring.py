"""Keeping tiefinder's files out of git, without touching a .gitignore of the user's."""

import os
import re
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path

from tiefinder.files import UNFINISHED, replacing

IGNORE_FILE = ".gitignore"
_START, _END = "# Kept by tiefinder, for its files in ", "# End of tiefinder's lines"


def make_private_folder(folder: Path) -> None:
    """For a folder that is wholly tiefinder's: only its owner can enter it, and git ignores all of it."""
    folder.mkdir(mode=0o700, parents=True, exist_ok=True)
    close_to_others(folder)
    if not os.path.lexists(folder / IGNORE_FILE):
        _keep_lines(folder / IGNORE_FILE, "./", ["*"])


def close_to_others(path: Path) -> None:
    with suppress(FileNotFoundError, PermissionError):  # it is another user's, or keeps no permissions
        if (mode := path.stat().st_mode) & 0o077:
            path.chmod(mode & 0o7700)


def is_our_ignore_file(path: Path) -> bool:
    with suppress(OSError):
        text = _text(path) if path.name == IGNORE_FILE else ""
        return text.startswith(_START) and text.endswith(f"{_END}\n")
    return False


def ignore(folder: Path, names: Iterable[str]) -> None:
    """Hide these paths, in a folder that also holds the user's files."""
    root = next((each for each in (folder, *folder.parents) if (each / ".git").exists()), None)
    place = "" if root in (None, folder) else f"{folder.relative_to(root or folder).as_posix()}/"
    lines = [f"/{_escaped(place)}**/{UNFINISHED}*", *(f"/{_escaped(place + name)}" for name in sorted(names))]
    # The repository's own list is never committed, so the names of the files stay private too.
    if root and (repository := _repository(root / ".git")).is_dir():
        _keep_lines(repository / "info" / "exclude", f"./{_escaped(place)}", lines)
    own = folder / IGNORE_FILE
    if root and is_our_ignore_file(own):
        own.unlink()
    elif not root and (not os.path.lexists(own) or is_our_ignore_file(own)):
        _keep_lines(own, "./", [f"/{IGNORE_FILE}", *lines])


def _repository(git: Path) -> Path:
    """In a worktree or a submodule, .git is a file that points to it."""
    if git.is_file():
        git = git.parent / _text(git).removeprefix("gitdir:").strip()
    return git / _text(git / "commondir").strip() if (git / "commondir").is_file() else git


def _keep_lines(file: Path, place: str, lines: list[str]) -> None:
    old = _text(file) if file.exists() else ""
    block = "\n".join([_START + place, *lines, _END, ""])
    before, start, rest = old.partition(f"{_START}{place}\n")
    listed, end, after = rest.partition(f"{_END}\n")
    gap = "\n" if old and not old.endswith("\n") else ""
    new = before + block + after if start and end and _START not in listed else old + gap + block
    if block not in old:
        with replacing(file.resolve()) as draft:
            draft.write_bytes(new.encode(errors="surrogateescape"))


def _text(file: Path) -> str:
    return file.read_bytes().decode(errors="surrogateescape")


def _escaped(name: str) -> str:
    return re.sub(r"[\r\n]", "?", re.sub(r"[\\*?\[ ]", r"\\\g<0>", name))
