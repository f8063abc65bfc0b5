"""Every later version must open what schema 1 left on disk."""

import json
import shutil
from pathlib import Path

import pytest
from support.graphs import one, pairs, table

from tiefinder import InputError, Workspace
from tiefinder.graph.schema.version import SCHEMA_VERSION

FIXTURES = Path(__file__).parents[1] / "fixtures"
VERSION = "MATCH (schema:TiefinderSchema) RETURN schema.version"


@pytest.fixture(params=["workspace", "backup"])
def old(request, tmp_path):
    if request.param == "workspace":
        shutil.unpack_archive(FIXTURES / "c8cf29c-workspace.tar.xz", tmp_path)
    with Workspace(tmp_path / "workspace", local=True) as workspace:
        if request.param == "backup":
            workspace.db_restore(FIXTURES / "c8cf29c.backup")
        yield workspace
        workspace.db_stop()


def test_it_is_read_as_it_is_and_migrated_by_the_first_write(old, tmp_path):
    sources = old.sources().set_index("name")
    assert len(sources) == 6 and sources["complete"].all()
    assert one(old, "MATCH (p:Person {id: 'p00'}) RETURN [p.name, p.aliases]") == ["Invented Zoë 0", "p-zero"]
    verdicts = [["confirmed", "An invented note"], ["rejected", ""], ["unsure", ""]]
    assert old.verdicts()[["verdict", "note"]].to_numpy().tolist() == verdicts
    assert pairs(old, "CONFIRMED") == [("p01", "p02")]
    history = old.runs()
    assert history["leads"].tolist() == [25, 12] and "secret.csv was removed" in history["out_of_date"][0]
    assert "new" in set(old.runs_diff()["change"])

    stored = old.query("MATCH (a)-[p:PREDICTED]->(b) RETURN a.id AS a, b.id AS b, p.why AS why")
    assert stored["why"].str.contains("Quillon").any()
    leads = old.leads()
    assert not leads["why"].str.contains("Quillon").any() and leads["out_of_date"].all()
    elsewhere = {(a, b) for a, b, why in stored.to_numpy() if max(a, b) < "p24" and "chain" not in why}
    assert elsewhere and elsewhere <= set(zip(leads["a_id"], leads["b_id"], strict=True))
    best = leads.iloc[0]
    assert old.explain(best["a_id"], best["b_id"]).score == pytest.approx(best["score"])
    assert one(old, VERSION) == 1

    with pytest.raises(InputError, match="'7' was 'Quillon Hidden' and is now 'A Stranger'"):
        old.ingest(table(tmp_path, "new.csv", [(7, "A Stranger")], "id,name"))
    marker = json.loads((old.home.folder / "workspace.json").read_text())
    assert one(old, VERSION) == marker["schema"] == SCHEMA_VERSION
    assert old.sources().set_index("name")["snapshot"].dropna().to_dict() == {"net1.csv": 1, "net2.csv": 2}
    assert old.verdicts()[["verdict", "note"]].to_numpy().tolist() == verdicts

    old.score()
    assert len(old.runs()) == 3 and not old.leads()["out_of_date"].any()
    assert not {("p01", "p02"), ("p03", "p06")} & set(pairs(old, "PREDICTED"))
    old.remove("aliases.csv")
    assert ("p-zero", "p08") in pairs(old, "KNOWS")
