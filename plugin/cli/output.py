"""Showing results: as text for people, or as one JSON document."""

from __future__ import annotations

import base64
import io
import re
import sys
from collections.abc import Mapping, Sequence
from pathlib import PurePath
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    import pandas as pd

    from tiefinder.graph.publish.lead_table import AnyLeads

_CONTROLS = re.compile(r"[\x00-\x09\x0b-\x1f\x7f-\x9f]")


def write_any_name() -> None:
    """Files and pipes get UTF-8 whatever the code page. A terminal gets escapes for what it cannot show."""
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding=None if stream.isatty() else "utf-8", errors="backslashreplace")


def plain(text: str) -> str:
    """Names come from files, so control characters in them must not reach the terminal."""
    return _CONTROLS.sub(" ", text)


def show(text: str = "") -> None:
    print(plain(text))


def show_json(document: Any) -> None:
    import msgspec

    sys.stdout.flush()
    sys.stdout.buffer.write(msgspec.json.encode(_from_driver(document), enc_hook=_as_builtin) + b"\n")
    sys.stdout.flush()


def show_table(table: pd.DataFrame, empty: str = "Nothing to show.") -> None:
    show_rows(list(table.columns), records(table), empty)


def show_rows(columns: Sequence[str], rows: Sequence[Mapping[str, Any]], empty: str) -> None:
    from tabulate import tabulate

    cells = [[_cell(_from_driver(row[name])) for name in columns] for row in rows]
    show(tabulate(cells, list(map(str, columns)), disable_numparse=True) if rows else empty)


def show_leads(leads: AnyLeads) -> None:
    several_jobs = len(set(leads["job"])) > 1
    for lead in records(leads):
        marks = [f"job {lead['job']}" if several_jobs else None, lead.get("verdict"), lead.get("mark")]
        marked = "".join(f"  [{mark}]" for mark in marks if mark)
        pair = f"{lead['a_name']} — {lead['b_name']}"
        show(f"{lead['rank']:>4}  {lead['score']:.2f}  {lead['kind']}  {pair}{marked}")
        show(f"            {lead['why']}")


def records(table: AnyLeads) -> list[dict[str, Any]]:
    from tiefinder.graph.publish.lead_table import LeadTable, rows_of

    if isinstance(table, LeadTable):
        return rows_of(table)
    columns = [table[name].astype(object).where(table[name].notna(), None).tolist() for name in table]
    return [dict(zip(map(str, table.columns), row, strict=True)) for row in zip(*columns, strict=True)]


def _cell(value: Any) -> str:
    if isinstance(value, float):
        return f"{value:.3f}" if 0.001 <= abs(value) < 1e9 else f"{value:.3g}"
    if isinstance(value, list | tuple):
        return ", ".join(map(_cell, value))
    return "" if value is None else plain(str(value)).replace("\n", " ")


def _from_driver(value: Any) -> Any:
    """Neo4j's types as plain values. Its points and durations are tuples, which would lose their meaning."""
    if value is None or isinstance(value, str | int | float):
        return value
    if type(value) in (list, tuple):
        return [_from_driver(each) for each in value]
    if type(value) is dict:
        return {name: _from_driver(each) for name, each in value.items()}
    if isinstance(value, bytes | bytearray):
        return base64.b64encode(value).decode()
    if not type(value).__module__.startswith("neo4j."):
        return value
    if hasattr(value, "srid"):
        return {"srid": value.srid, **dict(zip("xyz", value, strict=False))}
    if hasattr(value, "iso_format"):
        return value.iso_format()
    return value.to_native() if hasattr(value, "to_native") else str(value)


def _as_builtin(value: Any) -> Any:
    if hasattr(value, "columns"):
        return records(value)
    for conversion in ("isoformat", "tolist"):
        if hasattr(value, conversion):
            return getattr(value, conversion)()
    if isinstance(value, PurePath):
        return str(value)
    raise TypeError(f"{type(value).__name__} cannot be written as JSON")
