"""`reproduce`, and the note that a workspace keeps of its files."""

from pathlib import Path

from tiefinder.jobs.home import Home
from tiefinder.jobs.outputs import check_folder
from tiefinder.jobs.reproduce.job import Reproduction, reproduce
from tiefinder.owning.belongings import is_within
from tiefinder.owning.unmarked import REPRODUCTION


def reproduce_and_note(home: Home, data: Path, output: str | Path | None, seed: int) -> Reproduction:
    folder = Path(output or home.folder / REPRODUCTION)
    check_folder(home, folder)
    # With its output elsewhere, it makes no workspace.
    is_noted = home.is_remembered or is_within(folder, home.folder)
    if is_noted and data.exists():
        home.create()
    found = reproduce(data, folder, seed)
    if is_noted:
        home.record(found.files, REPRODUCTION)
    return found
