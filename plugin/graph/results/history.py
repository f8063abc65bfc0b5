"""What a pair has besides its verdict: earlier verdicts, and notes with none. No model reads these."""

import uuid
from collections.abc import Iterable, Mapping
from datetime import datetime
from typing import Any, Literal

import msgspec

from tiefinder.cypher import statement
from tiefinder.graph.client.store import Run
from tiefinder.graph.schema.keys import key_parts

Pair = frozenset[str]
# Whether two are tied, or whether they are one.
About = Literal["tie", "identity"]
NOTE = "note"
_FORMER = "Former "


class Entry(msgspec.Struct, frozen=True, kw_only=True):
    a_key: str
    b_key: str
    a_name: str
    b_name: str
    about: About
    # An earlier verdict of either sort, or NOTE.
    verdict: str
    kind: str = ""
    by: str
    at: datetime
    note: str = ""
    # When and by whom the verdict was replaced or undone.
    ended: datetime | None = None
    ended_by: str = ""
    undone: bool = False
    id: str = msgspec.field(default_factory=lambda: uuid.uuid4().hex)


def ended(verdict: Any, about: About, by: str, at: datetime, undone: bool) -> Entry:
    """A verdict of either sort, as the history keeps it."""
    ending = {"about": about, "ended": at, "ended_by": by, "undone": undone}
    return msgspec.convert(msgspec.structs.asdict(verdict) | ending, Entry)


def pair_today(aliases: Mapping[str, str], a_key: str, b_key: str) -> Pair:
    """The keys of the nodes that hold the two records, or their own if these are one node now."""
    homes = frozenset(aliases.get(key, key) for key in (a_key, b_key))
    return homes if len(homes) == 2 else frozenset((a_key, b_key))


def former_key(key: str) -> str:
    """A key that no node has, for the history of someone whose own has passed to a stranger."""
    return msgspec.json.encode([_FORMER + uuid.uuid4().hex, key_parts(key)[1]]).decode()


def is_former_key(key: str) -> bool:
    return key.startswith(f'["{_FORMER}')


def stored_entries(run: Run) -> list[Entry]:
    """Oldest first, with the keys that they were given."""
    entries = []
    for (stored,) in run(statement("results/verdicts/history")):
        times = {name: stored[name].to_native() for name in ("at", "ended") if name in stored}
        entries.append(msgspec.convert(stored | times, Entry))
    return entries


def replace_entries(run: Run, dropped: Iterable[Entry] = (), added: Iterable[Entry] = ()) -> None:
    ids, rows = [each.id for each in dropped], list(map(msgspec.structs.asdict, added))
    if ids or rows:
        run(statement("results/verdicts/replace_history"), dropped=ids, added=rows)
