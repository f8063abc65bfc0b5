"""What lies in a local server's folder, and how its database is replaced in one step."""

import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

DATABASE = "neo4j"


@dataclass(frozen=True)
class Home:
    folder: Path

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
    def scratch(self) -> Path:
        """For work in hand. Whatever an interrupted command left here is thrown away."""
        return self.folder / "scratch"

    @property
    def _incoming(self) -> Path:
        return self.folder / "incoming"

    def has_database(self) -> bool:
        return self._incoming.exists() or (self.data / "databases" / DATABASE).exists()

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
            scratch.rename(self._incoming)
        self.settle()

    def settle(self) -> None:
        """Finish or discard an interrupted replacement. Any step can be repeated. Nothing may be running."""
        remove(self.scratch)
        moves = {new: self.folder.parent / new.name for new in self._incoming.glob("workspace/*")}
        for new, old in {**moves, self._incoming / "data": self.data}.items():
            if new.exists():
                remove(old)
                new.rename(old)
        remove(self._incoming)


def remove(path: Path) -> None:
    if path.is_dir() and not path.is_symlink():
        shutil.rmtree(path)
    else:
        path.unlink(missing_ok=True)
