import shlex

import pytest
from support.graphs import table
from support.neo4j import Cli

from tiefinder import Workspace


@pytest.fixture
def folder(tmp_path, monkeypatch):
    # The demo must not go to a server that the environment names.
    monkeypatch.setenv("NEO4J_URI", "bolt://127.0.0.1:1")
    yield tmp_path / "démo space"
    Workspace(tmp_path / "démo space").db_stop()


def test_the_demo_finds_withheld_ties_and_its_next_steps_work(folder):
    cli = Cli()
    shown = cli("demo", "-w", folder)
    assert "invented" in shown.stdout and "db stop" in shown.stderr
    assert shown.stdout.index("tiefinder serve") < shown.stdout.index("tiefinder db stop")
    steps = [
        shlex.split(line, comments=True)
        for line in shown.stdout.splitlines()
        if line.startswith("  tiefinder")
    ]
    assert [step[1] for step in steps] == ["leads", "explain", "match", "serve", "db"]
    for step in steps[:2]:
        assert cli(*step[1:]).stdout

    found = cli.json("demo", "-w", folder)
    results, watched = found["results"], found["watched"]
    assert found["recording"] in shown.stdout
    assert 2 * watched["both"] > max(watched["truly"], watched["took"])
    assert [row["kind"] for row in results] == [
        "CONTACT",
        "COLLEAGUE",
        "FAMILY",
        "CONGREGATE",
        "SHARED_LOCATION",
    ]
    # Chance would find none: a few hundred of some 60,000 pairs are withheld.
    assert results[0]["were_withheld"] >= 5
    matched = found["matched"]
    assert matched["right"] == sum(pair["right"] for pair in found["matches"])
    assert matched["right"] >= 0.9 * max(matched["truly"], matched["likely"])
    assert f"called {found['namesakes']['name']}, and it kept them apart" in shown.stdout
    assert "is stopped" in cli(*steps[4][1:]).stdout


def test_the_demo_keeps_out_of_a_workspace_in_use(workspace, cli, tmp_path):
    workspace.ingest(table(tmp_path, "ties.csv", [("a", "b")]))
    assert "one of its own" in cli("demo", ok=False).stderr
    assert len(workspace.sources()) == 1
