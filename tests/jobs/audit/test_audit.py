"""Each check finds what was planted, and nothing else. All names are invented."""

from pathlib import Path

import pandas as pd
import pytest
from support.graphs import circles, contents, one, settings, table, write

from tiefinder.errors import InputError
from tiefinder.jobs.audit.findings import DUPLICATE
from tiefinder.jobs.audit.job import audit
from tiefinder.jobs.match import proposals

TURTLE = """@prefix : <http://example.org/> . @prefix foaf: <http://xmlns.com/foaf/0.1/> .
@prefix owl: <http://www.w3.org/2002/07/owl#> .
"""


def found(workspace):
    findings = audit(workspace.context())
    return {check: sorted(rows["subject"]) for check, rows in findings.groupby("check")}


def read_draft(path):
    return pd.read_csv(path, dtype=str, keep_default_na=False, encoding="utf-8-sig")


def accept(path):
    read_draft(path).assign(merge="yes").to_csv(path, index=False)
    return path


def people(workspace):
    return one(workspace, "MATCH (n:Person) RETURN count(n)")


def test_empty_and_sound_graphs_have_no_findings(workspace, cli, tmp_path):
    assert cli.json("audit") == {"findings": [], "people": 0, "aliases": None}
    workspace.ingest(table(tmp_path, "ties.csv", circles()))
    assert cli.json("audit") == {"findings": [], "people": 60, "aliases": None}


def test_faults_in_tables(workspace, tmp_path):
    listed = [(name, "north") for name in ("Ana", "Bo", "Cy", "Di", "Eli", "Fen", "Tessel Mill")]
    ties = [("Ana", "Bo"), ("Bo", "Cy"), ("Cy", "Cy"), ("Ana", "Gus"), ("Bo", "Tessel Mill")]
    members = [("Di", "Tessel Mill"), ("Ana", "Tessel Mill"), ("Eli", "Lone Forge")]
    workspace.ingest(
        table(tmp_path, "people.csv", listed, "id,district"),
        table(tmp_path, "ties.csv", ties),
        table(tmp_path, "members.csv", members, "person,organization"),
    )
    before = workspace.store.newest_bookmark()
    assert found(workspace) == {
        "inconsistent type": ["Tessel Mill"],
        "no ties": ["Eli", "Fen"],
        "self-tie": ["Cy"],
        "undeclared": ["Gus"],
    }
    assert workspace.store.newest_bookmark() == before
    details = workspace.audit().set_index("subject")["detail"]
    assert details["Cy"] == "1 KNOWS tie (ties.csv, row 4)"
    assert (details["Eli"], details["Fen"]) == ("only 1 link to groups or things", "no links at all")
    workspace.review("confirm", "Fen", "Ana")
    assert found(workspace)["no ties"] == ["Eli"]


def test_faults_in_rdf(workspace, tmp_path):
    text = """
    :ana a foaf:Person ; foaf:name "Ana" ; foaf:knows :bo, :mill, :ghost ; :owns :boat ; owl:sameAs :fox .
    :bo a foaf:Person ; foaf:name "Bo" . :fox a foaf:Person ; foaf:name "Fox" ; foaf:knows :bo, :fox .
    :mill a foaf:Person, foaf:Organization ; foaf:name "Mill" . :boat foaf:name "Boat" .
    :cy a foaf:Person ; foaf:name "Cy" ; <http://schema.org/spouse> [ a foaf:Person ; foaf:name "Di" ] .
    """
    workspace.ingest(write(tmp_path, "people.ttl", TURTLE + text))
    assert found(workspace) == {
        "likely duplicate": ["Fox [http://example.org/fox] = Ana [http://example.org/ana]"],
        "inconsistent type": ["Mill"],
        "untyped": ["Boat"],
        "undeclared": ["http://example.org/ghost"],
        "self-tie": ["Fox"],
    }
    line = TURTLE.count("\n") + 3
    assert f"1 KNOWS tie (people.ttl, line {line})" in set(workspace.audit()["detail"])


def test_groups_too_large_or_supplying_most_pairs(workspace, tmp_path):
    sizes = {"Union": 50, "Mill": 30, "Choir": 4, "Forge": 3}
    rows = [(f"{group[0]}{number}", group) for group, size in sizes.items() for number in range(size)]
    workspace.ingest(table(tmp_path, "members.csv", rows, "person,organization"))
    assert found(workspace) == {"dominant group": ["Union"]}
    settings(workspace, "[ties]\nmax_group_size = 40")
    findings = found(workspace)
    assert (findings["large group"], findings["dominant group"]) == (["Union"], ["Mill"])
    assert len(findings["no ties"]) == 50


def test_a_common_name_is_not_proposed_pair_by_pair(workspace, tmp_path):
    rows = [(f"p{number}", "Unknown" if number > 2 else "Orla Quennell") for number in range(30)]
    workspace.ingest(table(tmp_path, "people.csv", rows, "id,name"))
    findings = found(workspace)
    assert (findings["common name"], len(findings["likely duplicate"])) == (["Unknown"], 3)


@pytest.fixture
def split(workspace, tmp_path):
    ties = [("Orla Quennell", "Bo"), ("Orla Quennell", "Cy"), ("orla quennel", "Bo")]
    workspace.ingest(table(tmp_path, "ties.csv", [*ties, ("=Tavi Lorne", "Cy"), ("Tavi Lorne", "Cy")]))


def test_the_draft_merges_only_once_marked_and_can_be_undone(workspace, cli, split):
    before = contents(workspace)
    shown = cli("audit").stdout
    draft = workspace.home.folder / "aliases-draft.csv"
    assert "orla quennel = Orla Quennell: score " in shown
    assert f"tiefinder loaders ingest {draft}" in shown
    rows = read_draft(draft)
    assert sorted(rows[["alias", "same_as", "merge"]].to_numpy().tolist()) == [
        ["'=Tavi Lorne", "Tavi Lorne", ""],
        ["orla quennel", "Orla Quennell", ""],
    ]
    assert rows["reason"].str.startswith("'=").sum() == 1
    with pytest.raises(InputError, match="no row is marked"):
        workspace.ingest(draft)
    assert contents(workspace) == before
    workspace.ingest(accept(draft))
    assert (people(workspace), found(workspace)) == (4, {})
    workspace.remove(draft.name)
    assert contents(workspace) == before


def test_the_users_work_is_never_overwritten(workspace, split, tmp_path):
    first = Path(workspace.audit().attrs["aliases"])
    assert workspace.audit().attrs["aliases"] == str(first)
    read_draft(first).head(1).assign(merge="yes").to_csv(first, index=False)
    edited = first.read_bytes()
    assert workspace.audit().attrs["aliases"] == str(first.with_name("aliases-draft-2.csv"))
    for taken in (first, tmp_path / "ties.csv", write(tmp_path, "notes.csv", "mine")):
        with pytest.raises(InputError, match="another file"):
            workspace.audit(aliases=taken)
    assert first.read_bytes() == edited
    workspace.ingest(first)
    first.unlink()
    assert len(read_draft(workspace.audit().attrs["aliases"])) == 1
    assert not first.exists()


def test_ambiguous_fragile_and_blank_ids_are_drafted_as_keys(workspace, tmp_path):
    north = [("1", "Orla Quennell"), ("007", "Tavi Lorne"), ("8", "Tavi Lorne")]
    workspace.ingest(table(tmp_path, "north.csv", north, "id,name"))
    workspace.ingest(table(tmp_path, "south.csv", [("1", "Quennell Orla")], "id,name"), namespace="south")
    workspace.ingest(write(tmp_path, "two.ttl", TURTLE + '[] a foaf:Person ; foaf:name "Bo Varley" .\n' * 2))
    draft = workspace.audit(aliases=tmp_path / "mine.csv").attrs["aliases"]
    cells = set(read_draft(draft)[["alias", "same_as"]].to_numpy().ravel())
    assert cells > {'["Person","1"]', '["Person","1","south"]', '["Person","007"]', "8"}
    workspace.ingest(accept(draft))
    assert people(workspace) == 3


def test_the_published_matches_serve_until_more_than_verdicts_change(workspace, split, monkeypatch):
    workspace.match()
    searches, propose = [], proposals.propose
    monkeypatch.setattr(proposals, "propose", lambda keyed: searches.append(1) or propose(keyed))
    workspace.review("same", "Orla Quennell", "orla quennel")
    (left,) = found(workspace)[DUPLICATE]
    assert "Tavi" in left and not searches
    workspace.review("mute", "=Tavi Lorne")
    workspace.review("undo", "=Tavi Lorne")
    assert found(workspace)[DUPLICATE] == [left] and searches
