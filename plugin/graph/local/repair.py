"""Opening a database whose transaction log ends in a write that a full disk cut short.

If Neo4j is shut down once there is room again, it writes the same bytes a second time. It then cannot read
past them, and refuses to start. Nothing was committed after that write, so the log can end before it.
"""

import re
import shutil
from pathlib import Path

from tiefinder.errors import StoreError
from tiefinder.graph.local.disk import require_room, size_of
from tiefinder.graph.local.draft import recover_draft
from tiefinder.graph.local.home import DATABASE, remove
from tiefinder.graph.local.java import Java
from tiefinder.graph.local.settings import FAIL_ON_UNREADABLE_LOG
from tiefinder.progress import notice


def cut_torn_log(java: Java) -> None:
    """Work on a copy: when told to, Neo4j drops the rest of the log after any failure at all."""
    home = java.home
    notice("The local Neo4j's last write was cut short, as by a full disk. Recovering what was committed.")
    require_room(home, size_of(home.data))
    with home.replacing_data() as draft:
        for part in home.data.glob(f"*/{DATABASE}"):
            shutil.copytree(part, draft / part.relative_to(home.folder))
        recovered = recover_draft(java, draft, {FAIL_ON_UNREADABLE_LOG: "false"})
        logs = home.data / "transactions" / DATABASE
        # The very next transaction is the torn one, which may have got as far as its commit entry.
        if _has_commit(logs, recovered.last_transaction + 2):
            raise StoreError(
                f"The transaction log in {logs} is damaged ahead of changes that were committed, which a "
                "full disk does not do. It is left as it was. Check the disk, and restore a backup with "
                "`tiefinder db restore FILE --overwrite`."
            )
        for cut_off in list(draft.glob("data/*/*/corrupted-*")):
            remove(cut_off)


def _has_commit(logs: Path, transaction: int) -> bool:
    """A commit entry is its type, the transaction's number, and the time in milliseconds."""
    entry = re.compile(b"\x05" + re.escape(transaction.to_bytes(8, "little")) + b".{5}[\x01-\x03]\0\0", re.S)
    return any(entry.search(log.read_bytes()) for log in logs.glob("neostore.transaction.db.*"))
