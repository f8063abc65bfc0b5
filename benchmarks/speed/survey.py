"""Every command on awkward shapes, and every format, each at one size and at ten times that."""

import json
from collections.abc import Callable
from itertools import combinations
from pathlib import Path

import networkx as nx
import numpy as np
import pandas as pd
import pyoxigraph
from harness import Plan, command, empty, fresh_workspace, report, seconds
from inputs import heavy_tailed, named, write_table, write_ties, write_triples

from tiefinder import TiePredictor, Workspace
from tiefinder.loaders.reading import read_source
from tiefinder.model.sparse import matrices

USUAL_PEOPLE = 2_000
USUAL_TIES = 20_000


def _hub(people: int) -> tuple[np.ndarray, dict[str, object]]:
    spokes = np.column_stack([np.full(people, people), np.arange(people)])
    return np.concatenate([spokes, heavy_tailed(people, 2 * people)]), {}


def _cliques(people: int, size: int = 50) -> tuple[np.ndarray, dict[str, object]]:
    one = np.array(list(combinations(range(size), 2)))
    pairs = np.concatenate([one + start for start in range(0, people, size)])
    return pairs[np.random.default_rng(0).random(len(pairs)) < 0.9], {}


def _wide(people: int) -> tuple[np.ndarray, dict[str, object]]:
    rng = np.random.default_rng(0)
    return heavy_tailed(people, 5 * people), {
        f"trait{at}": named(rng.integers(0, 20, people), "v") for at in range(100)
    }


def _biographies(people: int) -> tuple[np.ndarray, dict[str, object]]:
    rng = np.random.default_rng(0)
    words = np.array(["".join(rng.choice(list("bdfgklmnprstvaeiou"), 7)) for _ in range(20_000)])
    texts = [" ".join(words[rng.zipf(1.2, 500) % len(words)]) for _ in range(people)]
    return heavy_tailed(people, 5 * people), {"biography": texts}


SHAPES: dict[str, Callable[[int], tuple[np.ndarray, dict[str, object]]]] = {
    "one huge hub": _hub,
    "dense cliques": _cliques,
    "small components": lambda people: _cliques(people, 4),
    "100 attributes": _wide,
    "500-word biographies": _biographies,
}


def commands(plan: Plan) -> None:
    people = plan.sized(USUAL_PEOPLE)
    with fresh_workspace(plan) as workspace:
        _time_commands(plan, workspace, *_hub(people))  # warms the server up
        for shape, make in SHAPES.items():
            usual, tenfold = (_time_commands(plan, workspace, *make(size)) for size in (people, 10 * people))
            for name in usual:
                report(f"{name}, {shape}, {10 * people:,} people", [tenfold[name]], "a tenth", [usual[name]])


def _time_commands(
    plan: Plan, workspace: Workspace, pairs: np.ndarray, values: dict[str, object]
) -> dict[str, float]:
    empty(workspace)
    people, folder = int(pairs.max()) + 1, plan.scratch
    files = [write_ties(folder / "ties.csv", pairs)]
    if values:
        files.append(
            write_table(
                folder / "people.csv", id=named(np.arange(len(next(iter(values.values()))))), **values
            )
        )  # type: ignore[arg-type]
    times = {"ingest": command(workspace, "loaders", "ingest", *files).seconds}
    times["score"] = command(workspace, "score").seconds
    lead = workspace.leads(limit=1).iloc[0]
    for name, arguments in {
        "leads": ["leads", "--person", lead["a_id"]],
        "explain": ["explain", lead["a_id"], lead["b_id"]],
        "review": ["review", "confirm", lead["a_id"], lead["b_id"]],
        "export to xlsx": ["leads", "--output", folder / "leads.xlsx"],
        "export to GEXF": ["leads", "--output", folder / "leads.gexf"],
        "report": ["report", "--output", folder / "report.html"],
        "audit": ["audit"],
        "evaluate": ["evaluate"],
        "schedule --once, changed": ["schedule", "--once"],
        "runs diff": ["runs", "diff"],
    }.items():
        times[name] = command(workspace, *arguments).seconds
    times["Workspace.score"] = seconds(workspace.score)
    times["TiePredictor"] = seconds(lambda: TiePredictor().fit(matrices.symmetric(pairs, people)).top(100))
    times["remove"] = command(workspace, "loaders", "remove", "ties.csv").seconds
    return times


def formats(plan: Plan) -> None:
    """Reading alone: writing to Neo4j costs the same for every format."""
    ties = plan.sized(USUAL_TIES)
    usual, tenfold = (_write_formats(plan.scratch / str(size), size) for size in (ties, 10 * ties))
    for small, big in zip(usual, tenfold, strict=True):
        read_source(small)
        times = [[seconds(read_source, file) for _ in range(plan.repeats)] for file in (big, small)]
        report(f"Reading {big.name}, {10 * ties:,} ties or triples", times[0], "a tenth", times[1])


def _write_formats(folder: Path, ties: int) -> list[Path]:
    folder.mkdir()
    table = pd.read_csv(write_ties(folder / "ties.csv", heavy_tailed(ties // 5, ties)))
    table.to_excel(folder / "ties.xlsx", index=False)
    table.to_parquet(folder / "ties.parquet")
    graph = nx.from_pandas_edgelist(table)
    for suffix, write in {
        "graphml": nx.write_graphml,
        "gexf": nx.write_gexf,
        "gml": nx.write_gml,
        "net": nx.write_pajek,
    }.items():
        write(graph, folder / f"ties.{suffix}")
    lines = [
        f"dl n={len(graph)} format=edgelist1",
        "labels embedded",
        "data:",
        *(f"{a} {b}" for a, b in graph.edges),
    ]
    (folder / "ties.dl").write_text("\n".join(lines) + "\n")
    entities = [{"id": person, "schema": "Person", "properties": {"name": [person]}} for person in graph]
    entities += [
        {"id": f"{a}-{b}", "schema": "Associate", "properties": {"person": [a], "associate": [b]}}
        for a, b in graph.edges
    ]
    (folder / "followthemoney.jsonl").write_text("".join(json.dumps(entity) + "\n" for entity in entities))
    (folder / "dynetml.xml").write_text(
        '<DynamicNetwork><MetaNetwork><nodes><nodeclass type="agent" id="agent">'
        + "".join(f'<node id="{person}"/>' for person in graph)
        + '</nodeclass></nodes><networks><network sourceType="agent" targetType="agent" id="ties">'
        + "".join(f'<link source="{a}" target="{b}"/>' for a, b in graph.edges)
        + "</network></networks></MetaNetwork></DynamicNetwork>"
    )
    triples = write_triples(folder / "people.nt", ties)
    for suffix in ("ttl", "rdf", "jsonld"):
        pyoxigraph.serialize(pyoxigraph.parse(path=triples), folder / f"people.{suffix}")
    return sorted(folder.iterdir())
