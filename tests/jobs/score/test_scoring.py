import random
from itertools import combinations

import numpy as np
import pandas as pd
import pytest
from scipy.special import logit
from support.data import real_data
from support.graphs import circles, contents, one, pairs, settings, table

from tiefinder import InputError, TooLittleDataError
from tiefinder.cypher import ready_made
from tiefinder.jobs.score import job

COMPARED = ["rank", "a_id", "b_id", "kind", "score", "why"]


def ends(leads):
    return [tuple(sorted(pair)) for pair in zip(leads["a_id"], leads["b_id"], strict=True)]


def clubs(count=12, size=6, seed=0):
    """Clubs that overlap with their neighbours."""
    chance = random.Random(seed)
    return [
        (f"p{person:03}", f"Club {club}")
        for club in range(count)
        for person in chance.sample(range(club * 4, club * 4 + 10), size)
    ]


def test_the_main_job_on_profiles_in_terror(workspace, cli):
    assert "244 Person" in cli("loaders", "ingest", real_data("terroristrel")).stdout
    known = set(pairs(workspace, "COLLEAGUE|FAMILY|CONTACT|CONGREGATE"))
    assert len(known) == 840
    cli("score")
    rows = cli.json(
        "query",
        "MATCH (a:Person)-[p:PREDICTED]->(b:Person) "
        "RETURN a.name, b.name, p.kind, p.score, p.why ORDER BY p.rank LIMIT 10",
    )
    scores = [row["p.score"] for row in rows]
    assert len(rows) == 10 and scores == sorted(scores, reverse=True) and 0 < scores[-1] <= scores[0] <= 1
    assert all(
        row["p.kind"] in ("COLLEAGUE", "FAMILY", "CONTACT", "CONGREGATE") and row["p.why"] for row in rows
    )
    predicted = pairs(workspace, "PREDICTED")
    assert len(set(predicted)) == len(predicted) and not known & set(predicted)
    assert all(a != b for a, b in predicted)


def test_a_withheld_tie_ranks_first_and_explains_itself(workspace, cli, tmp_path):
    clique = [pair for pair in combinations("abcdefghijkl", 2) if pair != ("c", "g")]
    workspace.ingest(table(tmp_path, "ties.csv", circles(density=0.5) + clique))
    lead = workspace.score().iloc[0]
    assert (lead["a_id"], lead["b_id"], lead["kind"], lead["rank"]) == ("c", "g", "KNOWS", 1)
    found = cli.json("explain", "G", "c")
    assert found["score"] == pytest.approx(lead["score"]) and found["why"] == lead["why"]
    assert sum(term["log_odds"] for term in found["terms"]) == pytest.approx(logit(lead["score"]), abs=1e-4)
    row = len(circles(density=0.5)) + clique.index(("a", "c")) + 2
    assert {"a_name": "a", "b_name": "c", "source": "ties.csv", "row": row}.items() <= next(
        fact for fact in found["facts"] if (fact["a_name"], fact["b_name"]) == ("a", "c")
    ).items()
    assert "ties.csv" in cli("explain", "c", "g").stdout
    assert cli.json("explain", "a", "p000")["score"] < 0.1
    assert "This is a lead" in found["account"]["claim"]
    assert workspace.explain("a", "c").account.claim.startswith("The records already tie a to c, so")


def test_leads_do_not_depend_on_the_order_of_loading_or_on_earlier_leads(workspace, tmp_path):
    ties, members = circles(), clubs()
    workspace.ingest(table(tmp_path, "ties.csv", ties))
    workspace.ingest(table(tmp_path, "clubs.csv", members), to_type="Organization")
    first = workspace.score(seed=3)[COMPARED]
    assert workspace.score(seed=3)[COMPARED].equals(first)
    assert workspace.score(seed=3, write=False)[COMPARED].equals(first)
    workspace.query("MATCH (n) DETACH DELETE n", write=True)
    workspace.ingest(table(tmp_path, "clubs.csv", members[::-1]), to_type="Organization")
    workspace.ingest(table(tmp_path, "ties.csv", [pair[::-1] for pair in ties[::-1]]))
    assert workspace.score(seed=3)[COMPARED].equals(first)
    assert workspace.leads()[COMPARED].values.tolist() == first.values.tolist()


def test_a_run_replaces_only_its_own_job_and_leads_keep_their_first_sighting(workspace, tmp_path):
    rows = [(*pair, "friend" if number % 2 else "trade") for number, pair in enumerate(circles())]
    workspace.ingest(table(tmp_path, "ties.csv", rows, "source,target,kind"))
    workspace.score(all_kinds=True, limit=7)
    workspace.score(limit=5)
    workspace.score(limit=9)
    leads = workspace.leads()
    assert leads["job"].value_counts().to_dict() == {"any": 9, "FRIEND": 7, "TRADE": 7}
    assert workspace.leads(job="any")["new"].tolist() == [False] * 5 + [True] * 4
    assert not set(ends(leads[leads["job"] == "TRADE"])) & set(pairs(workspace, "TRADE"))
    person = leads["a_id"][0]
    assert all(person in pair for pair in ends(workspace.leads(person=person)))
    assert set(workspace.leads(kind="friend")["kind"]) == {"FRIEND"}


def test_with_memberships_alone_colleagues_or_memberships_are_predicted(workspace, cli, tmp_path):
    workspace.ingest(table(tmp_path, "clubs.csv", clubs()), to_type="Organization")
    leads = workspace.score()
    assert leads.attrs["runs"][0].predicted == ["COLLEAGUE"]
    assert len(leads) and not set(ends(leads)) & set(pairs(workspace, "COLLEAGUE"))
    lead = workspace.score(kind="member_of").iloc[0]
    assert (lead["a_id"], lead["b_id"]) not in clubs()
    assert (
        one(
            workspace,
            "MATCH (:Person)-[p:PREDICTED {kind: 'MEMBER_OF', rank: 1}]->(g:Organization) RETURN g.id",
        )
        == lead["b_id"]
    )
    assert workspace.explain(lead["b_id"], lead["a_id"]).score == pytest.approx(lead["score"])
    workspace.review("reject", lead["a_id"], lead["b_id"])
    assert ends(lead.to_frame().T)[0] not in ends(workspace.score(kind="MEMBER_OF"))

    parameters = {"person": leads["a_id"][0], "a": leads["a_id"][0], "b": leads["b_id"][0]}
    parameters |= {"subject": parameters["a"], "subjects": list(leads["a_id"].unique()[:20])}
    assert len(ready_made()) == 7
    for name in ready_made():
        assert len(workspace.query(name, parameters)), name
    assert cli.json("query", "leads_for_person", "--param", f"person={parameters['a']}")[0]["score"] > 0


def test_a_graph_too_small_says_so(workspace, cli, tmp_path):
    assert "no people" in cli("score", ok=False).stderr
    workspace.ingest(table(tmp_path, "ties.csv", [("a", "b"), ("b", "c")]))
    with pytest.raises(TooLittleDataError, match="too few"):
        workspace.score()
    with pytest.raises(InputError, match="It has: KNOWS"):
        workspace.score(kind="FAMILY")


def test_no_write_and_chosen_pairs_publish_nothing(workspace, tmp_path):
    ties = circles()
    workspace.ingest(table(tmp_path, "ties.csv", ties))
    before = contents(workspace)
    best = workspace.score(write=False).iloc[0]
    chosen = pd.DataFrame([(best["b_id"], best["a_id"]), ties[0]], columns=["source", "target"])
    scored = workspace.score(pairs=chosen)
    assert scored["score"][0] == pytest.approx(best["score"]) and scored["recorded"].tolist() == [False, True]
    assert contents(workspace) == before
    assert workspace.explain(best["a_id"], best["b_id"]).score == pytest.approx(best["score"])
    with pytest.raises(InputError, match="row 2: 'zz' fits nobody"):
        workspace.score(pairs=table(tmp_path, "pairs.csv", [("p001", "zz")]))


def test_sensitive_attributes_and_excluded_kinds_stay_out(workspace, tmp_path):
    people = [(f"p{number:03}", f"faith {number % 4}", f"trade {number // 10}") for number in range(60)]
    workspace.ingest(
        table(tmp_path, "ties.csv", circles()), table(tmp_path, "people.csv", people, "id,religion,trade")
    )
    leads = workspace.score()
    assert leads.attrs["runs"][0].left_out == ["religion"]
    assert workspace.explain("p000", "p001").shared_attributes == ["trade: trade 0"]
    workspace.ingest(
        table(tmp_path, "feuds.csv", [("p000", f"p05{each}") for each in range(9)]), tie="enmity"
    )
    settings(workspace, '[ties]\nexclude = ["Enmity"]')
    assert np.array_equal(workspace.score()["score"], leads["score"])
    settings(workspace, '[model]\nsensitive = ["religion"]')
    assert workspace.score().attrs["runs"][0].left_out == []
    assert "religion: faith 0" in workspace.explain("p000", "p004").shared_attributes


def test_verdicts_inform_the_next_run_and_outlive_their_sources(workspace, cli, tmp_path):
    ties = table(tmp_path, "ties.csv", circles())
    workspace.ingest(ties)
    first = workspace.score()
    confirmed, rejected, unsure = ends(first)[:3]
    cli("review", "unsure", *unsure)
    assert workspace.score()[COMPARED].equals(first[COMPARED])
    cli("review", "confirm", *confirmed, "--note", "seen together", "--by", "desk 4")
    cli("review", "reject", *rejected)
    assert rejected not in ends(workspace.leads())

    workspace.remove("ties.csv")
    workspace.ingest(ties)
    workspace.ingest(table(tmp_path, "new.csv", [("twin", "p059")]))
    workspace.ingest(table(tmp_path, "aliases.csv", [(rejected[0], "twin")], "alias,same_as"))
    homes = {rejected[0]: "twin"}
    confirmed, rejected = (
        tuple(sorted(homes.get(end, end) for end in pair)) for pair in (confirmed, rejected)
    )
    assert not {confirmed, rejected} & set(ends(workspace.score()))
    assert pairs(workspace, "CONFIRMED {by: 'desk 4', note: 'seen together'}") == [confirmed]
    cli("review", "undo", *confirmed)
    assert pairs(workspace, "CONFIRMED") == [] and confirmed in ends(workspace.score())
    assert sorted(row["verdict"] for row in cli.json("review", "list")) == ["rejected", "unsure"]


def test_queries_are_read_only_unless_asked(workspace, cli):
    assert "--write" in cli("query", "CREATE (:Note)", ok=False).stderr
    cli("query", "CREATE (:Note {at: date('2020-02-03'), text: '\\u001b[31m'})", "--write")
    assert cli.json("query", "MATCH (n:Note) RETURN n.at AS at") == [{"at": "2020-02-03"}]
    assert "\x1b" not in cli("query", "MATCH (n:Note) RETURN n.text").stdout
    assert "Invalid input" in cli("query", "MTCH", ok=False).stderr


def test_working_notes_never_reach_a_reason_and_small_slips_get_help(workspace, tmp_path):
    people = [(f"p{at:03}", f"Person {at} Brandt", f"secret {at // 10}") for at in range(60)]
    workspace.ingest(
        table(tmp_path, "ties.csv", circles()), table(tmp_path, "people.csv", people, "id,name,Notes")
    )
    assert not workspace.score()["why"].str.contains("secret").any()
    assert workspace.explain("p000", "p001").shared_attributes == []
    with pytest.raises(InputError, match="Similar: 'Person 1 Brandt'"):
        workspace.leads(person="person 1 brant")
    assert len(workspace.score(pairs=table(tmp_path, "pairs.csv", [("p000", "p059")], "a,b"))) == 1
    with pytest.raises(InputError, match="parameter cannot be sent"):
        workspace.query("RETURN $x", {"x": object()})


def test_a_node_that_became_someone_else_during_the_run_gets_no_lead(workspace, tmp_path, monkeypatch):
    workspace.ingest(table(tmp_path, "ties.csv", clubs(), "person,organization"), to_type="Organization")
    leads = workspace.score(write=False)
    gone = leads["a_id"][0]
    publish = job.publish

    def replace_and_publish(*arguments):
        workspace.query("MATCH (p:Person {id: $id}) SET p._key = 'another'", {"id": gone}, write=True)
        publish(*arguments)

    monkeypatch.setattr(job, "publish", replace_and_publish)
    workspace.score()
    assert pairs(workspace, "PREDICTED") == sorted(pair for pair in ends(leads) if gone not in pair)
