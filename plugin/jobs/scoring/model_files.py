"""The models that a workspace keeps, one folder a run, so that a lead explains the same after a restart."""

import shutil
from pathlib import Path

import msgspec

from tiefinder.graph.runs import RunRecord
from tiefinder.jobs.scoring.fitted import Fitted

# Written last, so a folder without it is unfinished.
RECORD_FILE = "run.json"


def save_model(models: Path, record: RunRecord, fitted: Fitted) -> None:
    folder = models / record.id
    folder.mkdir(parents=True)
    fitted.save(folder)
    draft = folder / f"{RECORD_FILE}.draft"
    draft.write_bytes(msgspec.json.encode(record))
    draft.replace(folder / RECORD_FILE)


def kept_runs(models: Path) -> list[RunRecord]:
    """The runs whose models are here, newest first."""
    files = models.glob(f"*/{RECORD_FILE}")
    records = [msgspec.json.decode(file.read_bytes(), type=RunRecord) for file in files]
    return sorted(records, key=lambda record: record.started, reverse=True)


def prune_models(models: Path, published: set[str] | None) -> None:
    """Keep each job's latest preview, and the `published` runs. None keeps all that are not previews."""
    records = kept_runs(models)
    previews = {record.job: record.id for record in reversed(records) if record.outcome == "previewed"}
    if published is None:
        old = [
            each.id for each in records if each.outcome == "previewed" and each.id not in previews.values()
        ]
    else:
        old = [
            folder.name for folder in models.glob("*") if folder.name not in {*published, *previews.values()}
        ]
    for name in old:
        shutil.rmtree(models / name, ignore_errors=True)
