"""`db`: the local Neo4j."""

from pathlib import Path
from typing import Any

from tiefinder.errors import InputError
from tiefinder.graph.local.copies import backup as archives
from tiefinder.graph.local.server import LocalServer
from tiefinder.jobs.home import Home


def status(home: Home) -> dict[str, Any]:
    """What another client needs to connect. The password stays in its file."""
    if home.local is None:
        marker = home.marker
        return {"local": False, "uri": marker.uri, "username": marker.username, "database": marker.database}
    found = home.local.status()
    if found is None:
        return {"local": True, "running": False}
    return {
        "local": True,
        "running": True,
        "uri": found.connection.uri,
        "username": found.connection.username,
        "password_file": str(found.password_file),
        "database": found.connection.database,
        "version": found.version,
        "pid": found.pid,
        "log_file": str(found.log_file),
    }


def start(home: Home) -> dict[str, Any]:
    _local(home)
    home.locate()
    return status(home)


def stop(home: Home) -> bool:
    return _local(home).stop()


def backup(home: Home, archive: Path, overwrite: bool) -> None:
    _local(home)
    archives.backup(home.folder, archive, overwrite)


def restore(home: Home, archive: Path, overwrite: bool) -> None:
    _local(home)
    archives.restore(archive, home.folder, overwrite)


def _local(home: Home) -> LocalServer:
    if home.local is None:
        raise InputError(
            f"This workspace uses your own server ({home.marker.uri or 'by a driver'}), which tiefinder does "
            "not start, stop or back up. Use Neo4j's own tools for that."
        )
    return home.local
