"""`leads --among`: keeping to a list of people."""

from collections.abc import Iterable
from pathlib import Path

from tiefinder.errors import InputError
from tiefinder.graph.browse.directory import choices
from tiefinder.graph.browse.lookup import directory_for
from tiefinder.graph.publish.lead_table import LeadTable, where
from tiefinder.jobs.context import Context
from tiefinder.jobs.list_rows import list_rows
from tiefinder.memory import SPLIT_IT, within_memory
from tiefinder.phrases import listing
from tiefinder.progress import notice


def keep_among(context: Context, leads: LeadTable, people: str | Path | Iterable[str]) -> LeadTable:
    """The leads with both ends on the list: ids or names, one a line or in the first column that has one."""
    place = people if isinstance(people, str | Path) else "among"
    rows = list_rows(people)
    with within_memory(f"{place}: finding its people", SPLIT_IT):
        named = directory_for(context.store, context.layout, [text for row in rows for text in row])
        found = [next(filter(None, map(named.fitting, row)), []) for row in rows]
    if not any(found):
        raise InputError(f"{place}: names nobody in the graph; list one id or name a line")
    if unknown := [row[0] for row, fitting in zip(rows, found, strict=True) if not fitting]:
        notice(f"Not in the graph: {listing(unknown, 10)}.")
    for row, fitting in [each for each in zip(rows, found, strict=True) if len(each[1]) > 1][:10]:
        notice(f"{row[0]!r} fits several, and all are kept: {choices(fitting)}")
    keys = {each.key for fitting in found for each in fitting}
    return where(
        leads, [a in keys and b in keys for a, b in zip(leads["a_key"], leads["b_key"], strict=True)]
    )
