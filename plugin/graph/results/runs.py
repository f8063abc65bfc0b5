"""The history of runs."""

from __future__ import annotations

import secrets
from collections.abc import Iterable
from datetime import UTC, datetime
from typing import Any, Literal

import msgspec

from tiefinder.cypher import statement
from tiefinder.deferred import pa, pd
from tiefinder.graph.client.store import Run

_HISTORY_COLUMNS = ["a_key", "b_key", "a_name", "b_name", "kind", "score", "rank"]
_STORED_AS_JSON = ("options", "settings", "sources", "readings", "seconds", "quality", "why_left_out")


class RunRecord(msgspec.Struct):
    id: str
    job: str
    started: datetime
    version: str
    outcome: Literal["running", "published", "previewed", "failed", "interrupted"] = "running"
    finished: datetime | None = None
    error: str | None = None
    # Whether it failed for want of examples, as it would again on the same graph.
    too_small: bool = False
    # The kinds of tie, or the relation to groups, that it predicted.
    predicted: list[str] = []
    # The attributes that the model saw, and the attributes and relations that had sensitive values removed.
    used: list[str] = []
    screened: list[str] = []
    # The attributes and relations that it did not see, and the reason for each.
    left_out: list[str] = []
    why_left_out: dict[str, str] = {}
    people: int = 0
    leads: int = 0
    # A digest of all that the model was given.
    fingerprint: str = ""
    # The options of `score`, with the seed and method.
    options: dict[str, Any] = {}
    settings: dict[str, Any] = {}
    # Each source's name and the digest of its file.
    sources: dict[str, str] = {}
    # How each source was read, and how many people and relationships the graph had. Empty in schema 1.
    readings: dict[str, str] = {}
    counts: list[int] = []
    # The mark of the last merging or parting of records before it.
    regrouped: str = ""
    # And that of the last mute, or undoing of one.
    muted: str = ""
    seconds: dict[str, float] = {}
    quality: dict[str, Any] = {}


def new_run(job: str, version: str) -> RunRecord:
    now = datetime.now(UTC)
    return RunRecord(f"{now:%Y%m%d-%H%M%S}-{secrets.token_hex(2)}", job, now, version)


def save_run(run: Run, record: RunRecord, leads: bytes | None = None) -> None:
    properties = msgspec.structs.asdict(record)
    properties |= {name: msgspec.json.encode(properties[name]).decode() for name in _STORED_AS_JSON}
    run(statement("results/runs/save"), run=properties, leads=leads)


def stored_runs(run: Run) -> list[RunRecord]:
    """The newest first."""
    records = []
    for (properties,) in run(statement("results/runs/all")):
        properties |= {name: msgspec.json.decode(properties.get(name, "{}")) for name in _STORED_AS_JSON}
        properties |= {
            name: properties[name].to_native() for name in ("started", "finished") if name in properties
        }
        records.append(msgspec.convert(properties, RunRecord))
    return records


def current_runs(records: Iterable[RunRecord]) -> dict[str, RunRecord]:
    """For each job, the run whose leads are in the graph. The job scored last comes first."""
    current: dict[str, RunRecord] = {}
    for record in records:
        if record.outcome == "published":
            current.setdefault(record.job, record)
    return current


def mark_interrupted(run: Run) -> None:
    run(statement("results/runs/mark_interrupted"))


def prune_runs(run: Run, keep: int) -> None:
    """Keep each job's newest published runs, and as many others, so that failures never push those out."""
    kept: dict[tuple[str, bool], int] = {}
    old = []
    for record in stored_runs(run):
        group = (record.job, record.outcome == "published")
        kept[group] = kept.get(group, 0) + 1
        if kept[group] > keep:
            old.append(record.id)
    if old:
        run(statement("results/runs/delete"), ids=old)


def packed_leads(leads: pd.DataFrame) -> bytes:
    """A compressed Arrow stream, from which runs are compared after their predictions are gone."""
    table = pa.Table.from_pandas(leads[_HISTORY_COLUMNS], preserve_index=False).replace_schema_metadata()
    sink = pa.BufferOutputStream()
    with pa.ipc.new_stream(sink, table.schema, options=pa.ipc.IpcWriteOptions(compression="zstd")) as writer:
        writer.write_table(table)
    return bytes(sink.getvalue())


def leads_of_run(run: Run, id_: str) -> pd.DataFrame:
    for (packed,) in run(statement("results/runs/leads"), run=id_):
        return pa.ipc.open_stream(packed).read_pandas()
    return pd.DataFrame(columns=_HISTORY_COLUMNS)
