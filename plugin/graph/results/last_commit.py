"""Telling whether anything was committed to the database, without reading the graph."""

import base64
import re
from contextlib import suppress

import msgspec

from tiefinder.cypher import statement
from tiefinder.graph.client.store import RefusedError, Store
from tiefinder.graph.results.runs import RunRecord
from tiefinder.graph.schema.layout import Layout

# SHOW DATABASES leaves lastCommittedTxn empty on a single server, but a bookmark holds it: in PackStream, a
# list of one database's id and transaction id. A bookmark of any other form gives no position.
# Comparing bookmarks whole would not do, as a run must tell its own commits from anyone else's.
_BOOKMARK = re.compile(
    rb"\x91\xcc\x10(.{16})(?:([\x00-\x7f])|\xc9(.{2})|\xca(.{4})|\xcb(.{8}))\x90", re.DOTALL
)

_RUN_LABELS = ["TiefinderLease", "TiefinderRun", "TiefinderRunLeads"]
_LOCK_PROPERTIES = ["touched", "token", "holder", "process", "expires", "committing"]
_LEAD_PROPERTIES = [
    "kind",
    "score",
    "rank",
    "why",
    "same_person",
    "run",
    "first_run",
    "first_seen",
    "_tiefinder",
]


class Position(msgspec.Struct, frozen=True):
    """If two are equal, nothing was committed between them."""

    database: str
    # A restored backup repeats transaction ids, but restoring restarts the server or the database.
    starts: list[str]
    transaction: int

    def after(self, commits: int) -> "Position":
        return Position(self.database, self.starts, self.transaction + commits)


def read_position(store: Store) -> Position | None:
    """None where the server does not tell."""
    starts = []
    for name in ("server_start", "database_start"):
        with suppress(RefusedError):
            starts += [str(row["started"]) for row in store.read(statement(f"results/runs/{name}"))]
    found = _parse(store.newest_bookmark())
    if not found or not starts:
        return None
    database, number = filter(None, found.groups())
    return Position(database.hex(), sorted(starts), int.from_bytes(number))


def register_names(store: Store, layout: Layout) -> None:
    """Neo4j commits each name on its first use, which would pass for someone else's edit during a run."""
    labels, types = list(_RUN_LABELS), [layout.prediction_type]
    properties = [*RunRecord.__struct_fields__, *_LOCK_PROPERTIES, *_LEAD_PROPERTIES]
    if layout.own:
        labels += ["TiefinderLargeGroup", "TiefinderWithdrawal", "TiefinderClaim"]
        properties += ["keys", "named", "fields", "values", "pairs", "key", "names"]
        types += [kind.name for kind in layout.kinds]
        properties += ["projected", "through", *(f"_projected_{kind.name}" for kind in layout.kinds)]
    with suppress(RefusedError):  # then the next round compares the graph itself
        store.write(
            statement("results/runs/register_names"), labels=labels, types=types, properties=properties
        )


def _parse(bookmark: str) -> re.Match[bytes] | None:
    try:
        return _BOOKMARK.fullmatch(base64.b64decode(bookmark.removeprefix("FB:")))
    except ValueError:
        return None
