"""The workspace's note of when its leads were last known to be up to date.

It is a file, because a note in the database would itself be a change to the database.
"""

import hashlib
from collections.abc import Sequence
from contextlib import suppress
from datetime import UTC, datetime
from importlib.metadata import version
from pathlib import Path
from typing import Any, TypeVar

import msgspec

from tiefinder.errors import InputError, StoreError
from tiefinder.files import replacing
from tiefinder.graph.client.lock import Lock
from tiefinder.graph.results.last_commit import Position, read_position, register_names
from tiefinder.graph.results.runs import RunRecord
from tiefinder.jobs.context import Context
from tiefinder.jobs.score.options import FORECAST_JOB, ScoreOptions
from tiefinder.owning.layout import NOTES
from tiefinder.progress import notice

T = TypeVar("T")

FOLDER = NOTES
_SETTINGS_WITHOUT_EFFECT = ("runs", "server")


class Checkpoint(msgspec.Struct, frozen=True):
    checked: datetime
    recipe: str
    runs: list[str]
    # None if anyone else may have written between the pull and the check.
    position: Position | None


class Watch:
    """Made before the lock is taken and ended after it is let go, to see whether only its holder wrote."""

    def __init__(self, context: Context, options: ScoreOptions) -> None:
        self._context, self._options = context, options
        context.require_begun()
        context.prepare_to_write()
        register_names(context.store, context.layout)
        self._before = read_position(context.store)

    def end(self, lock: Lock, runs: Sequence[RunRecord], is_all_done: bool = True) -> None:
        """Unless `is_all_done`, a round has work left however untouched the database is."""
        position = None
        with suppress(StoreError):  # the leads are published all the same
            if self._before and read_position(self._context.store) == self._before.after(lock.commits):
                position = self._before.after(lock.commits)
        recipe = recipe_now(self._context, self._options)
        checkpoint = Checkpoint(
            datetime.now(UTC), recipe, [run.id for run in runs], position if is_all_done else None
        )
        write_note(_file(self._context, self._options), checkpoint)


def renew_if_untouched(context: Context, options: ScoreOptions) -> Checkpoint | None:
    """The checkpoint, if the database and all that a run would be told are as they were then."""
    file = _file(context, options)
    kept = read_note(file, Checkpoint)
    if not kept or not kept.position or kept.recipe != recipe_now(context, options):
        return None
    if kept.position != read_position(context.store):
        return None
    write_note(file, msgspec.structs.replace(kept, checked=datetime.now(UTC)))
    return kept


def kept_checkpoints(context: Context) -> list[Checkpoint]:
    files = (context.home.folder / FOLDER).glob("checked-*.json")
    return [kept for file in files if (kept := read_note(file, Checkpoint))]


def recipe_now(context: Context, options: ScoreOptions) -> str:
    return _recipe(version("tiefinder"), msgspec.to_builtins(options), msgspec.to_builtins(context.settings))


def recipe_of(run: RunRecord) -> str:
    return _recipe(run.version, run.options, run.settings)


def read_note(file: Path, type_: type[T]) -> T | None:
    """A note only saves work, so one that is lost or damaged counts as none."""
    try:
        return msgspec.json.decode(file.read_bytes(), type=type_)
    except (OSError, msgspec.DecodeError):
        return None


def write_note(file: Path, note: object) -> None:
    try:
        with replacing(file) as draft:
            draft.write_bytes(msgspec.json.encode(note))
    except InputError as error:
        notice(f"{error}. The next scheduled round will check everything again.")


def _recipe(release: str, options: dict[str, Any], settings: dict[str, Any]) -> str:
    """A digest of all beside the graph that decides a run's leads."""
    effective = {name: value for name, value in settings.items() if name not in _SETTINGS_WITHOUT_EFFECT}
    return _digest([release, options, effective])


def _file(context: Context, options: ScoreOptions) -> Path:
    job = [FORECAST_JOB] if options.next else [options.kind, options.all_kinds]
    return context.home.folder / FOLDER / f"checked-{_digest(job)}.json"


def _digest(value: object) -> str:
    return hashlib.blake2b(msgspec.json.encode(value, order="sorted"), digest_size=12).hexdigest()
