"""What calls and arrests become in the graph, and what follows a key that is now read otherwise."""

import pytest
from support.graphs import table

from tiefinder.graph.browse.lookup import find_entity
from tiefinder.jobs.network.pull import as_graph, pull_graph
from tiefinder.loaders import reading

CALLS = [("+447700900001", f"07700 90000{n}") for n in (2, 3, 4, 5)] + [("07700900002", "07700900001")]


def test_a_victim_is_in_no_tie_and_no_evidence(workspace, tmp_path):
    rows = [("C1", "P1", "suspect"), ("C1", "P2", "suspect"), ("C1", "P9", "victim"), ("C1", "P8", "witness")]
    workspace.ingest(table(tmp_path, "crimes.csv", rows, "incident_id,person_id,role"))
    workspace.project()
    ties = workspace.store.read("MATCH (a:Person)-[r]->(b:Person) RETURN a.id, type(r), b.id")
    assert list(map(tuple, ties)) == [("P1", "CO_SUSPECT", "P2")]
    context = workspace.context()
    network = as_graph(context, pull_graph(context, projected=True)).network
    seated = {network.names[at] for each in network.groups.values() for at in each.members.nonzero()[0]}
    assert seated == {"P1", "P2"}


def test_the_subscriber_is_watched_until_the_user_says_otherwise(workspace, tmp_path):
    calls = table(tmp_path, "calls.csv", CALLS, "caller,callee")
    marked = "MATCH (p:Person) WHERE p._watched IS NOT NULL RETURN collect(p.id)"
    for watched, expected in (
        (None, ["+447700900001"]),
        (["07700 900003"], ["+447700900003"]),
        ("none", []),
        (None, []),
    ):
        workspace.ingest(calls, watched=watched)
        assert workspace.store.read(marked)[0][0] == expected


def test_verdicts_aliases_and_erasures_follow_respelled_keys(workspace, tmp_path):
    calls = table(tmp_path, "calls.csv", [*CALLS, ("Orla", "07700 900002")], "caller,callee")
    aliases = table(tmp_path, "aliases.csv", [("07700 900004", "Orla")], "alias,same_as")
    with pytest.MonkeyPatch.context() as earlier_version:
        earlier_version.setattr(reading, "refined", lambda tables, *_: tables)
        workspace.ingest(calls, aliases)
    workspace.review("confirm", "07700 900002", "07700 900003")
    workspace.erase("07700 900005", agree=True)
    for files in ([calls], [calls, aliases]):
        workspace.ingest(*files)
        people = workspace.store.read("MATCH (p:Person) RETURN collect(p.id)")[0][0]
        assert sorted(people) == ["+447700900001", "+447700900002", "+447700900003", "Orla"]
        ends = workspace.store.read("MATCH (p)-[:CONFIRMED]-() RETURN collect(p.id)")[0][0]
        assert sorted(ends) == ["+447700900002", "+447700900003"]


def test_a_later_phone_joins_and_any_spelling_finds_it(workspace, tmp_path):
    own, freephone = "+447700900001", "+448009177777"
    first = [(own, f"+4477009001{n:02}") for n in range(30)] + [(own, freephone)]
    later = [("07700 900002", other) for other in ("07700 900100", "07700 900300", "0800 917 7777")]
    holders = [("Orla Venmoor", "07700 900001"), ("Orla Venmoor", "07700 900002")]
    workspace.ingest(table(tmp_path, "first.csv", first, "caller,callee"))
    workspace.ingest(table(tmp_path, "later.csv", later, "caller,callee"))
    workspace.ingest(table(tmp_path, "holders.csv", holders, "Subscriber Name,Phone Number"))
    context = workspace.context()
    for text in ("07700900001", "447700900001", "+44 (0)7700 900001", "0044 7700 900001"):
        found = find_entity(context.store, context.layout, text)
        assert (found.id, found.name) == (own, "Orla Venmoor")
    findings = workspace.audit()
    assert findings.attrs["people"] == 34
    assert findings["subject"][findings["check"] == "hub"].tolist() == [freephone]
    workspace.ingest(table(tmp_path, "bare.csv", [("447700900501", "447700900502")], "caller,callee"))
    counts = workspace.ingest(table(tmp_path, "plus.csv", [("+447700900501", own)], "caller,callee"))
    assert "in another way in bare.csv" in " ".join(counts.attrs["notes"]["plus.csv"])
