"""`match --against`: each entry of a list, with the records of the graph that may be it."""

from collections import Counter
from datetime import date
from pathlib import Path

import numpy as np
import pandas as pd
from scipy.sparse import block_diag, csr_array

from tiefinder.errors import InputError
from tiefinder.graph.publish.matches import MATCH_COLUMNS
from tiefinder.jobs.context import Context
from tiefinder.jobs.linkage.link import link
from tiefinder.jobs.linkage.records import Records, Sort, are_matched
from tiefinder.jobs.match.job import compared, whole_records
from tiefinder.jobs.match.proposals import end_columns, type_column
from tiefinder.jobs.match.pull import as_records, sort_of
from tiefinder.jobs.match.watch_list import read_watch_list
from tiefinder.loaders.tables import Tables
from tiefinder.memory import SPLIT_IT, room_for, within_memory
from tiefinder.progress import notice

NONE = "none"


def screen(context: Context, path: Path) -> pd.DataFrame:
    """MATCH_COLUMNS in the list's order: `a` is an entry and `b` a candidate, or null where `why` is NONE.

    `entry` numbers the entries from 1, as two may have one id or name.
    """
    with room_for(path):
        tables, is_either = read_watch_list(path, context.home.layouts)
        labels, is_declared = tables.entities["labels"], tables.entities["declared"].to_numpy(bool)
        sorts = np.where(is_either, Sort.EITHER, [sort_of(each) for each in labels]).astype(np.int8)
        listed, is_entry = _records(context, tables, sorts), is_declared & are_matched(sorts)
    entries = np.flatnonzero(is_entry)
    if not len(entries):
        raise InputError(f"{path}: lists no person or organization; give one a row, under the heading name")
    if others := Counter(each[0] for each in labels[is_declared & ~is_entry] if len(each)):
        counts = ", ".join(f"{count:,} {label}" for label, count in others.most_common())
        notice(f"Not screened, as they are neither people nor organizations: {counts}.")
    keyed = whole_records(context)
    with within_memory(f"{path}: screening it", SPLIT_IT):
        records, size = _joined(keyed.records, listed), len(keyed.records)
        pairs = link(records, keyed.same, keyed.different, np.arange(len(records)) >= size)
    pairs = pairs.sort_values(["score", "a"], ascending=[False, True], ignore_index=True)
    candidates = pairs.drop(columns=["a", "b"]).assign(
        at=pairs["b"] - size,
        type=type_column(keyed.records.sorts[pairs["a"]]),
        **end_columns(context.layout, keyed, "b", pairs["a"].to_numpy(int)),
    )
    ids, names = tables.entities["id"].to_numpy(object)[entries], listed.titles[entries]
    rows = pd.DataFrame({"entry": np.arange(len(entries)) + 1, "at": entries, "a_id": ids, "a_name": names})
    rows = rows.merge(candidates, on="at", how="left").fillna({"why": NONE})
    rows = rows.assign(a_sources=[[path.name] for _ in range(len(rows))], a_key=None)
    for name in ("agreements", "conflicts", "b_sources"):
        rows[name] = [cell if isinstance(cell, list) else [] for cell in rows[name]]
    found = rows[["entry", *MATCH_COLUMNS]]
    found.attrs = {"records": compared(keyed), "published": False}
    return found


def _records(context: Context, tables: Tables, sorts: np.ndarray) -> Records:
    entities, facts = tables.entities, tables.relationships
    values = tables.values[are_matched(sorts)[tables.values["entity"].to_numpy(int)]]
    texts = {"field": values["name"].tolist(), "value": list(map(_text, values["value"].tolist()))}
    seconds = (facts[name].astype("datetime64[s, UTC]") for name in ("time", "start") if name in facts)
    moments = next(seconds, pd.Series(pd.NaT, facts.index, "datetime64[s, UTC]"))
    return as_records(
        context,
        sorts,
        entities["name"].astype(object).fillna(entities["id"]).tolist(),
        pd.DataFrame(texts, dtype=str).assign(entity=values["entity"].to_numpy(int)),
        csr_array(np.ones((len(entities), 1), np.int8)),
        pd.DataFrame({"a": facts["from_entity"], "b": facts["to_entity"]}, dtype=int).assign(
            seconds=(moments - pd.Timestamp(0, tz="UTC")).dt.total_seconds()
        ),
    )


def _text(value: object) -> str:
    """As the graph's values are read."""
    if isinstance(value, date):
        return value.isoformat()[:10]
    if isinstance(value, float) and value.is_integer():
        return str(int(value))
    return str(value).lower() if isinstance(value, bool) else str(value)


def _joined(first: Records, second: Records) -> Records:
    """Side by side: whatever their ids, no entity of one is an entity of the other."""

    def stacked(own: pd.DataFrame, other: pd.DataFrame, *numbered: str) -> pd.DataFrame:
        moved = other.assign(**{name: other[name] + len(first) for name in numbered})
        return pd.concat(list(filter(len, (own, moved))) or [own], ignore_index=True)

    return Records(
        np.concatenate([first.sorts, second.sorts]),
        np.concatenate([first.titles, second.titles]),
        stacked(first.names, second.names, "entity"),
        stacked(first.values, second.values, "entity"),
        csr_array(block_diag([first.sources, second.sources])),
        stacked(first.facts, second.facts, "a", "b"),
    )
