"""A workspace's folder, and the server that it remembers."""

import os
from pathlib import Path
from typing import Any
from urllib.parse import urlsplit

import msgspec

from tiefinder.errors import InputError
from tiefinder.files import replacing
from tiefinder.graph.connection import Connection, py2neo_connection
from tiefinder.graph.local.server import LocalServer
from tiefinder.graph.version import SCHEMA_VERSION
from tiefinder.progress import notice

DEFAULT_WORKSPACE = "tiefinder-data"


class Marker(msgspec.Struct, frozen=True, omit_defaults=True):
    """workspace.json. With no `uri` the server is the local one. A password is never kept here."""

    schema: int
    uri: str | None = None
    username: str = "neo4j"
    database: str | None = None


class Home:
    def __init__(self, folder: Path, driver: Any = None, local: bool = False) -> None:
        """A caller's own `driver` is used in place of the server that the workspace remembers."""
        self._driver = driver
        self.folder = folder.expanduser().absolute()
        self.models = self.folder / "models"
        self._file = self.folder / "workspace.json"
        if self.folder.exists() and not self.folder.is_dir():
            raise InputError(f"{folder} is a file; a workspace is a folder")
        if self.is_remembered:
            self.marker = self._read()
        else:
            self.marker = Marker(SCHEMA_VERSION) if local else _from_environment()
        if not local and driver is None and os.environ.get("NEO4J_URI") not in (None, "", self.marker.uri):
            notice(f"This workspace uses {self.marker.uri or 'its local Neo4j'}, so NEO4J_URI is ignored.")
        self.local = None if self.marker.uri or driver is not None else LocalServer(self.folder / "neo4j")

    @property
    def is_remembered(self) -> bool:
        return self._file.exists()

    def locate(self) -> Connection:
        if self._driver is not None:
            return py2neo_connection(self._driver)
        if self.local:
            self.remember()
            return self.local.start()
        marker = self.marker
        return Connection(
            str(marker.uri), marker.username, os.environ.get("NEO4J_PASSWORD", ""), marker.database
        )

    def remember(self) -> None:
        if self._driver is None and not self.is_remembered:
            self.create()
            with replacing(self._file) as draft:
                draft.write_bytes(msgspec.json.encode(self.marker))

    def create(self) -> None:
        try:
            self.folder.mkdir(mode=0o700, parents=True, exist_ok=True)
        except OSError as error:
            raise InputError(f"{self.folder}: cannot be made a workspace: {error.strerror}") from error

    def _read(self) -> Marker:
        try:
            marker = msgspec.json.decode(self._file.read_bytes(), type=Marker)
        except (OSError, msgspec.DecodeError) as error:
            raise InputError(f"{self._file}: cannot be read: {error}") from error
        if marker.schema > SCHEMA_VERSION:
            raise InputError(
                f"{self.folder} has schema {marker.schema}, from a newer tiefinder; this one knows schema "
                f"{SCHEMA_VERSION}. Nothing was changed. Upgrade tiefinder."
            )
        return marker


def workspace_folder(path: str | Path | None) -> Path:
    return Path(path or os.environ.get("TIEFINDER_WORKSPACE") or DEFAULT_WORKSPACE)


def _from_environment() -> Marker:
    uri = os.environ.get("NEO4J_URI")
    if not uri:
        return Marker(SCHEMA_VERSION)
    if "@" in (urlsplit(uri).netloc or uri):
        raise InputError("NEO4J_URI holds a user or password. Put them in NEO4J_USERNAME and NEO4J_PASSWORD.")
    username = os.environ.get("NEO4J_USERNAME") or "neo4j"
    return Marker(SCHEMA_VERSION, uri, username, os.environ.get("NEO4J_DATABASE") or None)
