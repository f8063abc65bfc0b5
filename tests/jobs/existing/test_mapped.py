"""Scoring, reviewing, auditing and cleaning a graph that tiefinder did not load."""

import tomllib

import msgspec
import pytest
from support.graphs import circles, contents, one, settings, table
from support.users_graph import everything, mapping

from tiefinder.errors import InputError
from tiefinder.settings import Settings

SAME_DESK = """
[kinds.same_desk]
query = "MATCH (a:Person), (b:Person) WHERE a.desk = b.desk AND a.gender = b.gender RETURN a, b;"
direct = true
"""


def pairs_of(leads):
    return [frozenset(map(int, pair)) for pair in zip(leads["a_id"], leads["b_id"], strict=True)]


def test_the_users_graph_is_the_same_after_score_and_clean(theirs, untouched, cli, tmp_path):
    before = everything(theirs)
    settings(theirs, mapping("write = true"))
    scored = theirs.score(limit=30)
    assert pairs_of(theirs.leads()) == pairs_of(scored)
    assert one(theirs, "MATCH ()-[p:PREDICTED]->() RETURN count(p)") == 31
    shown = tomllib.loads(cli("runs", "show").stdout.partition("Its settings were:")[2])
    assert msgspec.convert(shown, Settings) == theirs.context().settings
    groups = theirs.score(kind="HAS_MEMBER", limit=5)
    assert groups["b_id"].str.startswith("Club ").all()
    assert theirs.leads(job="HAS_MEMBER")["b_id"].tolist() == groups["b_id"].tolist()
    assert theirs.explain(groups["a_id"][0], groups["b_name"][0]).job == "HAS_MEMBER"
    theirs.report(tmp_path / "report.html")
    theirs.leads(output=tmp_path / "leads.graphml")
    settings(theirs, mapping('write = true\nprediction_type = "may know"'))
    assert pairs_of(theirs.score(limit=20)) == pairs_of(scored)[:20] == pairs_of(theirs.leads())
    for kept, now in zip(before, everything(theirs), strict=True):
        assert all(each in now for each in kept)
    settings(theirs, mapping())
    removed = cli.json("clean")
    assert (removed["leads"], removed["runs"], removed["models"]) == (55, 3, 2)
    assert everything(theirs) == before
    assert not theirs.home.models.exists()


def test_verdicts_steer_the_next_run_and_outlive_clean(theirs, untouched, cli):
    before = everything(theirs)
    settings(theirs, mapping("write = true"))
    first, second = theirs.score(limit=2).itertuples()
    theirs.review("confirm", first.a_id, first.b_id)
    theirs.review("reject", second.a_name, second.b_name)
    assert theirs.leads(person=first.a_id)["verdict"].tolist() == ["confirmed"]
    assert "Verdicts kept: 2" in cli("clean").stdout
    assert everything(theirs)[1] == before[1]
    judged = {frozenset((int(each.a_id), int(each.b_id))) for each in (first, second)}
    assert judged.isdisjoint(pairs_of(theirs.score()))
    theirs.clean()
    assert theirs.clean(verdicts=True)["verdicts"] == 2
    assert everything(theirs) == before


def test_old_leads_never_feed_training_under_a_type_that_is_mapped(theirs):
    text = mapping("write = true").replace("ties = { ", 'ties = { PREDICTED = "hunch", ')
    settings(theirs, text)
    first = theirs.score(limit=20).attrs["runs"][0]
    settings(theirs, text.replace("write = true", 'prediction_type = "LEAD"'))
    assert theirs.score(limit=20).attrs["runs"][0].fingerprint == first.fingerprint


def test_ties_memberships_and_query_kinds_are_all_read(theirs):
    settings(theirs, mapping() + SAME_DESK)
    leads = theirs.score()
    assert set(leads.attrs["runs"][0].predicted) == {"COLLEAGUE", "FRIEND", "SAME_DESK"}
    known = {frozenset((int(a[1:]), int(b[1:]))) for a, b in circles()}
    assert known.isdisjoint(pairs_of(leads))
    assert not any(a // 10 == b // 10 and a % 2 == b % 2 for a, b in pairs_of(leads))
    explained = theirs.explain("3", "Worker 4")
    assert sorted(explained.shared_groups) == ["Club 1", "Firm 0"]
    assert {"WORKS_AT", "HAS_MEMBER"} <= set(explained.facts["type"])


def test_faults_are_audited_and_do_not_stop_a_run(theirs, cli):
    theirs.store.write(
        "MATCH (a:Person {personId: 1}), (firm:Company {code: 0})"
        " CREATE (a)-[:friendOf]->(nobody:Person {fullName: 'No Key'})-[:WORKS_AT]->(firm),"
        " (a)-[:friendOf]->(:Dog {name: 'Rex'}), (a)-[:friendOf]->(a), (a)-[:LIKES]->(a),"
        " (a)-[:WORKS_AT]->(:Ship {name: 'Tern'}), (:Person {personId: 60, fullName: 'worker 1'})"
    )
    settings(theirs, mapping())
    audited = cli.json("audit")
    assert audited["aliases"] is None
    assert [(each["check"], each["subject"]) for each in audited["findings"]] == [
        ("no key", "No Key"),
        ("likely duplicate", "worker 1 [60] = Worker 1 [1]"),
        ("inconsistent type", "Rex"),
        ("inconsistent type", "Tern"),
        ("self-tie", "Worker 1"),
        ("no ties", "worker 1"),
    ]
    assert "Left out 1 Person node with no personId" in cli("score").stderr
    theirs.store.write("CREATE (:Person {personId: '7', fullName: 'Twin'})")
    assert ("shared key", "7") in theirs.audit().set_index(["check", "subject"]).index
    with pytest.raises(InputError, match="Two people have the key '7'"):
        theirs.score()


def test_a_misspelt_name_is_refused_and_an_absent_one_reported(theirs, cli):
    for right, wrong in {"friendOf": "friendof", "Club": "Clubs", "fullName": "full_name"}.items():
        settings(theirs, mapping().replace(right, wrong))
        with pytest.raises(InputError, match=f"'{wrong}'. Write '{right}'"):
            theirs.score()
    settings(theirs, mapping().replace("friendOf", "SAILS_WITH"))
    assert "no relationship type 'SAILS_WITH'" in cli("audit").stderr


def test_files_are_not_loaded_into_a_users_graph(theirs, tmp_path):
    settings(theirs, mapping("write = true"))
    before = theirs.store.newest_bookmark()
    with pytest.raises(InputError, match="another --workspace"):
        theirs.ingest(table(tmp_path, "ties.csv", circles()))
    assert theirs.store.newest_bookmark() == before


def test_clean_leaves_a_loaded_graph_as_it_was_loaded(workspace, tmp_path):
    members = [(f"p{number:03}", f"Firm {min(number // 5, 8)}") for number in range(60)]
    workspace.ingest(
        table(tmp_path, "ties.csv", circles()), table(tmp_path, "members.csv", members, "person,organization")
    )
    settings(workspace, "[ties]\nmax_group_size = 10")
    loaded, first = contents(workspace), workspace.score(limit=10)
    assert workspace.clean() == {
        "leads": 10,
        "matches": 0,
        "derived_ties": 80,
        "runs": 1,
        "verdicts": 0,
        "models": 1,
        "verdicts_kept": 0,
    }
    assert (contents(workspace), len(workspace.sources())) == (loaded, 2)
    assert workspace.score(limit=10)["score"].tolist() == first["score"].tolist()
    workspace.review("confirm", first["a_id"][0], first["b_id"][0])
    workspace.clean()
    assert one(workspace, "RETURN COUNT { ()-[:CONFIRMED]->() }") == 1
    workspace.clean(verdicts=True)
    assert contents(workspace) == loaded
