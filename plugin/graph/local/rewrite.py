"""Making the local database anew from what is live in it, so that no file keeps what was deleted."""

import time
from dataclasses import replace
from pathlib import Path

from tiefinder.cypher import statement
from tiefinder.errors import StoreError
from tiefinder.graph.connection import Connection
from tiefinder.graph.local.home import DATABASE, Home, remove
from tiefinder.graph.local.java import Java
from tiefinder.graph.local.live_records import STORE_FORMAT, copy_live_records
from tiefinder.graph.local.password import USERNAME, prepare_password, read_password
from tiefinder.graph.local.processes import POLL_SECONDS, server_in, shut_down
from tiefinder.graph.local.server import STOP_SECONDS, LocalServer
from tiefinder.graph.local.settings import LOOPBACK
from tiefinder.graph.local.startup import bring_up
from tiefinder.graph.store import Store
from tiefinder.progress import notice
from tiefinder.settings import ServerSettings

# Beside the database, these can hold its values: logs, a killed load's files, and Java's crash reports.
TRACES = ("logs", "staging", "hs_err_pid*", "core*")


def rewrite(server: LocalServer) -> None:
    """Leave the server stopped. The names of labels, types and properties stay, even those out of use."""
    home = server.home
    with server.control(), home.reporting_failures():
        server.start()  # which replays the transaction logs after a crash
        server.stop()
        notice("Rewriting the local database.")
        java = server.java()
        _check_whole(java, home.data)
        for trace in [path for pattern in TRACES for path in home.folder.glob(pattern)]:
            remove(trace)
        with home.replacing_data() as draft:
            database = Path("databases", DATABASE)
            copy_live_records(home.data / database, draft / "data" / database)
            _rebuild_indexes(java, Home(draft, home.workspace))
            _check_whole(java, draft / "data")


def _check_whole(java: Java, data: Path) -> None:
    """The records must be of the format that we know, and need nothing from the transaction logs."""
    java.admin(["database", "info", DATABASE], data)
    said = " ".join(java.home.output_file.read_text("utf-8", "replace").split())
    if STORE_FORMAT not in said or "Store needs recovery: false" not in said:
        raise StoreError(f"The local database cannot be rewritten, and is as it was. Neo4j says: {said}")


def _rebuild_indexes(java: Java, draft: Home) -> None:
    """Run a server on the draft. It has a password of its own, so that no other client can write to it."""
    prepare_password(draft)
    settings = java.distribution.settings | {
        "server.directories.data": draft.data.relative_to(java.home.folder).as_posix(),
        "db.recovery.fail_on_missing_files": "false",
    }
    record = bring_up(replace(java, distribution=replace(java.distribution, settings=settings)))
    connection = Connection(f"bolt://{LOOPBACK}:{record.port}", USERNAME, read_password(draft), DATABASE)
    store = Store(lambda: connection, ServerSettings())
    try:
        while store.read(statement("schema/populating")):
            time.sleep(POLL_SECONDS)
    finally:
        store.close()
        if process := server_in(java.home.folder, record):
            shut_down(process, STOP_SECONDS)
    for own in (*draft.account_folders(), draft.data / "dbms", draft.password_file):
        remove(own)
