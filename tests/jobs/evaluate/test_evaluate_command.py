import pytest
from support.graphs import circles, contents, table

from tiefinder import InputError

TIES = circles(seed=1)
LATER = TIES[::10]
EARLIER = [pair for pair in TIES if pair not in LATER]


def precision(evaluation, method):
    headline = evaluation.tables["Precision and recall"].set_index(["leads", "method"])
    return headline.loc[("N", method), "precision"]


def test_hidden_ties_are_found_far_above_chance_and_plots_are_written(workspace, cli, tmp_path):
    workspace.ingest(table(tmp_path, "ties.csv", TIES))
    found = cli.json("evaluate", "--folds", 2, "--output", tmp_path / "out")
    at_n = {
        row["method"]: row["precision"]
        for row in found["tables"]["Precision and recall"]
        if row["leads"] == "N"
    }
    assert at_n["tiefinder"] > 5 * at_n["chance"] > 0
    assert list((tmp_path / "out").glob("*.png"))


def test_a_date_a_snapshot_and_a_file_divide_the_same_ties_alike(workspace, tmp_path):
    dated = [(*pair, "2020-03-31T23:00:00Z") for pair in EARLIER] + [(*pair, "2020-04-01") for pair in LATER]
    workspace.ingest(table(tmp_path, "dated.csv", dated, "source,target,time"))
    by_date = workspace.evaluate(after="March 2020")
    assert by_date.tables["What was tested"]["ties to find"].tolist() == [len(LATER)]
    with pytest.raises(InputError, match="run from 2020-03-31 to 2020-04-01"):
        workspace.evaluate(after="2021")
    with pytest.raises(InputError, match="'yesterday' is not a date"):
        workspace.evaluate(after="yesterday")
    workspace.remove("dated.csv")

    workspace.ingest(table(tmp_path, "phase1.csv", EARLIER))
    before = contents(workspace)
    second = table(tmp_path, "phase2.csv", TIES[:-2])
    by_file = workspace.evaluate(against=second)
    assert contents(workspace) == before
    assert len(by_file.tables["Ties that vanished"]) == len(set(TIES[-2:]) - set(LATER))
    workspace.ingest(second)
    for against in (2, "phase2.csv"):
        assert precision(workspace.evaluate(against=against), "tiefinder") == precision(by_file, "tiefinder")
    with pytest.raises(InputError, match="Those that have: 2"):
        workspace.evaluate(against=1)


def test_later_memberships_do_not_leak_into_the_past(workspace, tmp_path):
    rows = [(f"p{club * 3 + seat}", f"Club {club}", 2000) for club in range(12) for seat in range(5)]
    workspace.ingest(
        table(tmp_path, "clubs.csv", [*rows, ("p0", "Club 5", 2010)], "person,organization,start")
    )
    evaluation = workspace.evaluate(after="2005")
    assert evaluation.tables["What was tested"]["ties to find"].tolist() == [5]
