"""Notes that have no verdict, and the rest of a pair's history as the page shows it."""

import getpass
import re
import threading
from collections.abc import Callable
from datetime import UTC, datetime
from typing import Any

from tiefinder.errors import InputError
from tiefinder.graph.browse.lookup import entities_by_key
from tiefinder.graph.results.history import NOTE, About, Entry, pair_today, replace_entries
from tiefinder.graph.stored.erasures import stored_erasures
from tiefinder.jobs.context import Context

# Of two desks that write at once, each adds its own note, and the two are read as one.
_writing = threading.Lock()


def pair_record(context: Context, about: About, a: str, b: str) -> dict[str, Any]:
    """The pair's `note` that has no verdict, and its whole `history`."""
    history = _history_of(context, about, a, b)
    return {"note": _text(history), "history": history}


def mark_noted(context: Context, about: About, rows: list[dict[str, Any]]) -> None:
    """Give each row of a queue its `note`."""
    history = context.history(about)
    aliases = context.aliases() if history else {}
    for row in rows:
        row["note"] = _text(history.get(pair_today(aliases, row["a_key"], row["b_key"]), []))


def save_note(context: Context, about: About, a: str, b: str, note: str, base: str) -> dict[str, Any]:
    """`base` is the stored note that the page began from. What was stored since then is kept too."""
    context.prepare_to_write()
    aliases = context.aliases()
    keys = sorted(pair_today(aliases, a, b))
    homes = [aliases.get(key, key) for key in keys]
    ends = entities_by_key(context.store, context.layout, homes)
    erasures = [] if context.layout.own else stored_erasures(context.store.read)
    if len(keys) < 2:
        raise InputError("A note is on two different records.")
    if {*homes} - ends.keys() or any(each.has_key(key) for each in erasures for key in keys):
        raise InputError("One or both are no longer in the graph.")
    with _writing:
        old = _notes(_history_of(context, about, a, b))
        if (stored := _text(old)) != base and not _holds(note, stored):
            note = stored if _holds(stored, note) else f"{stored} / {note}"
        new = Entry(
            a_key=keys[0],
            b_key=keys[1],
            a_name=ends[homes[0]].name,
            b_name=ends[homes[1]].name,
            about=about,
            verdict=NOTE,
            by=getpass.getuser(),
            at=datetime.now(UTC),
            note=note,
        )
        if note != stored:
            context.store.transaction(lambda run: replace_entries(run, old, [new] if note else []))
        return pair_record(context, about, a, b)


def taking_note(
    context: Context,
    about: About,
    judge: Callable[..., dict[str, Any]],
    a: str,
    b: str,
    base: str,
    **given: Any,
) -> dict[str, Any]:
    """`judge` the pair. Its note passes to the verdict, unless it has words that the page has not shown."""
    old = _notes(_history_of(context, about, a, b))
    answer = judge(context, a=a, b=b, **given)
    verdict = None if answer["conflict"] else answer["verdict"]
    if old and verdict and (_text(old) == base or _holds(verdict.note, _text(old))):
        with _writing:
            context.store.transaction(lambda run: replace_entries(run, old))
    return answer | pair_record(context, about, a, b)


def _history_of(context: Context, about: About, a: str, b: str) -> list[Entry]:
    history = context.history(about)
    return history.get(pair_today(context.aliases(), a, b), []) if history else []


def _notes(history: list[Entry]) -> list[Entry]:
    return [each for each in history if each.verdict == NOTE]


def _text(history: list[Entry]) -> str:
    return " / ".join(each.note for each in _notes(history))


def _holds(text: str, part: str) -> bool:
    return not part or bool(re.search(rf"(?<!\w){re.escape(part)}(?!\w)", text))
