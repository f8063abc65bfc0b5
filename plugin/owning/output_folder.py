"""A folder that holds one evaluation or reproduction, perhaps among the user's files."""

from collections.abc import Collection, Iterator
from contextlib import contextmanager
from pathlib import Path

from tiefinder.files import free_name
from tiefinder.owning.ledger import Ledger
from tiefinder.owning.unmarked import adopt_outputs
from tiefinder.progress import notice


class OutputFolder:
    """It has a ledger of its own, so that any workspace can replace what an earlier run left there."""

    def __init__(self, folder: Path, purpose: str, loaded: Collection[Path] = ()) -> None:
        """A file that is `loaded` has become a source, and stays."""
        adopt_outputs(folder, purpose)
        self._folder, self._purpose, self._loaded = folder, purpose, loaded
        self._ledger = Ledger(folder)
        # By the name that was asked for.
        self.written: dict[str, Path] = {}

    @contextmanager
    def writing(self, name: str) -> Iterator[Path]:
        path = free_name(self._folder / name, self._is_free)
        if path.name != name:
            notice(f"{self._folder / name} is not tiefinder's to replace, so the new one is {path.name}.")
        with self._ledger.writing(path, self._purpose) as draft:
            yield draft
        self.written[name] = path

    def remove_earlier(self) -> None:
        """So that the folder never mixes two runs."""
        for path, entry in self._ledger.entries().items():
            if entry.purpose == self._purpose and path.parent == self._ledger.folder and self._is_free(path):
                path.unlink(missing_ok=True)
                self._ledger.forget(path)

    def _is_free(self, path: Path) -> bool:
        is_current = any(path.name == each.name for each in self.written.values())
        return not is_current and path.resolve() not in self._loaded and self._ledger.is_free(path)
