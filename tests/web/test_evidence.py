import shutil

import pytest
from scipy.special import logit
from support.graphs import circles, settings, table

MAPPING = """
[graph]
label = "Staff Member"
key = "number"
attributes = ["desk"]
write = {write}
ties = {{ WROTE_TO = "contact" }}
memberships = [{{ type = "IN", label = "Team" }}]
"""


def pairs(page):
    return [(lead["a_name"], lead["b_name"]) for lead in page["leads"]]


def test_a_lead_shows_what_joins_the_pair_with_or_without_its_model(workspace, api, tmp_path):
    ties = circles()
    faiths = [(f"p{number:03}", f"Faith {number // 10}") for number in range(60)]
    workspace.ingest(table(tmp_path, "ties.csv", ties))
    workspace.ingest(table(tmp_path, "faiths.csv", faiths), to_type="Knowledge")
    workspace.store.write(
        "MATCH (a)-[old:HAS_KNOWLEDGE]->(b) "
        "CREATE (a)-[new:HAS_RELIGION]->(b) SET new = properties(old) DELETE old"
    )
    leads = workspace.score()
    best = leads.iloc[0]
    assert leads.attrs["runs"][0].left_out == ["HAS_RELIGION"]
    lead = api("queue")["leads"][0]
    terms = api.about("terms", lead)["terms"]
    assert sum(term["log_odds"] for term in terms) == pytest.approx(logit(best["score"]), abs=1e-4)

    shutil.rmtree(workspace.home.models)
    assert "workspace that scored it" in api.about("terms", lead, 400)["error"]
    found = api.about("pair", lead)
    a, b = ({end for tie in ties if name in tie for end in tie} for name in (best["a_name"], best["b_name"]))
    account = found["account"]
    drawn = {node["name"] for node in account["nodes"][2:]}
    facts = [fact for point in account["points"] for fact in point["facts"]]
    assert drawn and drawn <= a & b and [count["number"] for count in account["counts"]] == [len(a & b)]
    assert found["lead"]["why"] == best["why"] and len(facts) == 2 * len(drawn)
    assert all(ties[fact["row"] - 2] == (fact["a_name"], fact["b_name"]) for fact in facts)


def test_verdicts_shift_no_page_and_can_be_undone_when_their_people_are_gone(workspace, api, tmp_path):
    workspace.ingest(table(tmp_path, "ties.csv", circles()))
    workspace.score()
    first = api("queue")
    second = api("queue", page=2, listing=first["listing"])
    lead = first["leads"][0]
    api.review("reject", lead)
    assert pairs(api("queue", page=2, listing=first["listing"])) == pairs(second)
    assert api("queue", listing=first["listing"])["leads"][0]["verdict"]["verdict"] == "rejected"
    assert api("queue")["total"] == first["total"] - 1

    workspace.remove("ties.csv")
    assert api("queue")["total"] == 0
    assert pairs(api("queue", verdict="rejected")) == pairs(first)[:1]
    assert api.about("pair", lead)["ends"] is None
    api.review("undo", lead)
    assert workspace.verdicts().empty


def test_a_verdict_is_of_the_kind_on_screen(workspace, api, tmp_path):
    rows = [(*pair, "friend" if number % 2 else "trade") for number, pair in enumerate(circles())]
    workspace.ingest(table(tmp_path, "ties.csv", rows, "source,target,kind"))
    leads = workspace.score(all_kinds=True).sort_values("score", ascending=False)
    weaker = leads[leads.duplicated(["a_key", "b_key"])].iloc[0]
    (stronger,) = api.about("pair", weaker)["other_leads"]
    assert api.review("confirm", weaker)["verdict"]["kind"] == weaker["kind"] != stronger["kind"]


def test_a_mapped_graph_with_leads_to_groups(workspace, api):
    workspace.store.write(
        """
        UNWIND range(0, 59) AS n
        CREATE (p:`Staff Member` {number: n, name: 'p' + n, desk: 9007199254740993, salary: 1})
        WITH p, n UNWIND [n / 10, 6 + n / 5] AS team WITH p, n, team WHERE (n + team) % 7 <> 0
        MERGE (t:Team {name: toString(team)}) CREATE (p)-[:IN]->(t)
        """
    )
    workspace.store.write(
        """
        UNWIND $ties AS tie MATCH (a:`Staff Member` {number: tie[0]}), (b:`Staff Member` {number: tie[1]})
        CREATE (a)-[:WROTE_TO]->(b), (a)-[:OWES]->(b)
        """,
        ties=[[int(end[1:]) for end in tie] for tie in circles()],
    )
    settings(workspace, MAPPING.format(write="true"))
    workspace.score(kind="IN")
    # Each team's name is also a person's number.
    lead = api("queue")["leads"][0]
    found = api.about("pair", lead)
    assert [end["is_person"] for end in found["ends"]] == [True, False] and found["account"]["points"]
    assert api.about("terms", lead)["log_odds"] == pytest.approx(logit(lead["score"]), abs=1e-4)
    assert api.review("confirm", lead)["verdict"]["b_key"] == lead["b_key"]
    person = api("person", key=lead["a_key"])
    assert person["attributes"] == [["desk", ["9007199254740993"]]]
    kinds = [ties["listed_as"] for ties in person["ties"] if ties["others"][0]["facts"]]
    assert kinds[:3] == ["confirmed:IN", "stated:WROTE_TO", "stated:IN"]

    settings(workspace, MAPPING.format(write="false"))
    assert not api("overview")["writable"]
    assert "write = true" in api.review("undo", lead, 400)["error"]


def test_a_date_that_python_cannot_hold_stops_neither_their_page_nor_an_erasure(workspace, api, tmp_path):
    workspace.ingest(table(tmp_path, "ties.csv", [("Orla Venn", "Tavi Lorne")]))
    workspace.store.write(
        "MATCH (n {id: 'Orla Venn'}) SET n.born = date('0000-01-01'), n.note = 'with Tavi Lorne', "
        "n.seen = [date('2020-01-31'), date('0000-02-01')]"
    )
    shown = dict(api("person", key=api("people", search="orla")[0]["key"])["attributes"])
    assert (shown["born"], shown["seen"]) == (["0000-01-01"], ["2020-01-31", "0000-02-01"])
    assert "your own note" in str(workspace.erase("Tavi Lorne", agree=True).staying)
