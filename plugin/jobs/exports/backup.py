"""What `db backup` does while the database still runs."""

import os
from collections.abc import Callable
from pathlib import Path

from tiefinder.graph.local.copies.archive import is_backup
from tiefinder.jobs.context import Context
from tiefinder.jobs.home import Home
from tiefinder.jobs.outputs import check_file


def prepare_backup(home: Home, connect: Callable[[], Context], path: Path, overwrite: bool) -> None:
    """Refuse to replace a loaded file, and finish any erasure, so that the backup holds nobody erased."""
    if not home.local:
        return
    # Only the database knows what is loaded, and it need not be started to replace an earlier backup.
    if overwrite and os.path.lexists(path) and not is_backup(path) and home.local.home.has_database():
        check_file(connect(), path)
    if home.is_erasing:
        from tiefinder.jobs.erase.job import finish_erasures

        finish_erasures(connect())
