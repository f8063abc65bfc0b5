"""The models that a workspace keeps, one folder a run, so that a lead explains the same after a restart."""

from __future__ import annotations

import time
from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING

import msgspec

from tiefinder.files import check_writable_folder, replacing
from tiefinder.graph.results.runs import RunRecord
from tiefinder.owning.ignoring import make_private_folder
from tiefinder.owning.layout import model_folders, remove_model

if TYPE_CHECKING:
    from tiefinder.jobs.score.fitted import Fitted

# Written last, so a folder without it is unfinished.
RECORD_FILE = "run.json"
# A preview takes no lock, so an unfinished folder younger than this may still be being written.
UNFINISHED_SECONDS = 3600


def save_model(models: Path, record: RunRecord, fitted: Fitted) -> None:
    folder = models / record.id
    check_writable_folder(models)
    models.mkdir(mode=0o700, exist_ok=True)
    make_private_folder(folder)
    fitted.save(folder)
    with replacing(folder / RECORD_FILE) as draft:
        draft.write_bytes(msgspec.json.encode(record))


def kept_runs(models: Path) -> list[RunRecord]:
    """The runs whose models are here, newest first."""
    records = []
    for folder in model_folders(models):
        with suppress(FileNotFoundError, msgspec.DecodeError):  # just pruned, or cut short by a power cut
            records.append(msgspec.json.decode((folder / RECORD_FILE).read_bytes(), type=RunRecord))
    return sorted(records, key=lambda record: record.started, reverse=True)


def old_models(models: Path, published: set[str] | None) -> list[Path]:
    """All but each job's latest preview and the `published` runs. None spares all that are not previews."""
    records = kept_runs(models)
    previews = {record.job: record.id for record in reversed(records) if record.outcome == "previewed"}
    spared = {each.id for each in records if each.outcome != "previewed"} if published is None else published
    old = {each.id for each in records} - spared - set(previews.values())
    return [folder for folder in model_folders(models) if folder.name in old or _is_abandoned(folder)]


def remove_models(folders: list[Path]) -> None:
    for folder in folders:
        remove_model(folder)


def _is_abandoned(folder: Path) -> bool:
    with suppress(FileNotFoundError):
        age = time.time() - folder.stat().st_mtime
        return age > UNFINISHED_SECONDS and not (folder / RECORD_FILE).exists()
    return False
