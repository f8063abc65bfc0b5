import os
import sys
import time

import psutil
import pyarrow as pa
import pytest
from support.graphs import contents, table

from tiefinder import InputError, TiefinderError, headroom
from tiefinder.memory import expect_to_take, room_for, within_memory

PEOPLE = 1200
POOL = pa.default_memory_pool().backend_name


@pytest.fixture
def leave_free(monkeypatch):
    def leave(megabytes):
        memory = psutil.virtual_memory()._replace(available=int(megabytes * 2**20))
        monkeypatch.setattr(psutil, "virtual_memory", lambda: memory)

    return leave


def ring(folder):
    return table(
        folder,
        "ties.csv",
        [(f"p{at}", f"p{(at + step) % PEOPLE}") for at in range(PEOPLE) for step in (1, 2)],
    )


def test_every_door_refuses_a_file_that_will_not_fit(workspace, tmp_path, leave_free, monkeypatch):
    workspace.ingest(ties := ring(tmp_path))
    before = contents(workspace)
    (other := tmp_path / "other.csv").write_text("source,target\np1,p9\n")
    leave_free(1)
    doors = [
        lambda: workspace.ingest(other),
        lambda: workspace.ingest(other, dry_run=True),
        lambda: workspace.match(against=other),
        lambda: workspace.score(pairs=other),
        lambda: workspace.connect(among=other),
        lambda: workspace.reproduce(other),
    ]
    for door in doors:
        with pytest.raises(InputError, match=r"other.csv: reading it needs more memory than the 1 MB"):
            door()
    with pytest.raises(InputError, match=r"other.csv and .*ties.csv: reading them needs"):
        workspace.ingest(other, ties)
    with pytest.raises(InputError, match="Matching 1,200 records would need about"):
        workspace.match()
    assert contents(workspace) == before
    # These read the graph first, which must fit.
    leave_free(10_000)
    monkeypatch.setattr("tiefinder.memory.RESERVE", 2**40)
    with pytest.raises(InputError, match=r"other.csv: reading it needs"):
        workspace.evaluate(against=other)
    ties.write_text(ties.read_text() + "p1,p9\n")
    os.utime(ties, (0, 0))
    with pytest.raises(TiefinderError, match=r"ties.csv: reading it needs .* Nothing was loaded"):
        workspace.schedule(once=True)


def test_a_load_that_could_not_be_written_is_not_begun(workspace, tmp_path, monkeypatch):
    before = contents(workspace)
    monkeypatch.setattr("tiefinder.jobs.ingest.plan.BYTES_A_FACT", 2**40)
    with pytest.raises(InputError, match=r"ties.csv: loading it would need about .* Split it"):
        workspace.ingest(ring(tmp_path))
    assert contents(workspace) == before


def test_work_is_stopped_when_the_room_runs_out_and_not_before(leave_free):
    leave_free(100)
    with within_memory("This", "Do less"):
        expect_to_take(50 * 2**20)
    said = r"This needs more memory than the 100 MB that is free\. Do less, or"
    with pytest.raises(InputError, match=said), within_memory("This", "Do less"):
        leave_free(10)
        for _ in range(3000):
            time.sleep(0.01)


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux has the fence")
def test_one_call_cannot_take_more_than_is_left(leave_free):
    limits = psutil.Process().rlimit(psutil.RLIMIT_DATA)
    leave_free(200)
    with pytest.raises(InputError, match=r"a\.csv: reading it needs"), room_for("a.csv"):
        bytes(2**30)
    assert psutil.Process().rlimit(psutil.RLIMIT_DATA) == limits
    assert pa.default_memory_pool().backend_name == POOL


@pytest.mark.parametrize(
    ("own", "folder", "limit", "usage", "prefix"),
    [
        ("0::/a/b", "a", "memory.max", "memory.current", ""),
        ("4:memory:/a/b", "memory/a", "memory.limit_in_bytes", "memory.usage_in_bytes", "total_"),
    ],
)
def test_a_container_has_the_room_that_all_in_it_leave(
    tmp_path, monkeypatch, own, folder, limit, usage, prefix
):
    (tmp_path / folder).mkdir(parents=True)
    stated = {limit: 9000, usage: 8000, "memory.stat": f"{prefix}active_file 200\n{prefix}inactive_file 30\n"}
    for name, text in stated.items():
        (tmp_path / folder / name).write_text(str(text))
    (tmp_path / "own").write_text(own)
    monkeypatch.setattr(headroom, "CONTROL_GROUPS", tmp_path)
    monkeypatch.setattr(headroom, "OWN_GROUPS", tmp_path / "own")
    assert headroom.Limits().room() == (1230, "raise the memory limit of this container or service")


def test_long_texts_count_towards_the_memory_that_a_run_needs(workspace, tmp_path, leave_free, monkeypatch):
    # Beside the fixed need, which this process may or may not hold already.
    monkeypatch.setattr(
        "tiefinder.jobs.network.pull.needed_bytes", lambda *_: psutil.Process().memory_info().rss
    )
    workspace.ingest(ring(tmp_path))
    workspace.query("MATCH (p:Person) SET p.towns = ['Here', 'There']", write=True)
    leave_free(40)
    # One long text, which the sample is sure to hold, says little of the others.
    workspace.query(
        "MATCH (p:Person) WHERE id(p) % 5 = 0 WITH p LIMIT 1 SET p.biography = $text",
        {"text": "word " * 400_000},
        write=True,
    )
    assert workspace.score(limit=5).attrs["runs"][0].people == PEOPLE
    workspace.query("MATCH (p:Person) SET p.biography = $text", {"text": "word " * 2000}, write=True)
    with pytest.raises(InputError, match=r"1,200 people with 2,400 relationships and about [\d,]+ attribute"):
        workspace.score()
