"""The files of saved charts. They say who is where on a chart, and hold no fact."""

import hashlib
import secrets
import unicodedata
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from datetime import UTC, datetime
from pathlib import Path

import msgspec
from msgspec.structs import replace

from tiefinder.errors import InputError
from tiefinder.files import UNFINISHED, replacing
from tiefinder.owning.ignoring import make_private_folder
from tiefinder.owning.ledger import OWN_FOLDER
from tiefinder.progress import notice

CHARTS = f"{OWN_FOLDER}/charts"
LOCK = "lock"
LONGEST_NAME = 200


class Place(msgspec.Struct, frozen=True, omit_defaults=True):
    """An entity on a chart or, with `fold`, the node for its other neighbours of that kind."""

    key: str
    x: float | None = None
    y: float | None = None
    subject: bool = False
    fold: str | None = None
    # Filled in on saving, to say who has gone, and to notice that a key now means someone else.
    name: str = ""


class ChartFile(msgspec.Struct, frozen=True):
    name: str
    places: list[Place]
    saved: datetime
    # New at every change. Whoever replaces a chart must know it, and so has seen what they replace.
    revision: str


class ChartChangedError(InputError):
    """The chart of that name is not the one that the caller last saw."""


class ChartFiles:
    """A file is named by a digest, so any name will do. Names that differ only in letter case are one."""

    def __init__(self, workspace: Path) -> None:
        self._folder = workspace / CHARTS

    def all(self) -> list[ChartFile]:
        """The latest first."""
        found = []
        for path in self._paths():
            try:
                found.append(_read(path))
            except InputError as error:
                notice(str(error))
        return sorted(filter(None, found), key=lambda each: each.saved, reverse=True)

    def named(self, name: str) -> ChartFile:
        if (chart := _read(self._path(name))) is None:
            raise InputError(f"No chart is saved as {name!r}.")
        return chart

    def save(
        self, name: str, revision: str | None, places: Callable[[list[Place]], list[Place]]
    ) -> ChartFile:
        """`places` is given those that were saved. With no `revision`, the name must be new."""
        name = _checked(name)
        with self._locked():
            old = _read(self._path(name))
            if old and revision is None:
                raise ChartChangedError(f"A chart is already saved as {old.name!r}. Choose another name.")
            _require_unchanged(old, revision)
            return self._write(ChartFile(name, places(old.places if old else []), datetime.now(UTC), ""))

    def delete(self, name: str, revision: str | None = None) -> None:
        with self._locked():
            _require_unchanged(self.named(name), revision)
            self._path(name).unlink()

    def rewrite(self, change: Callable[[ChartFile], ChartFile]) -> None:
        """Change every chart. One that is given a name in use is numbered."""
        if not self._paths():
            return
        with self._locked():
            for old in self.all():
                if (new := change(old)) == old:
                    continue
                name, number, path = new.name, 1, self._path(old.name)
                while self._path(name) != path and self._path(name).exists():
                    name = f"{new.name} ({(number := number + 1)})"
                self._write(replace(new, name=name))
                if self._path(name) != path:
                    path.unlink()

    def keys(self) -> set[str]:
        return {place.key for chart in self.all() for place in chart.places}

    def follow(self, moves: Mapping[str, str]) -> None:
        """Give places the new keys of their entities."""

        def moved(chart: ChartFile) -> ChartFile:
            places = [replace(each, key=moves.get(each.key, each.key)) for each in chart.places]
            return replace(chart, places=places)

        if moves:
            self.rewrite(moved)

    def remove_unreadable(self) -> None:
        """Damaged files, and what a killed command left, in which nobody can be found by key."""
        if not self._folder.is_dir():
            return
        with self._locked():
            whole = {self._path(each.name) for each in self.all()}
            for path in {*self._paths(), *self._folder.glob(f"{UNFINISHED}*")} - whole:
                path.unlink()

    def remove_all(self) -> int:
        paths = self._paths()
        for path in paths:
            path.unlink(missing_ok=True)
        self.remove_unreadable()
        return len(paths)

    def _write(self, chart: ChartFile) -> ChartFile:
        chart = replace(chart, revision=secrets.token_hex(8))
        with replacing(self._path(chart.name)) as draft:
            draft.write_bytes(msgspec.json.encode(chart))
        return chart

    def _path(self, name: str) -> Path:
        plain = _tidy(name).casefold().encode(errors="replace")
        return self._folder / f"{hashlib.sha256(plain).hexdigest()[:24]}.json"

    def _paths(self) -> list[Path]:
        return sorted(self._folder.glob("[!.]*.json"))

    @contextmanager
    def _locked(self) -> Iterator[None]:
        from filelock import FileLock

        try:
            make_private_folder(self._folder.parent)
            self._folder.mkdir(mode=0o700, exist_ok=True)
            with FileLock(self._folder / LOCK, mode=0o600):
                yield
        except OSError as error:
            raise InputError(f"{self._folder}: cannot be written: {error.strerror or error}") from error


def _tidy(name: str) -> str:
    return " ".join(unicodedata.normalize("NFC", name).split())


def _checked(name: str) -> str:
    name = _tidy(name)
    if not 0 < len(name) <= LONGEST_NAME or any(unicodedata.category(each) in ("Cc", "Cs") for each in name):
        raise InputError(f"A chart's name must be a line of text, of 1 to {LONGEST_NAME} characters.")
    return name


def _require_unchanged(chart: ChartFile | None, revision: str | None) -> None:
    if chart and revision not in (None, chart.revision):
        raise ChartChangedError(
            f"The chart {chart.name!r} has changed since you opened it, and stays as it is. "
            "Open it again, or save yours under another name."
        )


def _read(path: Path) -> ChartFile | None:
    try:
        return msgspec.json.decode(path.read_bytes(), type=ChartFile)
    except FileNotFoundError:
        return None
    except (OSError, ValueError) as error:
        raise InputError(f"{path}: this saved chart cannot be read ({error}). Delete the file.") from error
