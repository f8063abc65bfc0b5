"""Exports and other tables, given back as sources and as lists."""

import pandas as pd
import pytest
from support.graphs import circles, contents, table, write

from tiefinder import InputError

SUSPECTS, OFFICIALS = ["p000", "p001", "p002", "p003"], ["p020", "p030", "p040"]
CROSSED = [(a, b) for a in SUSPECTS for b in OFFICIALS]


def ends(leads):
    return list(zip(leads["a_id"], leads["b_id"], strict=True))


def test_no_export_loads_but_each_serves_as_a_list(workspace, cli, tmp_path):
    data = tmp_path / "data"
    workspace.ingest(table(data, "ties.csv", circles()))
    workspace.score()
    workspace.score(seed=1, limit=5)
    leads = workspace.leads()
    files = [data / f"leads.{suffix}" for suffix in ("csv", "xlsx", "json", "graphml", "gexf")]
    for path in files:
        workspace.leads(output=path)
        assert set(map(frozenset, ends(workspace.score(pairs=path)))) == set(map(frozenset, ends(leads)))
        assert ends(workspace.leads(among=path)) == ends(leads)
    assert ends(workspace.score(pairs=leads, output=data / "pairs.csv")) == ends(leads)
    cli("evaluate", "--folds", 1, "--output", data)
    before = contents(workspace)
    for export in (*files, data / "pairs.csv", data / "notes.txt", leads, workspace.runs_diff()):
        with pytest.raises(InputError, match="is an export of tiefinder's"):
            workspace.ingest(export)
    assert "skipped tiefinder's own exports" in cli("loaders", "ingest", data).stderr
    assert contents(workspace) == before


def test_every_listed_pair_is_scored(workspace, tmp_path):
    workspace.ingest(table(tmp_path, "ties.csv", circles()))
    counted = [(a, b, at % 2, "01/02/2024") for at, (a, b) in enumerate(CROSSED)]
    for given in (
        table(tmp_path, "a.csv", counted, "source,target,count,date"),
        table(tmp_path, "b.csv", [(7, *pair) for pair in CROSSED], "Wanted\n\ncase,suspect,official"),
        table(tmp_path, "c.csv", CROSSED[1:], ",".join(CROSSED[0])),
        pd.DataFrame(CROSSED, columns=["official", "company"]),
    ):
        assert ends(workspace.score(pairs=given)) == CROSSED
    for text, cause in (
        ("a,b\np000,p001\np002,\n", "line 3, column 'b': is blank"),
        ("p000,zz\np000,p001\n", "row 1: 'zz' fits nobody"),
        ("a,b\n", "lists no pair"),
        ("p000\np001\n", "one column"),
        ("<html>p000</html>", "give a table"),
    ):
        with pytest.raises(InputError, match=cause) as refusal:
            workspace.score(pairs=write(tmp_path, "bad.csv", text))
        assert " --" not in str(refusal.value)
