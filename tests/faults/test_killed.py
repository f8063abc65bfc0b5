"""kill -9 and Ctrl-C, each at a known statement of a real process."""

import os
import signal

from support.faults import whole_run
from support.graphs import circles, contents, table

from tiefinder.graph.results.runs import stored_runs

MEMBERS = "person,organization"


def outcomes(workspace):
    return [record.outcome for record in stored_runs(workspace.store.read)]


def clubs(first, last):
    return [(f"p{number:03}", f"Club {number // 5}") for number in range(first, last)]


def test_a_killed_score_leaves_the_last_run_whole(scored, start):
    before = whole_run(scored)
    for point in (
        "client/lock/take",
        "pull/nodes",
        "publish/delete",
        ["publish/create", "client/lock/check"],
    ):
        # None waits for the one killed before it, whose lease is far from over.
        assert "Waiting" not in start("score", after=point).dies()
        assert whole_run(scored) == before
    assert outcomes(scored) == ["running", "interrupted", "published"]

    start("score", after=["publish/create", "results/runs/all"]).dies()
    landed = whole_run(scored)
    assert landed != before
    run = scored.score()["run"][0]
    assert whole_run(scored) == run
    assert outcomes(scored) == ["published", "published", "interrupted", "interrupted", "published"]
    assert [folder.name for folder in scored.home.models.iterdir()] == [run]


def test_an_unfinished_model_is_removed_only_once_nobody_can_be_writing_it(scored):
    being_written, abandoned = (scored.home.models / f"20200101-000000-000{last}" for last in "ab")
    being_written.mkdir()
    abandoned.mkdir()
    os.utime(abandoned, (0, 0))
    scored.score()
    assert being_written.exists() and not abandoned.exists()


def test_ctrl_c_ends_a_run_and_frees_the_lock(scored, start):
    before = whole_run(scored)
    start("score", after="publish/create", then=signal.SIGINT).ends(130)
    assert whole_run(scored) == before and outcomes(scored) == ["interrupted", "published"]
    assert not scored.store.read("MATCH (lock:TiefinderLock) WHERE lock.token IS NOT NULL RETURN lock")


def test_a_commit_that_lands_after_ctrl_c_is_recorded_as_published(scored, start, blocking):
    before = whole_run(scored)
    with blocking("MATCH (p:Person) SET p.seen = true") as is_waited_for:
        command = start("score")
        is_waited_for()
        command.send(signal.SIGINT)
    command.ends(130)
    assert whole_run(scored) != before and outcomes(scored) == ["published", "published"]


def test_a_killed_reload_is_never_scored_and_a_rerun_finishes_it(workspace, cli, start, tmp_path):
    def load(members):
        workspace.ingest(table(tmp_path, "clubs.csv", members, MEMBERS))
        workspace.project()
        return contents(workspace)

    workspace.ingest(table(tmp_path, "ties.csv", circles(3)))
    old, new = clubs(10, 40), [*clubs(50, 60), *clubs(0, 35)]
    clean = load(new)
    for step in ("update_entities", "create_facts", "delete_facts", "delete_entities"):
        load(old)
        start("loaders", "ingest", table(tmp_path, "clubs.csv", new, MEMBERS), after=f"load/{step}").dies()
        assert "did not finish" in cli("score", ok=False).stderr
        assert load(new) == clean, step


def test_a_killed_removal_can_be_finished_or_undone(workspace, cli, start, tmp_path):
    def settled():
        workspace.project()
        return contents(workspace)

    workspace.ingest(table(tmp_path, "ties.csv", circles(3)))
    without = settled()
    members = table(tmp_path, "clubs.csv", clubs(20, 40), MEMBERS)
    workspace.ingest(members)
    loaded = settled()
    for step in ("delete_entities", "update_entities", "delete_source"):
        start("loaders", "remove", members, after=f"load/{step}").dies()
        assert "did not finish" in cli("score", "--no-write", ok=False).stderr
        workspace.ingest(members)
        assert settled() == loaded, step
    start("loaders", "remove", members, after="load/update_entities").dies()
    workspace.remove("clubs.csv")
    assert settled() == without


def test_a_killed_projection_resumes(workspace, start, tmp_path):
    members = table(tmp_path, "clubs.csv", clubs(0, 40), MEMBERS)
    workspace.ingest(members)
    start(
        "project",
        after=["project/refresh/derive"] * 3,
        constants={"graph.project.turns.TIES_A_TRANSACTION": 50},
    ).dies()
    assert 0 < workspace.project()["people_refreshed"].sum() < 40
    resumed = contents(workspace)
    workspace.remove("clubs.csv")
    workspace.ingest(members)
    workspace.project()
    assert contents(workspace) == resumed
