"""Replacing one job's predictions in a single transaction."""

from __future__ import annotations

import time
from collections.abc import Callable
from datetime import UTC, datetime
from itertools import count
from typing import Any

import neo4j

from tiefinder.cypher import quoted, statement
from tiefinder.deferred import np, pd
from tiefinder.errors import StoreError
from tiefinder.graph.client.batches import batches
from tiefinder.graph.client.lock import POLL_SECONDS, Lock
from tiefinder.graph.client.store import RefusedError, Run, Store
from tiefinder.graph.publish.withdrawal import restore_ages
from tiefinder.graph.results.runs import RunRecord, packed_leads, save_run
from tiefinder.graph.schema.layout import Layout
from tiefinder.progress import notice

_PROPERTIES = ["kind", "score", "rank", "why", "same_person", "guess", "guess_key"]


def publish(lock: Lock, layout: Layout, record: RunRecord, leads: pd.DataFrame) -> None:
    """`leads` has the node ids `start` and `end`, `a_key` and `b_key`, and a column for each property."""
    names = {"predicted": quoted(layout.prediction_type)}
    ids, starts, ends = lock.store.read(statement("publish/existing", **names), job=record.job)[0]
    old = pd.DataFrame({"id": ids, "start": starts, "end": ends}, dtype=np.int64)
    staying = leads.merge(old.drop_duplicates(["start", "end"]), on=["start", "end"])
    new = leads[~leads["rank"].isin(staying["rank"])].sort_values("start")
    shared = {"job": record.job, "run": record.id, "now": datetime.now(UTC)}
    history = packed_leads(leads)

    def replace(run: Run) -> None:
        save_run(run, record, history)
        changed = changed_nodes(run, layout, new)
        created = new[~(new["start"].isin(changed) | new["end"].isin(changed))]
        # Creating and deleting may lock the people at both ends, so they come last.
        for step, rows in (
            ("update", staying[["id", *_PROPERTIES]]),
            ("delete", old.loc[~old["id"].isin(staying["id"]), ["id"]]),
            ("create", created[["start", "end", *_PROPERTIES]]),
        ):
            for part in batches("Publishing", len(rows)):
                columns = {name: rows[name].iloc[part].tolist() for name in rows}
                run(statement(f"publish/{step}", **names), **columns, **shared)
        restore_ages(run, layout, record, created)

    commit_whole(
        lock,
        replace,
        f"The server has too little memory to publish {len(leads):,} leads in one transaction, so the "
        "earlier leads stay. Ask for fewer with --limit, or use --no-write --output FILE.",
    )


def commit_whole(lock: Lock, work: Callable[[Run], None], too_large: str) -> None:
    """One transaction, flagged for `read_between_commits`. `too_large` is said if the server lacks memory."""

    def flagged(run: Run) -> None:
        work(run)
        lock.flag(committing=True)

    try:
        lock.transaction(flagged)
    except RefusedError as error:
        if "Memory" not in error.code:
            raise
        raise StoreError(too_large) from error
    lock.flag(committing=False)


def changed_nodes(run: Run, layout: Layout, leads: pd.DataFrame) -> list[int]:
    """The ends of these leads that are no longer who they were when the graph was pulled."""
    nodes, first = np.unique(np.append(leads["start"], leads["end"]), return_index=True)
    keys = pd.concat([leads["a_key"], leads["b_key"]]).iloc[first].tolist()
    query = statement("publish/changed", key=layout.key("n"))
    return list(run(query, nodes=nodes.tolist(), keys=keys)[0]["nodes"])


def read_between_commits(store: Store, query: str, /, **parameters: Any) -> list[neo4j.Record]:
    """Neo4j's reads are not snapshots, so a read of leads that overlapped a run's commit is repeated."""
    state = statement("publish/state")
    attempts = count()
    while True:
        if next(attempts) == 8:
            notice("Waiting for a run to commit its leads.")
        (before,) = store.read(state)
        if not before["committing"]:
            try:
                rows = store.read(query, **parameters)
            except RefusedError:
                if store.read(state) == [before]:
                    raise
            else:
                if store.read(state) == [before]:
                    return rows
        time.sleep(POLL_SECONDS)
