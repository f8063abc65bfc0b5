"""The models that a workspace keeps, one folder a run, so that a lead explains the same after a restart."""

import shutil
import time
from contextlib import suppress
from pathlib import Path

import msgspec

from tiefinder.graph.runs import RunRecord
from tiefinder.jobs.scoring.fitted import Fitted

# Written last, so a folder without it is unfinished.
RECORD_FILE = "run.json"
# A preview takes no lock, so an unfinished folder younger than this may still be being written.
UNFINISHED_SECONDS = 3600


def save_model(models: Path, record: RunRecord, fitted: Fitted) -> None:
    folder = models / record.id
    folder.mkdir(parents=True)
    fitted.save(folder)
    draft = folder / f"{RECORD_FILE}.draft"
    draft.write_bytes(msgspec.json.encode(record))
    draft.replace(folder / RECORD_FILE)


def kept_runs(models: Path) -> list[RunRecord]:
    """The runs whose models are here, newest first."""
    records = []
    for file in models.glob(f"*/{RECORD_FILE}"):
        with suppress(FileNotFoundError, msgspec.DecodeError):  # just pruned, or cut short by a power cut
            records.append(msgspec.json.decode(file.read_bytes(), type=RunRecord))
    return sorted(records, key=lambda record: record.started, reverse=True)


def old_models(models: Path, published: set[str] | None) -> list[Path]:
    """All but each job's latest preview and the `published` runs. None spares all that are not previews."""
    records = kept_runs(models)
    previews = {record.job: record.id for record in reversed(records) if record.outcome == "previewed"}
    spared = {each.id for each in records if each.outcome != "previewed"} if published is None else published
    old = {each.id for each in records} - spared - set(previews.values())
    return [folder for folder in models.glob("*") if folder.name in old or _is_abandoned(folder)]


def remove_models(folders: list[Path]) -> None:
    for folder in folders:
        shutil.rmtree(folder, ignore_errors=True)


def _is_abandoned(folder: Path) -> bool:
    with suppress(FileNotFoundError):
        age = time.time() - folder.stat().st_mtime
        return age > UNFINISHED_SECONDS and not (folder / RECORD_FILE).exists()
    return False
