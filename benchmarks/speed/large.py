"""A million people and ten million ties: the first load, the pull, `score`, and the quick commands."""

import numpy as np
from harness import Plan, command, fresh_workspace, report, report_alone, seconds
from inputs import heavy_tailed, ready_made, write_ties

from tiefinder import Workspace
from tiefinder.graph.pull.facts import pull_facts
from tiefinder.graph.schema.catalogue import read_catalogue

PAGE = 50_000


def run(plan: Plan) -> None:
    people = plan.sized(1_000_000)
    pairs = heavy_tailed(people, 10 * people)
    large = write_ties(plan.scratch / "large.csv", pairs)
    small = write_ties(plan.scratch / "small.csv", heavy_tailed(people // 10, people))
    figures: dict[str, list[float]] = {}

    def note(name: str, value: float) -> None:
        figures.setdefault(name, []).append(value)

    for _ in range(plan.repeats):
        note("importer", _importer(plan, people, pairs))
        with fresh_workspace(plan) as workspace:
            workspace.ingest(small)
            note("small score", command(workspace, "score").seconds)
        with fresh_workspace(plan, start=False) as workspace:
            load = command(workspace, "loaders", "ingest", large)
            scored = command(workspace, "score")
            for name, finished in (("load", load), ("score", scored)):
                note(name, finished.seconds)
                note(f"{name} memory", finished.gigabytes)
            # The server plans each query when it first meets it.
            for turn, pair in enumerate(workspace.leads(limit=4)[["a_id", "b_id"]].to_numpy()):
                first = "" if turn else ", the first"
                note(f"leads{first}", command(workspace, "leads").seconds)
                note(f"explain{first}", command(workspace, "explain", *pair).seconds)
            note("schedule --once, the first after score", command(workspace, "schedule", "--once").seconds)
            note("schedule --once, unchanged", command(workspace, "schedule", "--once").seconds)
            note("--help", command(None, "--help").seconds)
            for name, value in _pulls(workspace).items():
                note(name, value)
    size = f"{people:,} people and {len(pairs):,} ties"
    report(f"First load of {size}", figures.pop("load"), "neo4j-admin import", figures.pop("importer"))
    report("Pulling the adjacency", figures.pop("pull"), "two collected columns", figures.pop("columns"))
    report(f"score, {size}", figures.pop("score"), "a tenth", figures.pop("small score"))
    for name, values in figures.items():
        report_alone(name, values, " GB" if "memory" in name else " s")


def _importer(plan: Plan, people: int, pairs: np.ndarray) -> float:
    arguments = ready_made(plan.scratch, people, pairs)
    with fresh_workspace(plan, start=False) as workspace:
        assert workspace.home.local
        return seconds(workspace.home.local.import_files, arguments)


def _pulls(workspace: Workspace) -> dict[str, float]:
    context = workspace.context()
    store = context.store
    nodes = np.array(store.read("MATCH (p:Person) RETURN collect(id(p))")[0][0])
    query = (
        "UNWIND $nodes AS node MATCH (a)-[:KNOWS]->(b) WHERE id(a) = node "
        "RETURN collect(node), collect(id(b))"
    )

    def columns() -> list[np.ndarray]:
        pages = (nodes[start : start + PAGE].tolist() for start in range(0, len(nodes), PAGE))
        return [np.array(list(store.read(query, nodes=page)[0])) for page in pages]

    columns()
    ours = seconds(
        pull_facts, store, context.layout, read_catalogue(store), nodes, marked=False, snapshots={}
    )
    return {"pull": ours, "columns": seconds(columns)}
