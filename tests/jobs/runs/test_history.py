"""`runs list`, `show`, `diff` and `status`."""

import json
from datetime import UTC, datetime, timedelta

import pytest
from support.graphs import settings, table
from support.rounds import TIES, load_ties

from tiefinder import InputError
from tiefinder.jobs.desk.session import Session


def changes_of(diff, change):
    rows = diff[diff["change"] == change]
    return {frozenset(pair) for pair in zip(rows["a_name"], rows["b_name"], strict=True)}


def scores(leads):
    return {frozenset((lead.a_id, lead.b_id)): lead.score for lead in leads.itertuples()}


def best(leads, place=0):
    return leads["a_id"][place], leads["b_id"][place]


def test_diff_sorts_every_lead_by_what_became_of_it(workspace, tmp_path, cli):
    load_ties(workspace, tmp_path)
    first = workspace.score(limit=40)
    with pytest.raises(InputError, match="no published run before"):
        workspace.runs_diff()
    workspace.ingest(table(tmp_path, "calls.csv", [best(first)]), tie="CALLED", join=True)
    workspace.review("reject", *best(first, 1))
    workspace.review("confirm", *best(first, 2))
    old, new = scores(first), scores(workspace.score(limit=40))
    diff = workspace.runs_diff()
    expected = {
        "confirmed": {frozenset(best(first)), frozenset(best(first, 2))},
        "rejected": {frozenset(best(first, 1))},
        "new": new.keys() - old.keys(),
        "gone": old.keys() - new.keys() - {frozenset(best(first, place)) for place in range(3)},
        "risen": {pair for pair in old.keys() & new.keys() if new[pair] - old[pair] >= 0.01},
        "fallen": {pair for pair in old.keys() & new.keys() if old[pair] - new[pair] >= 0.01},
    }
    assert {change: changes_of(diff, change) for change in expected} == expected
    assert expected["risen"] | expected["fallen"]

    newest, oldest = (run["id"] for run in cli.json("runs", "list"))
    assert cli.json("runs", "diff", oldest[-9:])["counts"] == {
        name: len(each) for name, each in expected.items()
    }
    assert cli.json("runs", "diff", newest, newest)["changes"] == []
    assert "2 confirmed, 1 rejected" in cli("runs", "diff").stdout
    assert list(cli.json("runs", "show", oldest)["sources"]) == ["ties.csv"]
    assert all(word in cli("runs", "show").stdout for word in (newest, "calls.csv", "seed = 0", "train"))
    assert "runs list" in cli("runs", "show", "nothing", ok=False).stderr

    desk = Session(workspace)

    def totals():
        return {group["name"]: group["total"] for group in desk.changes(first["job"][0])}

    assert totals() == {name: len(each) for name, each in expected.items() if each}
    workspace.review("reject", *best(first, 3))
    assert totals()["rejected"] == 2
    workspace.ingest(table(tmp_path, "more.csv", [best(first, 4)]), tie="CALLED", join=True)
    assert totals()["confirmed"] == 3


def test_a_kind_is_confirmed_only_by_its_own_kind_and_through_aliases(workspace, tmp_path):
    load_ties(workspace, tmp_path)
    first = workspace.score(kind="KNOWS")
    a, b = best(first)
    workspace.ingest(table(tmp_path, "calls.csv", [best(first, 1)]), tie="CALLED", join=True)
    workspace.ingest(table(tmp_path, "later.csv", [("zed", b)]), join=True)
    workspace.ingest(table(tmp_path, "aliases.csv", [(a, "zed")], header="alias,same_as"))
    workspace.score(kind="KNOWS")
    diff = workspace.runs_diff(job="knows")
    assert changes_of(diff, "confirmed") == {frozenset((a, b))}
    assert not diff[["a_key", "b_key"]].isin([f'["Person","{a}"]']).any(axis=None)
    assert diff[diff["a_key"].str.contains("zed")]["old_rank"].notna().any()


def test_a_shared_group_confirms_a_lead_in_a_mapped_graph(workspace):
    join = "UNWIND $rows AS r MERGE (p:Crew {id: r[0]}) MERGE (s:Ship {name: r[1]}) CREATE (p)-[:ON]->(s)"
    workspace.store.write(join, rows=[[person, f"ship{n}"] for n, tie in enumerate(TIES) for person in tie])
    groups = 'memberships = [{type = "ON", label = "Ship", kind = "SHIPMATE"}]'
    settings(workspace, f'[graph]\nlabel = "Crew"\nkey = "id"\nwrite = true\n{groups}')
    pair = best(workspace.score(kind="SHIPMATE"))
    workspace.store.write(join, rows=[[person, "new ship"] for person in pair])
    workspace.score(kind="SHIPMATE")
    assert changes_of(workspace.runs_diff(), "confirmed") == {frozenset(pair)}


def test_status_counts_a_right_skip_and_not_a_failure(workspace, tmp_path, cli):
    def let_a_week_pass():
        then = datetime.now(UTC) - timedelta(days=7)
        workspace.store.write("MATCH (r:TiefinderRun) SET r.started = $then, r.finished = $then", then=then)
        for note in (workspace.home.folder / ".tiefinder" / "schedule").glob("checked-*"):
            note.write_text(json.dumps(json.loads(note.read_text()) | {"checked": then.isoformat()}))

    assert "no run" in cli("runs", "status", ok=False).stdout
    ties = load_ties(workspace, tmp_path)
    workspace.score()
    assert cli.json("runs", "status")["healthy"]
    assert not workspace.runs_status(job="FAMILY").healthy
    let_a_week_pass()
    assert "too old" in cli("runs", "status", "--max-age", "24h", ok=False).stdout
    cli("runs", "status", "--max-age", "8d")
    assert "Skipped" in cli("schedule", "--once").stdout
    cli("runs", "status")
    let_a_week_pass()
    ties.unlink()
    cli("schedule", "--once", ok=False)
    assert "is missing" in cli("runs", "status", ok=False).stdout
