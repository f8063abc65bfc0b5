"""Loading, reloading and projecting, beside their peers."""

import io
from contextlib import redirect_stdout
from pathlib import Path

import numpy as np
import psutil
from harness import Plan, command, empty, fresh_workspace, report, report_alone, seconds
from inputs import heavy_tailed, memberships, ready_made, write_memberships, write_ties, write_triples

from tiefinder import Workspace


def triples(plan: Plan) -> None:
    ours, unstarted, theirs, served, floors = [], [], [], [], []
    with fresh_workspace(plan) as workspace:
        workspace.query(
            "CREATE CONSTRAINT n10s_unique_uri FOR (r:Resource) REQUIRE r.uri IS UNIQUE", write=True
        )
        # The first, smaller round warms both up.
        for count in (plan.sized(200_000), *[plan.sized(1_000_000)] * plan.repeats):
            file = write_triples(plan.scratch / "people.nt", count)
            before = _server_seconds(workspace)
            ours.append(command(workspace, "loaders", "ingest", file).seconds)
            served.append(_server_seconds(workspace) - before)
            empty(workspace)
            theirs.append(seconds(_rdflib_neo4j, workspace, file))
            empty(workspace)
            with fresh_workspace(plan, start=False) as new:
                unstarted.append(command(new, "loaders", "ingest", file).seconds)
            floors.append(_floor(plan, count // 10))
    for where, times in (("a running server", ours), ("a new workspace, with its server's start", unstarted)):
        report(
            f"{plan.sized(1_000_000):,} triples into {where}", times[1:], "rdflib-neo4j, batched", theirs[1:]
        )
    report_alone("The running server's own processor time in that load, over all cores", served[1:])
    report("Neo4j alone: import, start and one constraint", floors[1:], "rdflib-neo4j, batched", theirs[1:])


def _floor(plan: Plan, people: int) -> float:
    """For as many people and ties as the triples state, in ready-made files with only an id each."""
    arguments = ready_made(
        plan.scratch, people, np.random.default_rng(0).integers(0, people, (6 * people, 2))
    )
    with fresh_workspace(plan, start=False) as workspace:
        assert workspace.home.local
        unique = "CREATE CONSTRAINT FOR (p:Person) REQUIRE p.id IS UNIQUE"
        return seconds(workspace.home.local.import_files, arguments) + seconds(
            lambda: workspace.store.write(unique)
        )


def _server_seconds(workspace: Workspace) -> float:
    return sum(psutil.Process(workspace.db_status()["pid"]).cpu_times()[:2])


def _rdflib_neo4j(workspace: Workspace, file: Path) -> None:
    from rdflib import Graph
    from rdflib_neo4j import HANDLE_VOCAB_URI_STRATEGY, Neo4jStore, Neo4jStoreConfig

    server = workspace.home.locate()
    config = Neo4jStoreConfig(
        auth_data={
            "uri": server.uri,
            "database": server.database,
            "user": server.username,
            "pwd": server.password,
        },
        handle_vocab_uri_strategy=HANDLE_VOCAB_URI_STRATEGY.IGNORE,
        batching=True,
    )
    with redirect_stdout(io.StringIO()):
        graph = Graph(store=Neo4jStore(config=config))
        graph.parse(file, format="nt")
        graph.close(True)


def reload(plan: Plan) -> None:
    rows = plan.sized(1_000_000)
    pairs = heavy_tailed(rows // 10, rows + rows // 100)
    changed = np.random.default_rng(0).choice(rows, rows // 100, replace=False)
    edited = pairs[:rows].copy()
    edited[changed] = pairs[rows:]
    shifted = np.concatenate([np.delete(edited, changed[::2], axis=0), pairs[changed[::2]]])
    times: list[list[float]] = [[], [], []]
    with fresh_workspace(plan) as workspace:
        for _ in range(plan.repeats):
            for figures, version in zip(times, (pairs[:rows], edited, shifted), strict=True):
                file = write_ties(plan.scratch / "ties.csv", version)
                figures.append(command(workspace, "loaders", "ingest", file).seconds)
            empty(workspace)
    report(f"Reloading {rows:,} rows, 1% edited in place", times[1], "the first load over Bolt", times[0])
    report(
        "The same, with rows deleted throughout, so that all are renumbered",
        times[2],
        "the first load",
        times[0],
    )


def project(plan: Plan) -> None:
    count = plan.sized(1_000_000)
    figures = np.array([[_project(plan, size) for size in (count, count // 10)] for _ in range(plan.repeats)])
    first, refresh, ties = figures[:, 0].T
    small_first, _, small_ties = figures[:, 1].T
    report(
        f"project, {count:,} memberships, {ties[0]:,.0f} ties",
        first,
        f"a tenth, {small_ties[0]:,.0f} ties",
        small_first,
    )
    report("project again, after 100 memberships changed", refresh, "the first", first)


def _project(plan: Plan, count: int) -> tuple[float, float, int]:
    rows, file = memberships(count), plan.scratch / "members.csv"
    with fresh_workspace(plan) as workspace:
        workspace.ingest(write_memberships(file, rows), to_type="Organization")
        first = command(workspace, "project").seconds
        rows[-100:, 1] = rows[-200:-100, 1]
        workspace.ingest(write_memberships(file, rows), to_type="Organization")
        return first, command(workspace, "project").seconds, int(workspace.project()["derived_ties"].sum())
