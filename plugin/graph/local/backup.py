"""Keeping a local workspace whole in one file, and bringing it back."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from tiefinder.errors import InputError, StoreError
from tiefinder.graph.local.archive import (
    DESCRIPTION,
    SERVER_FOLDER,
    check_archive,
    refuse_newer,
    schema_in,
    unpack,
    write_archive,
)
from tiefinder.graph.local.home import DATABASE, Home, remove
from tiefinder.graph.local.server import LocalServer
from tiefinder.progress import notice


def backup(workspace: Path, archive: Path, overwrite: bool = False) -> None:
    server = LocalServer(workspace / SERVER_FOLDER)
    if not server.home.has_database():
        raise InputError(f"{workspace} has no local database to back up. Check --workspace.")
    _refuse_newer_workspace(workspace)
    _check_destination(archive, server.home.folder, overwrite)
    with _stopped(server):
        notice(f"Backing up {workspace}.")
        try:
            _dump(server, archive)
        except StoreError:
            # A dump refuses a database that has not recovered from a crash, and only a start recovers it.
            server.restart()
            server.stop()
            _dump(server, archive)


def restore(archive: Path, workspace: Path, overwrite: bool = False) -> None:
    server = LocalServer(workspace / SERVER_FOLDER)
    names = check_archive(archive, workspace)
    _refuse_newer_workspace(workspace)
    with server.control():
        if not overwrite:
            _refuse_to_replace(server.home, names)
        with _stopped(server), server.home.replacing_data() as draft:
            notice(f"Restoring {archive}.")
            unpack(archive, draft / "workspace")
            dumps = draft / "workspace" / SERVER_FOLDER
            server.java().admin(["database", "load", DATABASE, f"--from-path={dumps}"], draft / "data")
            remove(dumps)
            if overwrite:
                _blank_what_came_later(workspace, draft / "workspace")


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
        write_archive(archive, scratch / f"{DATABASE}.dump", dict(_files_to_keep(home, archive)))


def _files_to_keep(home: Home, archive: Path) -> Iterator[tuple[str, Path]]:
    """The workspace's files beside the server's. A link to a file is kept as that file."""
    tops = [top for top in home.workspace.iterdir() if top.name != SERVER_FOLDER]
    for path in sorted(path for top in tops for path in (top, *top.rglob("*"))):
        target = path.resolve()
        if path.is_file() and target != archive.resolve() and not target.is_relative_to(home.folder):
            yield path.relative_to(home.workspace).as_posix(), path


def _check_destination(archive: Path, server_folder: Path, overwrite: bool) -> None:
    if archive.is_dir():
        raise InputError(f"{archive} is a folder. Give the name of a file for the backup.")
    if archive.resolve().is_relative_to(server_folder):
        raise InputError(f"{archive} is among the database's own files. Keep the backup elsewhere.")
    if archive.exists() and not overwrite:
        raise InputError(f"{archive} already exists. Choose another name, or replace it with --overwrite.")


def _refuse_to_replace(home: Home, names: set[str]) -> None:
    in_the_way = sorted(name for name in names if (home.workspace / name).exists())
    if home.has_database() or in_the_way:
        held = "a database" if home.has_database() else ", ".join(in_the_way)
        raise InputError(
            f"{home.workspace} already holds {held}. "
            "Restore into another --workspace, or replace what is there with --overwrite."
        )


def _blank_what_came_later(workspace: Path, restored: Path) -> None:
    """Models and settings that the backup lacks belong to the replaced graph. The user's own files stay."""
    if (workspace / "models").exists():
        (restored / "models").mkdir(exist_ok=True)
    if (workspace / "tiefinder.toml").exists():
        (restored / "tiefinder.toml").touch()


def _refuse_newer_workspace(workspace: Path) -> None:
    description = workspace / DESCRIPTION
    # A damaged description is let through: a restore is how it gets mended.
    if description.is_file() and (schema := schema_in(description.read_bytes())):
        refuse_newer(schema, workspace)
