"""A workspace's folder, and the server that it remembers."""

import os
from collections.abc import Iterable
from pathlib import Path
from typing import Any
from urllib.parse import urlsplit

import msgspec

from tiefinder.errors import InputError
from tiefinder.files import replacing
from tiefinder.graph.client.connection import Connection, py2neo_connection
from tiefinder.graph.local.copies.archive import schema_in
from tiefinder.graph.local.record import read_record
from tiefinder.graph.local.server import LocalServer
from tiefinder.graph.schema.version import SCHEMA_VERSION
from tiefinder.owning.belongings import Belongings
from tiefinder.owning.layout import DESCRIPTION, MODELS, server_folder
from tiefinder.owning.ledger import OWN_FOLDER
from tiefinder.progress import notice

DEFAULT_WORKSPACE = "tiefinder-data"


class Marker(msgspec.Struct, frozen=True, omit_defaults=True, forbid_unknown_fields=True):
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
        self.models = self.folder / MODELS
        self._file = self.folder / DESCRIPTION
        self._erasing = self.folder / OWN_FOLDER / "erasing"
        self.belongings = Belongings(self.folder)
        if self.folder.exists() and not self.folder.is_dir():
            raise InputError(f"{folder} is a file; a workspace is a folder")
        if self.is_remembered:
            self.marker = self._read()
        else:
            self.marker = Marker(SCHEMA_VERSION) if local else _from_environment()
        if not local and driver is None and os.environ.get("NEO4J_URI") not in (None, "", self.marker.uri):
            moved = f" If the server has moved, edit {self._file}." if self.marker.uri else ""
            used = self.marker.uri or "its local Neo4j"
            notice(f"This workspace uses {used}, so NEO4J_URI is ignored.{moved}")
        self.local = (
            None if self.marker.uri or driver is not None else LocalServer(server_folder(self.folder))
        )
        if self.is_remembered:
            self.create(with_server=True)
        if self.is_erasing:
            notice("An erasure has not finished, so files here may still name the person. Run `erase` again.")

    @property
    def is_remembered(self) -> bool:
        return self._file.exists()

    @property
    def layouts(self) -> str | None:
        """The folder of the user's own layouts of tables, if they have made one."""
        return str(self.folder / "layouts") if (self.folder / "layouts").is_dir() else None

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

    def server_has_left(self, connection: Connection) -> bool:
        """Whether the local server has since been started on another port."""
        try:
            record = read_record(self.local.home.record_file) if self.local else None
        except OSError:
            return False
        return record is not None and record.port != urlsplit(connection.uri).port

    def remember(self) -> None:
        if self._driver is None and not self.is_remembered:
            self.create(with_server=True)
            self._write()

    def raise_schema(self) -> None:
        """From here on an earlier release refuses the workspace, as it would misread what is stored."""
        if self.is_remembered and self._read().schema < SCHEMA_VERSION:
            self.marker = msgspec.structs.replace(self._read(), schema=SCHEMA_VERSION)
            self._write()

    @property
    def is_erasing(self) -> bool:
        return self._erasing.exists()

    def begin_erasure(self) -> None:
        self.create()
        with replacing(self._erasing):
            pass

    def end_erasure(self) -> None:
        self._erasing.unlink(missing_ok=True)

    def _write(self) -> None:
        with replacing(self._file) as draft:
            draft.write_bytes(msgspec.json.encode(self.marker))

    def create(self, with_server: bool = False) -> None:
        self.belongings.claim(with_server and self.local is not None)

    def record(self, paths: Iterable[Path], purpose: str) -> None:
        self.create()
        self.belongings.record(paths, purpose)

    def _read(self) -> Marker:
        try:
            text = self._file.read_bytes()
            if (schema := schema_in(text) or 0) > SCHEMA_VERSION:
                raise InputError(
                    f"{self.folder} has schema {schema}, from a newer tiefinder; this one knows schema "
                    f"{SCHEMA_VERSION}. Nothing was changed. Upgrade tiefinder."
                )
            return msgspec.json.decode(text, type=Marker)
        except (OSError, msgspec.DecodeError) as error:
            raise InputError(
                f"{self._file}: cannot be read: {error}. Nothing was changed. If the file is another "
                "program's, name another folder with --workspace."
            ) from error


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
