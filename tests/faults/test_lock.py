"""Two commands at once, and holders that are paused or busy."""

import signal

import pytest
from support.faults import SHORT_LEASE, compute_without_letting_go, whole_run
from support.graphs import circles, contents, table
from support.local import wait_for

NO_END = {"graph.client.lock.LEASE_SECONDS": 600}


def test_a_second_score_waits_and_says_for_whom(scored, start):
    first = start("score", after="publish/update", then=signal.SIGSTOP, constants=NO_END).pauses()
    second = start("score", "--limit", 7).says(f"Waiting for a scoring run (process {first.pid} on ")
    first.send().ends()
    second.ends()
    whole_run(scored)
    assert len(scored.leads()) == 7


def test_two_loads_as_the_first_commands_on_a_database(workspace, start, tmp_path):
    files = [table(tmp_path, f"{name}.csv", circles(seed=seed)) for seed, name in enumerate("ab")]
    for (name,) in workspace.store.read("SHOW CONSTRAINTS YIELD name WHERE name STARTS WITH 'tiefinder_'"):
        workspace.store.write(f"DROP CONSTRAINT {name}")
    loads = [
        start("loaders", "ingest", file, after=["schema/version"] * 2, then=signal.SIGSTOP) for file in files
    ]
    for load in [load.pauses() for load in loads]:
        load.send()
    for load in loads:
        load.ends()
    together = contents(workspace)
    workspace.store.write("MATCH (n) DETACH DELETE n")
    workspace.ingest(*files)
    assert contents(workspace) == together


@pytest.mark.parametrize("point", ["publish/create", ["publish/create", "client/lock/check"]], ids=str)
def test_a_paused_run_loses_the_lock_and_cannot_publish(scored, start, point):
    paused = start("score", after=point, then=signal.SIGSTOP, constants=SHORT_LEASE).pauses()
    run = scored.score(limit=7)["run"][0]
    assert "another took over" in paused.send().ends(1)
    assert whole_run(scored) == run


def test_a_run_paused_while_tidying_up_leaves_a_later_model_alone(scored, start):
    point = ["publish/create", "results/runs/all"]
    paused = start("score", after=point, then=signal.SIGSTOP, constants=SHORT_LEASE).pauses()
    run = scored.score(limit=7)["run"][0]
    paused.send().ends()
    assert whole_run(scored) == run


def test_a_paused_load_writes_no_more(workspace, start, tmp_path):
    ties = table(tmp_path, "ties.csv", circles())
    point = ["load/create_entities", "client/lock/check", "load/create_facts"]
    paused = start(
        "loaders", "ingest", ties, after=point, then=signal.SIGSTOP, constants=SHORT_LEASE
    ).pauses()
    workspace.ingest(table(tmp_path, "ties.csv", circles(2)))
    loaded = contents(workspace)
    assert "another took over" in paused.send().ends(1)
    assert contents(workspace) == loaded and workspace.sources()["complete"].all()


def test_a_process_paused_while_taking_the_lock_holds_nobody_up(workspace, start):
    paused = start("project", after="client/lock/take", then=signal.SIGSTOP, constants=SHORT_LEASE).pauses()
    start("project", constants=SHORT_LEASE).ends()
    paused.send().ends()


def test_a_holder_that_is_only_busy_keeps_the_lock(workspace, start, tmp_path):
    ties, point = table(tmp_path, "ties.csv", circles()), "load/create_facts"
    busy = start(
        "loaders", "ingest", ties, after=point, then=compute_without_letting_go, constants=SHORT_LEASE
    )
    wait_for(lambda: workspace.store.read("MATCH (l:TiefinderLease) WHERE l.expires < timestamp() RETURN l"))
    workspace.project()
    busy.ends()


def test_a_dead_holder_on_another_host_is_replaced_when_its_lease_ends(workspace, cli):
    workspace.project()
    workspace.store.write(
        "MATCH (lock:TiefinderLock) SET lock.token = 'far', lock.holder = 'a load elsewhere' "
        "CREATE (:TiefinderLease {token: 'far', process: $process, expires: timestamp() + 1000})",
        process="another-machine 999999999 0",
    )
    assert "Waiting for a load elsewhere." in cli("project").stderr


def test_a_process_that_could_not_let_go_does_not_wait_for_itself(workspace, monkeypatch):
    monkeypatch.setattr("tiefinder.graph.client.lock.LEASE_SECONDS", 1)
    with workspace.context().locked("a round that lost its server") as lock:
        lock.abandon()
    assert len(workspace.project())


def test_a_run_from_a_host_whose_clock_is_ahead_does_not_stay_current(scored):
    scored.store.write("MATCH (run:TiefinderRun) SET run.started = run.started + duration('PT1H')")
    run = scored.score()["run"][0]
    assert whole_run(scored) == run
