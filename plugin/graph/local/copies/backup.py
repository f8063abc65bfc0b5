"""Keeping a local workspace whole in one file, and bringing it back."""

import filecmp
import os
import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from tiefinder.errors import InputError, StoreError
from tiefinder.files import check_writable, free_name
from tiefinder.graph.local.copies.archive import (
    SERVER_FOLDER,
    check_archive,
    refuse_newer,
    schema_in,
    unpack,
    write_archive,
)
from tiefinder.graph.local.home import DATABASE, OUTDATED, ServerFolder, remove
from tiefinder.graph.local.server import LocalServer
from tiefinder.owning.belongings import TENURE, Belongings
from tiefinder.owning.layout import DESCRIPTION, MODELS, model_folders, server_folder
from tiefinder.owning.ledger import BACKUP, OWN_FOLDER, Ledger
from tiefinder.progress import notice
from tiefinder.settings import SETTINGS_FILE


def backup(workspace: Path, archive: Path, overwrite: bool = False) -> None:
    server, belongings = LocalServer(server_folder(workspace)), Belongings(workspace)
    if not server.home.has_database():
        raise InputError(f"{workspace} has no local database to back up. Check --workspace.")
    _refuse_newer_workspace(workspace)
    _check_destination(archive, belongings, overwrite)
    belongings.claim(with_server=True)
    with _stopped(server):
        notice(f"Backing up {workspace}{'' if belongings.is_whole else ', without your own files in it'}.")
        try:
            _dump(server, archive)
        except StoreError:
            # A dump refuses a database that has not recovered from a crash, and only a start recovers it.
            server.restart()
            server.stop()
            _dump(server, archive)
        belongings.record([archive], BACKUP)


def restore(archive: Path, workspace: Path, overwrite: bool = False) -> None:
    server, belongings = LocalServer(server_folder(workspace)), Belongings(workspace)
    names = check_archive(archive, workspace)
    _refuse_newer_workspace(workspace)
    belongings.claim(with_server=True)
    with server.control():
        if not overwrite:
            _refuse_to_replace(server.home, names & {DESCRIPTION, SETTINGS_FILE})
        with _stopped(server), server.home.replacing_data() as draft:
            notice(f"Restoring {archive}.")
            restored = draft / "workspace"
            unpack(archive, restored)
            dumps = restored / SERVER_FOLDER
            server.java().admin(["database", "load", DATABASE, f"--from-path={dumps}"], draft / "data")
            remove(dumps)
            remove(restored / TENURE)
            Belongings(restored).adopt()
            if overwrite:
                outdated = [folder.name for folder in model_folders(workspace / MODELS)]
                (draft / OUTDATED).write_text("\n".join(outdated), encoding="utf-8")
                _set_settings_aside(belongings, restored)
            _give_way(belongings, Ledger(restored), restored)
    belongings.claim()


@contextmanager
def _stopped(server: LocalServer) -> Iterator[None]:
    with server.control(), server.home.reporting_failures():
        was_running = server.stop()
        try:
            yield
        finally:
            if was_running:
                server.start()


def _dump(server: LocalServer, archive: Path) -> None:
    home = server.home
    with home.working() as scratch:
        server.java().admin(["database", "dump", DATABASE, f"--to-path={scratch}"], home.data)
        belongings = Belongings(home.workspace)
        kept = [path for path in belongings.files_to_back_up() if path.resolve() != archive.resolve()]
        files = {path.relative_to(belongings.folder).as_posix(): path for path in kept}
        write_archive(archive, scratch / f"{DATABASE}.dump", files)


def _check_destination(archive: Path, belongings: Belongings, overwrite: bool) -> None:
    check_writable(archive)
    if belongings.is_essential(archive):
        raise InputError(f"{archive} is among the workspace's own files. Keep the backup elsewhere.")
    if archive.exists() and not overwrite:
        raise InputError(f"{archive} already exists. Choose another name, or replace it with --overwrite.")


def _refuse_to_replace(home: ServerFolder, names: set[str]) -> None:
    in_the_way = sorted(name for name in names if (home.workspace / name).exists())
    if home.has_database() or in_the_way:
        held = "a database" if home.has_database() else ", ".join(in_the_way)
        raise InputError(
            f"{home.workspace} already holds {held}. "
            "Restore into another --workspace, or replace what is there with --overwrite."
        )


def _set_settings_aside(belongings: Belongings, restored: Path) -> None:
    """The settings belong to the replaced graph, but the user may have written them."""
    old, new = belongings.folder / SETTINGS_FILE, restored / SETTINGS_FILE
    if not old.is_file():
        return
    new.touch(mode=0o600)
    if old.read_bytes() not in (b"", new.read_bytes()) and not belongings.ledger.owns(old):
        kept = _unused(old.with_suffix(".before-restore.toml"), restored)
        shutil.copy2(old, restored / kept.name)
        notice(f"The settings are now the backup's. Those that were there are kept in {kept}.")


def _give_way(belongings: Belongings, ledger: Ledger, restored: Path) -> None:
    """Rename what would take the place of a file of the user's. `ledger` is the backup's."""
    for new in list(restored.iterdir()):
        old = belongings.folder / new.relative_to(ledger.folder)
        if not os.path.lexists(old) or new.name == OWN_FOLDER:
            continue
        are_files = new.is_file() and old.is_file()
        # Two states of a repository cannot be mixed.
        if new.name == ".git":
            remove(new)
        elif new.is_dir() and old.is_dir():
            _give_way(belongings, ledger, new)
        elif are_files and belongings.may_restore_over(old):
            continue
        elif are_files and filecmp.cmp(new, old, shallow=False):
            remove(new)
        else:
            beside = _unused(old, restored)
            new.rename(restored / beside.name)
            if entry := ledger.entry(new):
                ledger.forget(new)
                ledger.record(restored / beside.name, entry.purpose, entry.digests)
            notice(f"{old} is yours, and stays. The backup's differs, and is now {beside.name}.")


def _unused(path: Path, restored: Path) -> Path:
    return free_name(path, lambda each: not any(map(os.path.lexists, (each, restored / each.name))))


def _refuse_newer_workspace(workspace: Path) -> None:
    description = workspace / DESCRIPTION
    # A damaged description is let through: a restore is how it gets mended.
    if description.is_file() and (schema := schema_in(description.read_bytes())):
        refuse_newer(schema, workspace)
