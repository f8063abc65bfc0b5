"""Calls, mail and payments between the things that people hold. All of it is invented."""

import pandas as pd
import pytest
from support.graphs import circles

from tiefinder.cypher import quoted
from tiefinder.graph.browse import survey
from tiefinder.graph.project.pairs import read_pairs

ODD = ' `"""\\u0060 \n # {{ x }}'
# People 0 to 29 each hold a thing. Three of them also hold thing 30, and person 0 is recorded thrice.
HOLDERS = """
UNWIND range(0, 29) AS n CREATE (:Person {{id: n, name: 'P' + n}})-[:{holds}]->(:{thing} {{id: n}})
WITH count(*) AS made CREATE (board:{thing} {{id: 30}})
WITH board MATCH (p:Person)-[:{holds}]->(own) WHERE p.id < 3 CREATE (p)-[:{holds}]->(board)
WITH p, own WHERE p.id = 0 CREATE (p)-[:{holds}]->(own), (p)-[:{holds}]->(own)
"""
PAIRS = (
    "UNWIND [[0, 1], [1, 0], [4, 5], [30, 6], [7, 30]] AS p MATCH (x:{0} {{id: p[0]}}), (y:{0} {{id: p[1]}}) "
)
BOTH = {(0, 1), (4, 5)}


def hold(workspace, thing, holds="HAS"):
    workspace.store.write(HOLDERS.format(thing=quoted(thing), holds=quoted(holds)))


def proposed(workspace):
    """By kind: whether it is direct, and its pairs."""
    workspace.init(label="Person", overwrite=True)
    ids, layout = (
        dict(workspace.store.read("MATCH (p:Person) RETURN id(p), p.id")),
        workspace.context().layout,
    )

    def pairs(kind):
        found = read_pairs(workspace.store, layout, kind, [])
        return {tuple(sorted(map(ids.get, pair))) for pair in zip(*found.values(), strict=True)}

    return {kind.name: (kind.direct, pairs(kind)) for kind in layout.kinds if kind.name != "CONGREGATE"}


@pytest.mark.parametrize(
    ("thing", "holds", "between", "kinds"),
    [
        (
            "Phone",
            "HAS_PHONE",
            "(x)<-[:CALLER]-(:PhoneCall)-[:CALLED]->(y), (x)-[:PAID]->(y)",
            {"CONTACT": (True, BOTH), "PAYMENT": (False, BOTH)},
        ),
        (f"Gerät{ODD}", f"hat{ODD}", f"(x)-[:{quoted('called' + ODD)}]->(y)", {"CONTACT": (True, BOTH)}),
        ("Account", "OWNS", "(x)-[:SENT]->(:Transaction)-[:TO]->(y)", {"PAYMENT": (True, BOTH)}),
        ("Phone", "HAS", "(x)-[:SEEN_AT]->(:Mast)<-[:SEEN_AT]-(y), (x)-[:REPLACED]->(y)", {}),
        ("Phone", "HAS_CONTACT", "(x)-[:CALLED]->(y)", {}),
    ],
    ids=["by a call", "directly", "payments", "no contact", "address books"],
)
def test_what_passes_between_held_things(workspace, thing, holds, between, kinds):
    hold(workspace, thing, holds)
    workspace.store.write(f"{PAIRS.format(quoted(thing))} CREATE {between}")
    assert proposed(workspace) == kinds


def test_mail_ties_the_sender_to_each_of_a_few_recipients(workspace, monkeypatch):
    monkeypatch.setattr(survey, "SAMPLE", 20)
    hold(workspace, "EmailAddress")
    workspace.store.write(
        "UNWIND [[3, range(4, 29), 'Email'], [0, [1, 2], 'Email'], [8, [9], 'Chat']] AS each"
        " MATCH (x:EmailAddress {id: each[0]}), (named:Person {id: 20})"
        " CREATE (x)-[:SENT]->(e:$(each[2]))-[:MENTIONS]->(named)"
        " WITH e, each UNWIND each[1] AS to MATCH (y:EmailAddress {id: to})"
        " CREATE (e)-[:$(CASE to WHEN 2 THEN 'CC' ELSE 'TO' END)]->(y)"
    )
    # Beyond the sample of both its types, and with no mailbox at one end.
    workspace.store.write(
        "MATCH (x:EmailAddress {id: 0}) FOREACH (_ IN range(1, 30) | CREATE (x)-[:SENT]->(:Email)-[:TO]->(x))"
        " WITH x MATCH (y:EmailAddress {id: 29}), (a:Person {id: 10}),"
        " (b:Person {id: 11}), (c:Person {id: 12})"
        " CREATE (x)-[:SENT]->(:Sms)-[:TO]->(y), (a)-[:MADE]->(call:Call)-[:REACHED_TO]->(:Mast),"
        " (b)<-[:CALLEE]-(call)-[:CALLEE]->(c), (b)-[:AT]->(:Meeting)<-[:AT]-(a)"
    )
    assert proposed(workspace) == {
        "CONTACT": (False, {(10, 11)}),
        "COMMUNICATION": (True, {(0, 1), (0, 2), (8, 9), (0, 29), (10, 11), (10, 12)}),
    }


def test_those_who_phoned_are_no_leads_and_a_postcode_tells_least(workspace, cli):
    ties = [[int(a[1:]), int(b[1:])] for a, b in circles()]
    workspace.store.write(
        "UNWIND range(0, 59) AS n MERGE (code:PostCode {name: 'Z' + n % 30})"
        " CREATE (p:Person {id: n, name: 'P' + n})-[:HAS_PHONE]->(:Phone {name: 'T' + n}),"
        " (p)-[:LIVES_AT]->(:Address {name: 'A' + n})-[:IN]->(code)"
    )
    workspace.store.write(
        "UNWIND $ties AS tie MATCH (a:Person {id: tie[0]})-->(x:Phone), (b:Person {id: tie[1]})-->(y:Phone)"
        " FOREACH (_ IN CASE WHEN (a.id + b.id) % 2 = 0 THEN [1] END | CREATE (a)-[:KNOWS]->(b))"
        " FOREACH (_ IN CASE WHEN (a.id + b.id) % 2 = 1 THEN [1] END | CREATE (x)-[:CALLED]->(y))",
        ties=[*ties, [0, 12], [12, 24], [24, 30]],
    )
    assert "[kinds.CONTACT]" in cli("init").stderr
    leads = workspace.score()
    assert {*map(frozenset, ties)}.isdisjoint(map(frozenset, leads[["a_id", "b_id"]].astype(int).to_numpy()))
    # The calls themselves would give away each tie that is hidden for training.
    assert not leads["why"].str.contains("called").any()

    a, b = next(tie for tie in ties if sum(tie) % 2)
    assert workspace.connect(a, b).chains[0].ids == [str(a), f"T{a}", f"T{b}", str(b)]
    assert f"through T{a}, then T{b}" in str([each.why for each in workspace.connect(a).closest])
    workspace.store.write(
        "MATCH (:Address {name: 'A0'})-->(code), (p:Person) WHERE p.id IN [0, 30]"
        " CREATE (p)-[:LIVES_AT]->(code)"
    )
    workspace.init(overwrite=True)
    *real, area = workspace.connect(0, 30).chains
    assert area.ids == ["0", "Z0", "30"]
    assert "Z0 is an area" in area.cautions[0]
    assert real
    assert not any("Z" in each for chain in real for each in chain.ids)

    path = workspace.home.folder / "tiefinder.toml"
    path.write_text(path.read_text().replace("SKIP 2", "SKIP 5").replace("write = false", "write = true"))
    workspace.review("mute", f"T{a}")
    assert not workspace.score(pairs=pd.DataFrame({"a": [a], "b": [b]}))["recorded"].any()
    assert "Your [kinds.CONTACT] is kept" in cli("init", "--overwrite").stderr
    assert "SKIP 5" in workspace.context().settings.kinds["CONTACT"].query
