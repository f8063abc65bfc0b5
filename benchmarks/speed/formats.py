"""Reading every format, at one size and at ten times that."""

import json
from pathlib import Path

import networkx as nx
import pandas as pd
import pyoxigraph
from harness import Plan, report, seconds
from inputs import heavy_tailed, write_ties, write_triples

from tiefinder.loaders.reading import read_source

USUAL_TIES = 20_000


def run(plan: Plan) -> None:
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
