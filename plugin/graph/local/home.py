"""What lies in a local server's folder, and how its database is replaced in one step."""

import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

from tiefinder.errors import StoreError
from tiefinder.owning.layout import MODELS, remove_model

DATABASE = "neo4j"
# Beside a new database: the runs whose models go with the old one.
OUTDATED = "outdated-models"


@dataclass(frozen=True)
class ServerFolder:
    folder: Path
    workspace: Path

    @property
    def data(self) -> Path:
        return self.folder / "data"

    @property
    def password_file(self) -> Path:
        return self.folder / "password"

    @property
    def log_file(self) -> Path:
        return self.folder / "logs" / "neo4j.log"

    @property
    def output_file(self) -> Path:
        """What the last Java program printed."""
        return self.folder / "logs" / "console.log"

    @property
    def record_file(self) -> Path:
        return self.folder / "server.json"

    @property
    def scratch(self) -> Path:
        """For work in hand. Whatever an interrupted command left here is thrown away."""
        return self.folder / "scratch"

    @property
    def _incoming(self) -> Path:
        return self.folder / "incoming"

    def has_database(self) -> bool:
        return self._incoming.exists() or (self.data / "databases" / DATABASE).exists()

    def account_folders(self) -> list[Path]:
        """Neo4j's system database, which holds the accounts and none of the graph."""
        return list(self.data.glob("*/system"))

    @contextmanager
    def reporting_failures(self) -> Iterator[None]:
        try:
            yield
        except OSError as error:
            raise StoreError(
                f"The local Neo4j cannot use {error.filename or self.folder}: {error.strerror or error}. "
                "Check that it is yours to use, and that the disk has room."
            ) from error

    @contextmanager
    def working(self) -> Iterator[Path]:
        remove(self.scratch)
        self.scratch.mkdir()
        try:
            yield self.scratch
        finally:
            remove(self.scratch)

    @contextmanager
    def replacing_data(self) -> Iterator[Path]:
        """Yield a folder in which to build `data/`, and perhaps `workspace/` for the files beside ours.

        One rename commits it. A crash before that leaves the old database; after it, `settle` finishes.
        """
        with self.working() as scratch:
            yield scratch
            for accounts in self.account_folders():
                shutil.copytree(accounts, scratch / accounts.relative_to(self.folder))
            scratch.rename(self._incoming)
        self.settle()

    def settle(self) -> None:
        """Finish or discard an interrupted replacement. Any step can be repeated. Nothing may be running."""
        remove(self.scratch)
        if (self._incoming / OUTDATED).exists():
            for name in (self._incoming / OUTDATED).read_text(encoding="utf-8").split():
                remove_model(self.workspace / MODELS / name)
            remove(self._incoming / OUTDATED)
        if (self._incoming / "workspace").exists():
            _merge(self._incoming / "workspace", self.workspace)
        if (self._incoming / "data").exists():
            remove(self.data)
            shutil.move(self._incoming / "data", self.data)
        remove(self._incoming)


def _merge(new: Path, old: Path) -> None:
    """File by file, so that whatever else a folder holds stays."""
    if new.is_dir() and old.is_dir():
        for entry in list(new.iterdir()):
            _merge(entry, old / entry.name)
    else:
        shutil.move(new, old)


def remove(path: Path) -> None:
    if path.is_dir() and not path.is_symlink():
        shutil.rmtree(path)
    else:
        path.unlink(missing_ok=True)
