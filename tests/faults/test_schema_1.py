"""Every later version must open what schema 1 left on disk."""

from datetime import UTC, datetime
from pathlib import Path

import pytest
from support.faults import whole_run
from support.graphs import one, pairs

from tiefinder import Workspace

BACKUP = Path(__file__).parents[1] / "fixtures" / "schema-1.backup"


@pytest.fixture
def restored(tmp_path):
    with Workspace(tmp_path / "workspace", local=True) as workspace:
        workspace.db_restore(BACKUP)
        yield workspace
        workspace.db_stop()


def test_a_backup_of_schema_1_is_read_explained_and_rescored(restored):
    sources = restored.sources().set_index("name")
    assert sorted(sources.index) == ["aliases.csv", "calls.csv", "clubs.csv", "people.csv"]
    assert sources["complete"].all() and sources.loc["calls.csv", "facts"] == len(pairs(restored, "KNOWS"))
    person = one(restored, "MATCH (p:Person {id: 'p00'}) RETURN properties(p)")
    assert {
        "name": "Invented Zoë 0",
        "town": "Town 0",
        "age": 20,
        "aliases": "p-zero",
    }.items() <= person.items()
    call = restored.query("MATCH ({id: 'p00'})-[c:KNOWS]->({id: 'p08'}) RETURN c.weight, c.time, c.source")
    assert call.iloc[0].tolist() == [1, datetime(2020, 2, 1, tzinfo=UTC), "calls.csv"]
    assert len(pairs(restored, "COLLEAGUE")) == 18 and pairs(restored, "CONFIRMED") == [("p01", "p02")]
    verdicts = restored.verdicts()[["verdict", "note"]].to_numpy().tolist()
    assert verdicts == [["confirmed", "An invented note"], ["rejected", ""]]
    before = whole_run(restored)
    assert len(restored.leads()) == 12

    colleagues = pairs(restored, "COLLEAGUE")
    assert restored.project()["derived_ties"].sum() == 18 and pairs(restored, "COLLEAGUE") == colleagues
    assert restored.project()["people_refreshed"].sum() == 0
    assert restored.score()["run"][0] == whole_run(restored) != before
    assert not {("p01", "p02"), ("p03", "p06")} & set(pairs(restored, "PREDICTED"))
    restored.remove("aliases.csv")
    assert ("p-zero", "p08") in pairs(restored, "KNOWS")
