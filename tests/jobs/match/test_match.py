"""`match` around the linkage: what it is given, and what publishing changes. Names are invented."""

import json

import pandas as pd
import pytest
from support.graphs import circles, contents, one, pairs, settings, table, write
from support.users_graph import build, everything, mapping

from tiefinder.errors import InputError
from tiefinder.jobs.desk.queue import Filters
from tiefinder.jobs.desk.session import Session
from tiefinder.jobs.match import proposals
from tiefinder.jobs.match.pull import pull_records

TWINS = ("ORLA VENMOOR", "Orla Venmoor")
TURTLE = """@prefix : <http://example.org/> . @prefix foaf: <http://xmlns.com/foaf/0.1/> .
@prefix owl: <http://www.w3.org/2002/07/owl#> .
:ana a foaf:Person ; foaf:name "Ana Tessel" ; foaf:nick "Moorhen" ; owl:sameAs :fox .
:fox a foaf:Person ; foaf:name "The Fox" ; owl:sameAs :wren . :wren a foaf:Person ; foaf:name "Wren" .
:bo1 a foaf:Person ; foaf:name "Bo Quennell" ; owl:differentFrom :bo2 .
:bo2 a foaf:Person ; foaf:name "Bo Quennell" .
"""


@pytest.fixture
def scores(monkeypatch):
    """In place of the linkage, which has its own tests: the score of each pair of names that is put here."""
    given = {}

    def link(records, same, different):
        at = {name: number for number, name in enumerate(records.titles)}
        found = {
            tuple(sorted(map(at.get, pair))): score for pair, score in given.items() if at.keys() >= {*pair}
        }
        rows = [
            (*pair, score, "Both know p001.", [], [])
            for pair, score in found.items()
            if pair not in different
        ]
        return pd.DataFrame(rows, columns=["a", "b", "score", "why", "agreements", "conflicts"])

    monkeypatch.setattr(proposals, "link", link)
    return given


def twinned(folder, more=()):
    """One person's ties are stated twice, which makes the two records a lead."""
    ties = [tuple(twin if end == "p002" else end for end in tie) for tie in circles() for twin in TWINS]
    return table(folder, "ties.csv", [*dict.fromkeys(ties), *more])


def listed(leads):
    return [tuple(sorted(pair)) for pair in zip(leads["a_id"], leads["b_id"], strict=True)]


def test_the_linkage_gets_every_name_value_and_fact_but_nothing_sensitive(workspace, tmp_path):
    rows = [
        ("1", "Orla Venmoor", "The Moorhen; Orly", "1970-03-02", "X111", "Catholic", "diabetes"),
        ("2", "Tavi Lorne", "", "1961-01-09", "X222", "Muslim", "chess"),
        ("3", "", "", "", "", "", "sailing"),
    ]
    workspace.ingest(table(tmp_path, "people.csv", rows, "id,name,aka,born,passport,religion,about"))
    workspace.ingest(
        table(tmp_path, "kin.csv", [(1, 2, "2024-01-02")], "source,target,date"), tie="SPOUSE_OF", join=True
    )
    workspace.ingest(table(tmp_path, "seats.csv", [(1, "Mill"), (2, "Mill")], "person,company"), join=True)
    workspace.project()
    keyed = pull_records(workspace.context())
    records = keyed.records
    assert (records.titles.tolist(), records.sorts.tolist()) == (
        ["Mill", "Orla Venmoor", "Tavi Lorne", "3"],
        [1, 0, 0, 0],
    )
    assert sorted(records.names["name"]) == ["Mill", "Orla Venmoor", "Orly", "Tavi Lorne", "The Moorhen"]
    assert set(records.values["value"]) == {"1970-03-02", "1961-01-09", "X111", "X222", "chess", "sailing"}
    # A wedding is no call, so its date is dropped.
    assert records.facts.fillna(0).to_numpy().tolist() == [[1, 0, 0], [1, 2, 0], [2, 0, 0]]
    assert (keyed.sources, records.sources.sum(axis=1).tolist()) == (
        ["kin.csv", "people.csv", "seats.csv"],
        [1, 3, 3, 1],
    )


def test_a_sources_word_is_proposed_or_respected_and_exports_are_no_facts(workspace, cli, tmp_path):
    workspace.ingest(write(tmp_path, "people.ttl", TURTLE.replace("Wren", "=Wren")))
    assert "tiefinder review same" in cli("match").stdout
    assert len(pairs(workspace, "POSSIBLY_SAME")) == 3
    for suffix in ("csv", "xlsx", "json", "graphml"):
        matches = workspace.match(output=tmp_path / f"matches.{suffix}")
        with pytest.raises(InputError, match="is an export of tiefinder's"):
            workspace.ingest(tmp_path / f"matches.{suffix}")
    assert {*matches["a_name"], *matches["b_name"]} == {"Ana Tessel", "The Fox", "=Wren"}
    assert (matches["score"] >= 0.99).all() and matches["why"].str.contains("sameAs").all()
    assert "'=Wren" in (tmp_path / "matches.csv").read_text(encoding="utf-8")
    assert json.loads((tmp_path / "matches.json").read_text())[0]["a_sources"] == ["people.ttl"]
    workspace.remove("people.ttl")
    assert one(workspace, "MATCH (n:TiefinderEntity) RETURN count(n)") == 0


def test_screening_writes_nothing_and_goes_by_no_id(workspace, cli, tmp_path):
    workspace.ingest(table(tmp_path, "people.csv", [(1, "Orla Venmoor"), (2, "Tavi Brindlecott")], "id,name"))
    workspace.ingest(table(tmp_path, "seats.csv", [(1, "Tessel Forge")], "person,company"), join=True)
    before = workspace.store.newest_bookmark()
    lists = [
        table(
            tmp_path,
            "list.csv",
            [(2, "Orla Venmoor"), (1, "Ysolde Quarrinko"), (3, "Tessel Forge")],
            "id,name",
        ),
        write(tmp_path, "names.txt", "Venmoor, Orla\n\nYsolde Quarrinko\nTessel Forge\n"),
        write(tmp_path, "born.csv", "name,dob\nOrla Venmoor,1970-02-03\nYsolde Quarrinko,\nTessel Forge,\n"),
        write(
            tmp_path,
            "vague.ftm",
            "\n".join(
                json.dumps({"id": name, "schema": "LegalEntity", "properties": {"name": [name]}})
                for name in ("Orla Venmoor", "Ysolde Quarrinko", "Tessel Forge")
            ),
        ),
    ]
    for path in lists:
        entries = cli.json("match", "--against", path)["entries"]
        assert [[each["id"] for each in entry["candidates"]] for entry in entries] == [
            ["1"],
            [],
            ["Tessel Forge"],
        ]
    assert (
        "Ysolde Quarrinko: none"
        in cli("match", "--against", lists[1], "--output", tmp_path / "out.csv").stdout
    )
    assert pd.read_csv(tmp_path / "out.csv")["why"][1] == "none"
    assert "is the list itself" in cli("match", "--against", lists[0], "--output", lists[0], ok=False).stderr
    assert workspace.store.newest_bookmark() == before


def test_one_person_is_no_lead_and_a_proposal_is_no_tie(workspace, cli, tmp_path, scores):
    workspace.ingest(twinned(tmp_path))
    assert "names may be one person's: 1. Run `tiefinder match`" in cli("score").stderr
    by_name = listed(workspace.leads())
    assert TWINS not in by_name
    # What `match` finds leaves the leads, or marks them, at once.
    scores |= dict.fromkeys(by_name[:5], 0.8) | {by_name[5]: 0.3}
    workspace.match()
    leads = workspace.leads()
    assert (listed(leads), listed(leads[leads["same_person"]])) == (by_name[5:], [by_name[5]])
    assert leads.attrs["out_of_date"] == []
    asked = workspace.score(pairs=pd.DataFrame(by_name[4:7], columns=["a", "b"]))
    assert asked["same_person"].tolist() == [True, True, False]
    assert workspace.explain(*by_name[0]).why.startswith("These may be two records of one person")
    mine, double = by_name[0]
    (other,) = workspace.store.read(
        "MATCH (:Person {id: $double})-[:KNOWS]-(n), (m:Person {id: $mine})"
        " WHERE NOT (m)-[:KNOWS]-(n) RETURN min(n.id)",
        mine=mine,
        double=double,
    )[0]
    doubt = (
        f"{mine} is likely the same as another record, {double}, which is linked to {other} (ties.csv, row"
    )
    assert doubt in " ".join(workspace.explain(mine, other).account.against)
    # Others take the place of those left out. Once `match` has seen the data, a name alone bars nobody.
    assert len(workspace.score(limit=2)) == 2
    leads = workspace.score()
    assert (set(listed(leads)), leads["same_person"].sum()) == ({TWINS, *by_name[5:]}, 1)
    # Erasing someone whom the reasons name takes those proposals away.
    workspace.erase("p001", agree=True)
    assert pairs(workspace, "POSSIBLY_SAME") == []


def test_verdicts_and_new_data_renew_the_proposals_in_a_round(workspace, tmp_path, scores):
    scores |= {TWINS: 0.9, ("Tavi Lorne", "p020"): 0.7}
    workspace.ingest(twinned(tmp_path))
    workspace.match()
    workspace.ingest(twinned(tmp_path, [("Tavi Lorne", "p021")]))
    workspace.score()
    assert workspace.schedule(once=True).compared
    assert pairs(workspace, "POSSIBLY_SAME") == [TWINS, ("Tavi Lorne", "p020")]
    assert not workspace.schedule(once=True).compared
    workspace.review("different", *TWINS)
    assert workspace.schedule(once=True).outcome == "published"
    assert pairs(workspace, "POSSIBLY_SAME") == [("Tavi Lorne", "p020")]
    assert TWINS in listed(workspace.leads())


def test_merging_above_a_score_and_cleaning_up(workspace, cli, tmp_path, scores):
    scores |= {TWINS: 0.95, ("p010", "p020"): 0.6}
    workspace.ingest(twinned(tmp_path))
    before = contents(workspace)
    workspace.match()
    workspace.clean()
    assert contents(workspace) == before
    assert one(workspace, "MATCH (n:TiefinderSchema) RETURN n.matched IS NULL")
    assert "leave out" in cli("match", "--merge-above", 0.9, "--no-write", ok=False).stderr
    assert "undo" in cli("match", "--merge-above", 0.9).stdout
    assert one(workspace, "MATCH (n:Person) RETURN count(n)") == 60
    assert pairs(workspace, "POSSIBLY_SAME") == [("p010", "p020")]


def test_a_file_with_our_type_gives_neither_ties_nor_proposals(workspace, tmp_path):
    workspace.ingest(table(tmp_path, "theirs.csv", [("Ana", "Bo")]), tie="POSSIBLY_SAME")
    assert pairs(workspace, "POSSIBLY_SAME") == []
    assert pull_records(workspace.context()).records.facts.empty


def test_a_users_graph_is_matched_by_all_its_properties_and_written_only_if_allowed(workspace, cli):
    build(workspace)
    workspace.store.write(
        "MATCH (a:Person {personId: 0}), (b:Person {personId: 59})"
        " CREATE (a)-[:POSSIBLY_SAME {score: 0.9}]->(b) WITH a UNWIND [60, 61] AS id"
        " CREATE (a)-[:friendOf]->(:Person {personId: id, fullName: 'Orla Venmoor',"
        " born: date('1970-03-02'), passport: 'X1234567', place: point({x: 1, y: 2}), vector: [0.1, 0.2]})"
    )
    settings(workspace, mapping())
    before = everything(workspace)
    values = pull_records(workspace.context()).records.values
    assert {"born", "passport", "email"} <= set(values["field"]) and {"gender", "vector"}.isdisjoint(
        values["field"]
    )
    assert "set write = true" in cli("match").stdout
    assert everything(workspace) == before
    settings(workspace, mapping("write = true"))
    matches = workspace.match()
    assert listed(matches)[0] == ("60", "61")
    assert one(workspace, "MATCH ()-[p:POSSIBLY_SAME]->() WHERE p.why IS NULL RETURN count(p)") == 1
    with pytest.raises(InputError, match="graph of your own"):
        workspace.match(merge_above=0.9)
    workspace.clean()
    assert everything(workspace)[:2] == before[:2]


def test_an_open_desk_follows_mutes_merges_and_verdicts_of_different(workspace, tmp_path, scores):
    def in_queue(session):
        session.overview()
        pages = range(1, session.queue(Filters())["pages"] + 1)
        found = [lead for page in pages for lead in session.queue(Filters(), page)["leads"]]
        return {(lead["a_id"], lead["b_id"], lead["score"], lead["same_person"]) for lead in found}

    workspace.ingest(twinned(tmp_path))
    leads = workspace.score(limit=40)
    hidden, merged, muted = (listed(leads)[at] for at in (2, 12, 25))
    scores |= {hidden: 0.95}
    workspace.match()
    desk = Session(workspace)
    for verdict in (("different", *hidden), ("same", *merged), ("mute", muted[0])):
        before = in_queue(desk)
        workspace.review(*verdict)
        assert before != in_queue(desk) == in_queue(Session(workspace)), verdict
        assert desk.overview()["out_of_date"] == workspace.leads().attrs["out_of_date"]
