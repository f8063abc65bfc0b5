"""What in a workspace is tiefinder's, and keeping that from other users and from git."""

import os
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import NamedTuple

from tiefinder.errors import InputError
from tiefinder.files import UNFINISHED, files_under, replacing
from tiefinder.owning.charts import CHARTS, LOCK
from tiefinder.owning.ignoring import (
    IGNORE_FILE,
    close_to_others,
    ignore,
    is_our_ignore_file,
    make_private_folder,
)
from tiefinder.owning.layout import DESCRIPTION, MODELS, NOTES, model_files, model_folders, server_folder
from tiefinder.owning.ledger import BACKUP, OWN_FOLDER, Ledger
from tiefinder.owning.unmarked import adopt_workspace
from tiefinder.progress import notice
from tiefinder.settings import SETTINGS_FILE

# Says whether the folder is wholly a workspace, or shared with the user's own work.
TENURE = f"{OWN_FOLDER}/tenure"
WHOLE, SHARED = "whole", "shared"
DEFAULT_NAMES = ("tiefinder-data", "tiefinder-demo")


class Inventory(NamedTuple):
    """None of these holds the database, workspace.json, tiefinder.toml or the ledgers."""

    # In the workspace, and as tiefinder wrote them: models, notes, logs, drafts, exports, unfinished files.
    made: list[Path]
    # In the workspace: the user's own files, and those of tiefinder's that have been changed.
    theirs: list[Path]
    # Wherever they were written, if they are still there.
    backups: list[Path]
    # Exports and drafts that were written outside the workspace, and are still there.
    elsewhere: list[Path]


class Belongings:
    def __init__(self, workspace: Path) -> None:
        self.ledger = Ledger(workspace)
        self.folder = self.ledger.folder

    @property
    def is_whole(self) -> bool:
        return (self.folder / TENURE).is_file() and (self.folder / TENURE).read_bytes() == WHOLE.encode()

    def claim(self, with_server: bool = False) -> None:
        """Make the folder a private workspace, however it came to exist. This can be repeated."""
        try:
            self.folder.mkdir(mode=0o700, parents=True, exist_ok=True)
        except OSError as error:
            raise InputError(f"{self.folder}: cannot be made a workspace: {error.strerror}") from error
        with _at_best(f"{self.folder} may be open to other users or to git"):
            if not (self.folder / TENURE).exists():
                self._move_in()
            if with_server:
                make_private_folder(server_folder(self.folder))
            self._hide()

    def adopt(self) -> None:
        """Take in the files that an earlier version, or a backup of one, has left unmarked."""
        for folder in model_folders(self.folder / MODELS):
            make_private_folder(folder)
        adopt_workspace(self.ledger)
        for path in self._recorded():
            close_to_others(path)

    def record(self, paths: Iterable[Path], purpose: str) -> None:
        """Remember files that have just been written, in the workspace or elsewhere."""
        with _at_best("The workspace has no note of what was just written"):
            for path in paths:
                self.ledger.record(path, purpose)
            self._hide()

    def forget_missing(self) -> None:
        """Drop the names of files that are gone, from the ledgers and from git's list."""
        for folder in {self.folder, *(path.parent for path in self._recorded())}:
            ledger = Ledger(folder)
            for path in ledger.entries():
                if not os.path.lexists(path):
                    ledger.forget(path)
        self._hide()

    def is_essential(self, path: Path) -> bool:
        """Whether the workspace's working depends on this file or folder, or on one that it is in."""
        files = (self.folder / name for name in (DESCRIPTION, SETTINGS_FILE, IGNORE_FILE, OWN_FOLDER))
        places = (*files, server_folder(self.folder), *model_folders(self.folder / MODELS))
        return any(is_within(path, place) for place in places)

    def may_restore_over(self, path: Path) -> bool:
        if path in (self.folder / DESCRIPTION, self.folder / SETTINGS_FILE):
            return True
        if entry := self.ledger.entry(path):
            return entry.purpose != BACKUP and self.ledger.owns(path)
        return path.is_relative_to(self.folder / MODELS) and path in self._model_files()

    def inventory(self) -> Inventory:
        known = {path: entry for path, entry in self.ledger.entries().items() if os.path.lexists(path)}
        backups = [path for path, entry in known.items() if entry.purpose == BACKUP]
        made = [*files_under(server_folder(self.folder) / "logs"), *files_under(self.folder / NOTES)]
        models = self._model_files()
        theirs: list[Path] = []
        for path in self._loose_files():
            if path not in backups:
                is_ours = path in models or path.name.startswith(UNFINISHED) or self.ledger.owns(path)
                (made if is_ours else theirs).append(path)
        elsewhere = [path for path in known if not path.is_relative_to(self.folder) and path not in backups]
        return Inventory(made, theirs, sorted(backups), sorted(elsewhere))

    def files_to_back_up(self) -> list[Path]:
        """All of a whole workspace, and of a shared one what began as tiefinder's. No earlier backup."""
        server, known = server_folder(self.folder), self.ledger.entries()
        if self.is_whole:
            files = set(files_under(self.folder, lambda path: path == server))
        else:
            files = {self.folder / DESCRIPTION, self.folder / SETTINGS_FILE, *self._model_files()}
            files |= set(self._recorded())
            for folder in {self.folder, *(path.parent for path in self._recorded())}:
                files |= set(files_under(folder / OWN_FOLDER))
        left_out = {self.folder / TENURE, self.folder / CHARTS / LOCK}
        left_out |= {path for path in known if known[path].purpose == BACKUP}
        return [
            path
            for path in sorted(files - left_out)
            if path.is_file()
            and not (path.name.startswith(UNFINISHED) or is_our_ignore_file(path))
            and not path.resolve().is_relative_to(server.resolve())
        ]

    def _move_in(self) -> None:
        folder = self.folder
        was_workspace = (folder / DESCRIPTION).is_file() or bool(model_folders(folder / MODELS))
        make_private_folder(folder / OWN_FOLDER)
        if was_workspace:
            self.adopt()
        close_to_others(folder / DESCRIPTION)
        ours = {*self._model_files(), *self._recorded(), *folder.glob("*.mapping.toml")}
        has_git = any(
            each.exists() and not is_our_ignore_file(each) for each in (folder / ".git", folder / IGNORE_FILE)
        )
        is_alone = not has_git and all(
            path in ours or path.name.startswith(UNFINISHED) for path in self._loose_files()
        )
        # Earlier versions made a new workspace private, and left alone a folder that was there.
        made_for_us = folder.name in DEFAULT_NAMES or (was_workspace and not folder.stat().st_mode & 0o077)
        # The folder that the user works in will get files of theirs, even if it has none yet.
        is_whole = (is_alone or (made_for_us and not has_git)) and not Path.cwd().is_relative_to(folder)
        if is_alone or folder.name in DEFAULT_NAMES:
            close_to_others(folder)
        with replacing(folder / TENURE) as draft:
            draft.write_text(WHOLE if is_whole else SHARED, encoding="ascii")

    def _hide(self) -> None:
        if self.is_whole:
            make_private_folder(self.folder)
        else:
            names = [path.relative_to(self.folder).as_posix() for path in self._recorded()]
            ignore(self.folder, [DESCRIPTION, *names])

    def _recorded(self) -> list[Path]:
        return [path for path in self.ledger.entries() if path.resolve().is_relative_to(self.folder)]

    def _model_files(self) -> set[Path]:
        return {path for folder in model_folders(self.folder / MODELS) for path in model_files(folder)}

    def _loose_files(self) -> Iterator[Path]:
        fixed = {self.folder / DESCRIPTION, self.folder / SETTINGS_FILE, server_folder(self.folder)}
        return files_under(
            self.folder,
            lambda path: path in fixed or path.name in (OWN_FOLDER, ".git") or is_our_ignore_file(path),
        )


def is_within(path: Path, place: Path) -> bool:
    """Whether it is that file or folder, or lies in it, by whatever link or spelling."""
    path = path.resolve()
    for each in (path, *path.parents):
        with suppress(OSError):
            if each.samefile(place):
                return True
    return path.is_relative_to(place.resolve())


@contextmanager
def _at_best(consequence: str) -> Iterator[None]:
    """A full disk or a read-only folder must not stop a command that has no other need to write."""
    try:
        yield
    except (OSError, InputError) as error:
        notice(f"{consequence}: {error}")
