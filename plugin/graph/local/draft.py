"""Having Neo4j finish a database that is to replace the local one."""

import re
import time
from dataclasses import dataclass, replace
from pathlib import Path

from tiefinder.cypher import statement
from tiefinder.errors import StoreError
from tiefinder.graph.client.connection import Connection
from tiefinder.graph.client.store import Store
from tiefinder.graph.local.home import DATABASE, ServerFolder, remove
from tiefinder.graph.local.java import Java
from tiefinder.graph.local.password import USERNAME, prepare_password, read_password
from tiefinder.graph.local.processes import POLL_SECONDS, server_in, shut_down
from tiefinder.graph.local.settings import LOOPBACK
from tiefinder.graph.local.startup import bring_up
from tiefinder.settings import ServerSettings


@dataclass(frozen=True)
class StoreInfo:
    format: str
    last_transaction: int


def recover_draft(java: Java, folder: Path, settings: dict[str, str]) -> StoreInfo:
    """Run a server on the draft until its indexes are built. It has a password that no other client knows."""
    draft = ServerFolder(folder, java.home.workspace)
    prepare_password(draft)
    place = {"server.directories.data": draft.data.relative_to(java.home.folder).as_posix()}
    distribution = replace(java.distribution, settings=java.distribution.settings | place | settings)
    record = bring_up(replace(java, distribution=distribution))
    connection = Connection(f"bolt://{LOOPBACK}:{record.port}", USERNAME, read_password(draft), DATABASE)
    store = Store(lambda: connection, ServerSettings())
    try:
        while store.read(statement("schema/populating")):
            time.sleep(POLL_SECONDS)
    finally:
        store.close()
        if process := server_in(java.home.folder, record):
            shut_down(process, java.home.folder)
    info = whole_store(java, draft.data)
    for own in (*draft.account_folders(), draft.data / "dbms", draft.password_file):
        remove(own)
    return info


def whole_store(java: Java, data: Path) -> StoreInfo:
    """Describe a database that was shut down cleanly, and so needs nothing from its transaction logs."""
    java.admin(["database", "info", DATABASE], data)
    said = " ".join(java.home.output_file.read_text("utf-8", "replace").split())
    found = re.search(r"format version: (\S+) .* transaction id: ?(\d+) Store needs recovery: false", said)
    if not found:
        raise StoreError(
            f"The local Neo4j did not shut down cleanly, so its database is left as it was. Check that the "
            f"disk of {java.home.folder} has room, and run the command again."
        )
    return StoreInfo(found[1], int(found[2]))
