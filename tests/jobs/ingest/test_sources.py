import random
from datetime import UTC, date, datetime

import networkx as nx
import pandas as pd
import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st
from support.graphs import contents, one, pairs, table, write

from tiefinder import InputError

PREFIXES = """@prefix p: <http://example.org/people/> . @prefix v: <http://example.org/vocab/> .
@prefix foaf: <http://xmlns.com/foaf/0.1/> . @prefix xsd: <http://www.w3.org/2001/XMLSchema#> .
@prefix rdfs: <http://www.w3.org/2000/01/rdf-schema#> .
"""


def turtle(folder, name, body):
    return write(folder, name, PREFIXES + body)


def wipe(workspace):
    workspace.query("MATCH (n) DETACH DELETE n", write=True)


def test_a_load_ends_with_counts_and_loading_twice_changes_nothing(workspace, cli, tmp_path):
    ties = table(tmp_path, "ties.csv", [("007", "7"), ("7", "x"), ("7", "x")])
    assert "3 Person" in cli("loaders", "ingest", ties).stdout
    before = contents(workspace)
    ids = workspace.query("MATCH ()-[r]->() RETURN elementId(r) AS id ORDER BY id")
    workspace.ingest(ties)
    assert contents(workspace) == before
    assert workspace.query("MATCH ()-[r]->() RETURN elementId(r) AS id ORDER BY id").equals(ids)
    facts = workspace.query("MATCH (a)-[r:KNOWS]->(b) RETURN a.id, b.id, r.source, r.row ORDER BY r.row")
    assert facts.values.tolist() == [
        ["007", "7", "ties.csv", 2],
        ["7", "x", "ties.csv", 3],
        ["7", "x", "ties.csv", 4],
    ]


def test_one_broken_file_leaves_the_database_as_it_was(workspace, cli, tmp_path):
    workspace.ingest(table(tmp_path, "old.csv", [("a", "b")]))
    before = contents(workspace)
    good, broken = table(tmp_path, "new.csv", [("c", "d")]), turtle(tmp_path, "broken.ttl", "p:a foaf:knows")
    result = cli("loaders", "ingest", good, broken, ok=False)
    assert "broken.ttl" in result.stderr.splitlines()[-1]
    assert contents(workspace) == before
    assert workspace.sources()["name"].tolist() == ["old.csv"]


ROWS = st.lists(
    st.tuples(st.sampled_from("abcde"), st.sampled_from("vwxyz"), st.sampled_from([1, 2.5])), min_size=1
)


@settings(max_examples=8, suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(first=ROWS, second=ROWS, other=ROWS)
def test_reloading_and_removing_end_in_the_graph_of_a_clean_load(workspace, tmp_path, first, second, other):
    def file(name, rows):
        return table(tmp_path, name, rows, "source,target,weight")

    wipe(workspace)
    workspace.ingest(file("other.csv", other))
    alone = contents(workspace)
    workspace.ingest(file("ties.csv", second))
    clean = contents(workspace)
    workspace.ingest(file("ties.csv", first))
    workspace.ingest(file("ties.csv", second))
    assert contents(workspace) == clean
    workspace.remove("ties.csv")
    assert contents(workspace) == alone


def test_values_keep_their_types_and_their_sources(workspace, tmp_path):
    first = turtle(
        tmp_path,
        "first.ttl",
        """p:orla a foaf:Person ; foaf:name "Orla" ; foaf:nick "Orly", "Ven" ; v:desk 14, "annex" ; v:age 37 ;
           v:born "1980-02-03"^^xsd:date ; v:seen "2020-01-01T10:00:00+02:00"^^xsd:dateTime .""",
    )
    workspace.ingest(first)
    workspace.ingest(
        turtle(tmp_path, "second.ttl", 'p:orla a foaf:Person, v:Pilot ; foaf:nick "Moorhen", "Ven" .')
    )
    row = workspace.query(
        "MATCH (p:Person:Pilot) RETURN p.nick, p.desk, p.age, p.born, p.seen, p._sources"
    ).iloc[0]
    assert row.tolist() == [
        ["Moorhen", "Orly", "Ven"],
        ["14", "annex"],
        37,
        date(1980, 2, 3),
        datetime(2020, 1, 1, 8, tzinfo=UTC),
        ["first.ttl", "second.ttl"],
    ]
    workspace.remove("second.ttl")
    assert one(workspace, "MATCH (p:Person) WHERE NOT p:Pilot RETURN p.nick") == ["Orly", "Ven"]


def test_times_are_stored_as_instants(workspace, tmp_path):
    rows = [("a", "b", "2020-01-01T23:30:00-02:00"), ("b", "c", "1969-07-20T20:17:40.5Z"), ("c", "d", "")]
    workspace.ingest(table(tmp_path, "calls.csv", rows, "source,target,time"))
    times = workspace.query("MATCH ()-[r]->() RETURN toString(r.time) AS time ORDER BY r.row")["time"]
    assert times.fillna("").tolist() == ["2020-01-02T01:30:00Z", "1969-07-20T20:17:40.5Z", ""]


def test_an_ontology_in_another_source_is_followed(workspace, tmp_path):
    workspace.ingest(turtle(tmp_path, "terms.ttl", "v:Pilot rdfs:subClassOf foaf:Person ."))
    workspace.ingest(turtle(tmp_path, "crew.ttl", "p:orla a v:Pilot ."))
    assert one(workspace, "MATCH (p:Person:Pilot) RETURN count(p)") == 1


def test_files_that_share_a_name_are_two_sources_and_a_moved_file_is_one(workspace, tmp_path):
    workspace.ingest(table(tmp_path, "north/ties.csv", [("a", "b")]))
    south = table(tmp_path, "south/ties.csv", [("c", "d")])
    workspace.ingest(south)
    workspace.ingest(south.rename(tmp_path / "moved.csv"))
    assert workspace.sources()["name"].tolist() == ["south/ties.csv", "ties.csv"]
    assert pairs(workspace, "KNOWS") == [("a", "b"), ("c", "d")]


def test_bare_numbers_in_use_need_join_or_namespace(workspace, tmp_path):
    first, second = table(tmp_path, "a.csv", [(1, 2)]), table(tmp_path, "b.csv", [(2, 3)])
    workspace.ingest(first)
    with pytest.raises(InputError, match=r"--join.*--namespace"):
        workspace.ingest(second)
    workspace.ingest(second, namespace="b")
    workspace.ingest(second)
    assert one(workspace, "MATCH (p:Person) RETURN count(p)") == 4
    workspace.ingest(second, join=True)
    assert one(workspace, "MATCH (p:Person) RETURN count(p)") == 3
    wipe(workspace)
    workspace.ingest(first, second)
    assert one(workspace, "MATCH (p:Person) RETURN count(p)") == 3


def test_one_key_with_two_names_stops_the_load(workspace, tmp_path):
    workspace.ingest(table(tmp_path, "a.csv", [("k1", "Orla Venmoor")], "id,name"))
    workspace.ingest(table(tmp_path, "same.csv", [("k1", "ORLA VENMOOR")], "id,name"))
    with pytest.raises(InputError, match="'Tavi' here, but 'Orla Venmoor'"):
        workspace.ingest(table(tmp_path, "b.csv", [("k1", "Tavi")], "id,name"))


@pytest.mark.parametrize(
    "name", ["a`b", "x\\u0060}]->(b) DETACH DELETE a //", "<<types>> $from", "_tiefinder"]
)
def test_names_of_any_spelling_stay_data(workspace, name):
    frame = pd.DataFrame({"source": ["a"], "target": ["b"], "kind": [name], name: ["kept"]})
    workspace.ingest(frame)
    stored = one(workspace, "MATCH (:Person)-[r]->(:Person) RETURN properties(r)")
    assert stored["source_tiefinder" if name == "_tiefinder" else name] == "kept"
    assert workspace.project()["derived_ties"].sum() == 0


def test_what_a_user_added_survives_reload_and_removal(workspace, tmp_path):
    workspace.ingest(table(tmp_path, "ties.csv", [("a", "b"), ("b", "c")]))
    workspace.query(
        "MATCH (a {id: 'a'}) SET a:Watched, a.note = 'mine' CREATE (a)-[:FILED]->(:Case)", write=True
    )
    workspace.ingest(table(tmp_path, "ties.csv", [("a", "c")]))
    assert one(workspace, "MATCH (a:Watched:Person) RETURN a.note") == "mine"
    workspace.remove("ties.csv")
    assert one(workspace, "MATCH (p:Person) RETURN count(p)") == 0
    assert one(workspace, "MATCH (a:Watched)-[:FILED]->(:Case) RETURN a.note") == "mine"


def test_aliases_merge_survive_reloads_and_can_be_undone(workspace, tmp_path):
    ties = table(tmp_path, "ties.csv", [("Orla", "Tavi"), ("Orlah", "Ysolde"), ("O. V.", "Orla")])
    workspace.ingest(ties)
    apart = contents(workspace)
    workspace.ingest(table(tmp_path, "aliases.csv", [("Orlah", "Orla"), ("O. V.", "Orlah")], "alias,same_as"))
    merged = contents(workspace)
    assert pairs(workspace, "KNOWS") == [("Orla", "Orla"), ("Orla", "Tavi"), ("Orla", "Ysolde")]
    assert one(workspace, "MATCH (p {id: 'Orla'}) RETURN p.aliases") == ["O. V.", "Orlah"]
    workspace.remove("ties.csv")
    workspace.ingest(ties)
    assert contents(workspace) == merged
    workspace.remove("aliases.csv")
    assert contents(workspace) == apart


def test_an_alias_for_nobody_is_refused(workspace, tmp_path):
    workspace.ingest(table(tmp_path, "ties.csv", [("Orla", "Tavi")]))
    with pytest.raises(InputError, match="nobody has the id 'Orl'"):
        workspace.ingest(table(tmp_path, "aliases.csv", [("Orl", "Orla")], "alias,same_as"))


def test_numbered_files_are_snapshots_in_order(workspace, tmp_path):
    for number in (10, 2, 1):
        table(tmp_path, f"series/phase{number}.csv", [("a", f"b{number}")])
    workspace.ingest(tmp_path / "series")
    listed = workspace.sources()[["name", "snapshot"]].values.tolist()
    assert listed == [["phase1.csv", 1], ["phase2.csv", 2], ["phase10.csv", 3]]


def test_a_dry_run_loads_nothing_and_drafts_a_mapping_that_loads(workspace, cli, tmp_path):
    ties = table(tmp_path, "ties.csv", [("a", "b")])
    (mapping,) = cli.json("loaders", "ingest", ties, "--dry-run")["mappings"]
    assert workspace.sources().empty
    cli("loaders", "ingest", ties, "--mapping", mapping)
    assert pairs(workspace, "KNOWS") == [("a", "b")]


def test_batches_that_are_written_together_never_deadlock(workspace, tmp_path, caplog):
    """The driver would try again a second later, so the only sign is its warning."""
    rows = [(f"p{a}", f"p{b}") for a, b in nx.barabasi_albert_graph(4000, 11, seed=0).edges]
    random.Random(0).shuffle(rows)
    with caplog.at_level("WARNING", "neo4j"):
        for version in (rows, [("new", "first"), *rows[2:], *rows[:1]]):
            workspace.ingest(table(tmp_path, "ties.csv", version))
    assert not [record.message for record in caplog.records if "retried" in record.message]
    stored = one(workspace, "MATCH (a)-[r:KNOWS]->(b) WITH a, b ORDER BY r.row RETURN collect([a.id, b.id])")
    assert list(map(tuple, stored)) == version
