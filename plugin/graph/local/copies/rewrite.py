"""Making the local database anew from what is live in it, so that no file keeps what was deleted."""

from dataclasses import replace
from pathlib import Path

from tiefinder.errors import StoreError
from tiefinder.graph.local.copies.live_records import STORE_FORMAT, copy_live_records
from tiefinder.graph.local.disk import require_room, size_of
from tiefinder.graph.local.draft import recover_draft, whole_store
from tiefinder.graph.local.home import DATABASE, remove
from tiefinder.graph.local.server import LocalServer
from tiefinder.progress import notice

# Beside the database, these can hold its values: logs, a killed load's files, and Java's crash reports.
TRACES = ("logs", "staging", "hs_err_pid*", "core*")
# Up to this size, the indexes are built before Java's optimising compiler would pay for itself.
SMALL_BYTES = 500_000_000


def rewrite(server: LocalServer) -> None:
    """Leave the server stopped. The names of labels, types and properties stay, even those out of use."""
    home, database = server.home, Path("databases", DATABASE)
    with server.control(), home.reporting_failures():
        if not server.status():
            server.restart()  # which replays the transaction logs after a crash
        server.stop()
        notice("Rewriting the local database.")
        size = size_of(home.data / database)
        java = replace(server.java(), is_small=size < SMALL_BYTES)
        if (found := whole_store(java, home.data).format) != STORE_FORMAT:
            raise StoreError(f"The local database has the format {found}, which tiefinder cannot rewrite.")
        for trace in [path for pattern in TRACES for path in home.folder.glob(pattern)]:
            remove(trace)
        require_room(home, size)
        with home.replacing_data() as draft:
            copy_live_records(home.data / database, draft / "data" / database)
            recover_draft(java, draft, {"db.recovery.fail_on_missing_files": "false"})
