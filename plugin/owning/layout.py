"""The places in a workspace that are tiefinder's by their names or contents, and so need no ledger."""

import os
import re
from contextlib import suppress
from pathlib import Path

from tiefinder.files import UNFINISHED, files_under
from tiefinder.owning.ignoring import IGNORE_FILE, is_our_ignore_file
from tiefinder.owning.ledger import OWN_FOLDER

DESCRIPTION = "workspace.json"
MODELS = "models"
NOTES = f"{OWN_FOLDER}/schedule"
# The second is for a folder in which the first is the user's.
SERVER_FOLDERS = ("neo4j", "tiefinder-neo4j")

_RUN_ID = re.compile(r"\d{8}-\d{6}-[0-9a-f]{4}")
_MODEL_FILE = re.compile(
    r"run\.json(\.draft)?|keys\.arrow"
    r"|(ties|kinds)/(\w+/)*((\.\d+\.)?model\.json|array-[0-9a-f]{8}-\d+\.npy)"
)


def server_folder(workspace: Path) -> Path:
    usual, spare = (workspace / name for name in SERVER_FOLDERS)
    return usual if not spare.exists() and _is_free_for_the_server(usual) else spare


def model_folders(models: Path) -> list[Path]:
    return [each for each in sorted(models.glob("*")) if _RUN_ID.fullmatch(each.name) and each.is_dir()]


def model_files(folder: Path) -> list[Path]:
    """Those of one run's model, but not one that the user has put among them."""
    return [
        path
        for path in files_under(folder)
        if _MODEL_FILE.fullmatch(path.relative_to(folder).as_posix())
        or path.name.startswith(UNFINISHED)
        or is_our_ignore_file(path)
    ]


def remove_model(folder: Path) -> None:
    # The .gitignore goes last, as a kill may leave the rest.
    for path in sorted(model_files(folder), key=lambda path: path.name == IGNORE_FILE):
        with suppress(OSError):
            path.unlink()
    for inner, _, _ in os.walk(folder, topdown=False):
        with suppress(OSError):  # it holds a file of the user's
            Path(inner).rmdir()


def _is_free_for_the_server(folder: Path) -> bool:
    if not folder.is_dir():
        return not folder.exists()
    try:
        names = {each.name for each in folder.iterdir() if not each.name.startswith(UNFINISHED)}
        return (
            names <= {"control.lock"}
            or is_our_ignore_file(folder / IGNORE_FILE)
            or (folder / "conf" / "class-path").exists()
            or ({"password", "data"} <= names and _is_generated(folder / "password"))
        )
    except PermissionError:
        return False


def _is_generated(password: Path) -> bool:
    return password.is_file() and bool(re.fullmatch(rb"[0-9a-f]{48}", password.read_bytes()))
