"""What other clients see and wait for while a run is published."""

import signal
from concurrent.futures import ThreadPoolExecutor
from itertools import cycle, islice
from threading import Event

from support.faults import publish_made_up, whole_run
from support.graphs import table

from tiefinder.graph.publish.publish import read_between_commits

COUNTS = (
    "MATCH ()-[p:PREDICTED]->() RETURN count(*), count(p.why), count(DISTINCT p.run), count(DISTINCT p.score)"
)
# As in docs/neo4j.md.
HOLD = "MATCH (lock:TiefinderLock) SET lock.touched = randomUUID() WITH count(*) AS held "
LEADS = 3000


def test_reads_that_overlap_commits_see_one_whole_run(workspace, tmp_path):
    workspace.ingest(table(tmp_path, "ties.csv", [(f"a{number}", f"b{number}") for number in range(100)]))
    publish_made_up(workspace, LEADS, seed=0)
    done = Event()

    def by_tiefinder():
        leads = workspace.leads()
        return len(leads), leads["why"].count(), leads["run"].nunique(), leads["score"].nunique()

    def by_the_documented_query():
        return tuple(workspace.store.write(HOLD + COUNTS)[0])

    def keep(reading):
        seen = {reading()}
        while not done.is_set():
            seen.add(reading())
        return seen

    with ThreadPoolExecutor() as pool:
        readers = [pool.submit(keep, reading) for reading in (by_tiefinder, by_the_documented_query)]
        try:
            for seed in range(1, 5):
                publish_made_up(workspace, LEADS, seed)
        finally:
            done.set()
    assert [reader.result() for reader in readers] == [{(LEADS, LEADS, 1, 1)}] * 2


def test_a_reader_finds_one_state_while_the_flag_of_a_commit_changes(workspace):
    context = workspace.context()
    context.store.write(
        "UNWIND range(1, 2000) AS at CREATE (:TiefinderRun {outcome: 'published', started: at})"
    )

    def read():
        return [read_between_commits(context.store, "RETURN 1 AS one")[0]["one"] for _ in range(5)]

    with context.locked("a test") as lock, ThreadPoolExecutor() as pool:
        reader = pool.submit(read)
        for committing in islice(cycle([True, False]), 100):
            lock.flag(committing)
    assert reader.result() == [1] * 5


def test_until_its_commit_a_run_is_unseen_and_locks_nobody(scored, start):
    def edit_everyone():
        scored.store.transaction(lambda run: run("MATCH (p:Person) SET p.seen = rand()"), seconds=1)

    before = whole_run(scored)
    command = start("score", after="publish/create", then=signal.SIGSTOP).pauses()
    edit_everyone()
    assert whole_run(scored) == before
    command.send().ends()
    assert whole_run(scored) != before
