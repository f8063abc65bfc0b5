"""Merging records by verdict, keeping them apart, and undoing both. All names are invented."""

import pandas as pd
import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st
from support import users_graph
from support.graphs import circles, contents, one, pairs, table
from support.graphs import settings as set_settings

from tiefinder import InputError
from tiefinder.graph.browse.lookup import find_entity
from tiefinder.jobs.identity.decide import decide, undo_identity
from tiefinder.jobs.identity.steps import merge_above

NAMES = {
    "a1": "Isaude Marrow",
    "a2": "Kestrel Oakhart",
    "a3": "Brannoch Teal",
    "b1": "Izod Marro",
    "b2": "Kes Oakheart",
    "b3": "Ysolde Fairweather",
}
NORTH, SOUTH = ["a1", "a2", "a3"], ["b1", "b2", "b3"]
JOBS = {"a1": "Tarn Mill", "a2": "Tarn Mill", "a3": "Tarn Mill Ltd", "b1": "Fen Co", "b2": "Fen Co"}
MATCHES = [("a1", "b1", 0.99), ("b1", "b3", 0.97), ("a1", "b3", 0.6), ("a2", "b2", 0.95), ("a3", "b1", 0.5)]


def key(id_):
    return f'["Person","{id_}"]'


def roll(folder, name, ids, named=None):
    """`named` are the ids whose names they get."""
    return table(folder, f"{name}.csv", zip(ids, map(NAMES.get, named or ids), strict=True), "id,name")


def employ(workspace, folder, jobs):
    workspace.ingest(table(folder, "jobs.csv", jobs.items(), "person,organization"), to_type="Organization")


@pytest.fixture
def loaded(workspace, tmp_path):
    ties = table(tmp_path, "ties.csv", [("a1", "a2"), ("a1", "a3"), ("a1", "b1")])
    workspace.ingest(roll(tmp_path, "north", NORTH), roll(tmp_path, "south", SOUTH), ties)
    return workspace


def propose(workspace, matches=MATCHES, label="Person", field="id"):
    workspace.store.write(
        f"UNWIND $matches AS m MATCH (a:{label} {{{field}: m[0]}}), (b:{label} {{{field}: m[1]}}) "
        "CREATE (a)-[:POSSIBLY_SAME {score: m[2], why: 'Alike: ' + coalesce(b.name, ''), agreements: [], "
        "conflicts: [], type: 'Person', _tiefinder: 'predicted'}]->(b)",
        matches=matches,
    )


def people(workspace):
    rows = workspace.query("MATCH (n:Person) RETURN n.name, [] + coalesce(n.aliases, [])")
    return {
        name: [each for each in others if each not in NAMES] for name, others in rows.itertuples(index=False)
    }


def found(workspace, text):
    return find_entity(workspace.store, workspace.context().layout, text).id


@settings(max_examples=2, suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(chance=st.randoms(use_true_random=True))
def test_undoing_any_verdicts_in_any_order_restores_the_graph(loaded, tmp_path, chance):
    if not pairs(loaded, "POSSIBLY_SAME"):
        employ(loaded, tmp_path, JOBS)
        propose(loaded)
        loaded.review("confirm", "b1", "b3")
        loaded.project()
    context, before, given = loaded.context(), contents(loaded), {}
    for _ in range(5):
        try:
            verdict = chance.choice(["same", "same", "different"])
            each = decide(context, verdict, *map(key, chance.sample(sorted(NAMES), 2)))
        except InputError:
            continue
        given[each.pair] = each
        aliases = context.aliases()
        assert all(len(each.nodes(aliases)) == 1 + (each.verdict == "different") for each in given.values())
        decided = {each.nodes(aliases) for each in given.values()}
        homes = {frozenset(aliases.get(key(id_), key(id_)) for id_ in match[:2]) for match in MATCHES}
        shown = [frozenset(map(key, pair)) for pair in pairs(loaded, "POSSIBLY_SAME")]
        assert sorted(map(sorted, shown)) == sorted(
            sorted(each) for each in homes - decided if len(each) == 2
        )
    for each in chance.sample(list(given.values()), len(given)):
        undo_identity(context, each.b_key, each.a_key)
    assert contents(loaded) == before


def test_a_merge_from_the_command_line(loaded, cli, tmp_path):
    employ(loaded, tmp_path, JOBS)
    loaded.project()
    loaded.review("reject", "a2", "b2")
    loaded.query("MATCH (n {id: 'b1'}) SET n.flag = 'mine'", write=True)
    before = contents(loaded)
    assert "Isaude Marrow — Izod Marro: same" in cli("review", "same", "izod marro", "a1").stdout
    assert people(loaded)["Isaude Marrow"] == ["Izod Marro"]
    assert {found(loaded, text) for text in ("IZOD MARRO", "isaude marrow", "a1", "b1", key("b1"))} == {"a1"}
    assert pairs(loaded, "COLLEAGUE") == [("a1", "a2"), ("a1", "b2")]
    cli("review", "same", "Tarn Mill Ltd", "Tarn Mill")
    assert found(loaded, "tarn mill ltd") == "Tarn Mill" and ("a2", "a3") in pairs(loaded, "COLLEAGUE")
    assert "only one is a person" in cli("review", "same", "a1", "Fen Co", ok=False).stderr
    assert "Both names mean" in cli("review", "same", "a2", "Kestrel Oakhart", ok=False).stderr

    cli("review", "different", "a2", "b2", "--note", "other birthdays")
    assert [each["verdict"] for each in cli.json("review", "list")] == [
        "rejected",
        "same",
        "same",
        "different",
    ]
    assert "rejected, stands" in cli("review", "undo", "Kes Oakheart", "a2").stderr
    cli("review", "undo", "Izod Marro", "ISAUDE MARROW")
    cli("review", "undo", "Tarn Mill", "Tarn Mill Ltd")
    assert contents(loaded) == before and loaded.verdicts()["verdict"].tolist() == ["rejected"]

    with loaded.context().locked("a scoring run"):
        loaded.review("different", "a3", "b3")
        with pytest.raises(InputError, match="busy with a scoring run"):
            decide(loaded.context(), "same", key("a1"), key("b1"), patience=0)


def test_no_chain_merges_two_who_were_marked_different(loaded, cli, tmp_path):
    propose(loaded)
    loaded.review("different", "a1", "b3", by="Una")
    before, context = contents(loaded), loaded.context()
    rows = [(key(a), key(b), NAMES[a], NAMES[b], score) for a, b, score in MATCHES]
    matches = pd.DataFrame(rows[::-1], columns=["a_key", "b_key", "a_name", "b_name", "score"])
    with pytest.raises(InputError, match=r"For 95%, give 0\.95"):
        merge_above(context, matches, 95)
    step = merge_above(context, matches, 0.9)
    assert step.merged == 2 and "Izod Marro and Ysolde Fairweather were not merged" in step.lines()[0]
    assert f"review undo --step {step.id}" in step.lines()[-1] and step.id in cli("review", "list").stdout
    with pytest.raises(InputError, match="Una marked Isaude Marrow and Ysolde Fairweather as different"):
        loaded.review("same", "b1", "b3")
    with pytest.raises(InputError, match=r"aliases\.csv: the row b3,a3 would merge"):
        loaded.ingest(table(tmp_path, "aliases.csv", [("a3", "b1"), ("b3", "a3")], "alias,same_as"))

    loaded.review("same", "b1", "a3")
    with pytest.raises(InputError, match=r"review undo a1 b1.*review undo b1 a3"):
        loaded.review("different", "a1", "a3")
    loaded.review("different", "a3", "b1")
    assert "Brannoch Teal" in people(loaded)
    loaded.review("undo", "a3", "b1")
    cli("review", "undo", "--step", step.id)
    assert contents(loaded) == before
    assert "No merge is left" in cli("review", "undo", "--step", step.id, ok=False).stderr


def test_a_merge_follows_its_people_and_passes_to_no_stranger(loaded, tmp_path):
    loaded.remove("ties.csv")
    loaded.review("same", "a1", "b1")
    loaded.review("different", "a2", "b2")
    merged = people(loaded)
    loaded.ingest(roll(tmp_path, "south", SOUTH, named=["b2", "b3", "b1"]))
    assert people(loaded) == merged and found(loaded, "b3") == "a1"
    with pytest.raises(InputError, match="as different"):
        loaded.review("same", "a2", "b1")

    loaded.remove("south.csv")
    assert people(loaded)["Isaude Marrow"] == [] and not loaded.verdicts()["in_force"].any()
    with pytest.raises(InputError, match="was 'Izod Marro' and is now 'Corwin Ashdown'"):
        loaded.ingest(table(tmp_path, "west.csv", [("b3", "Corwin Ashdown")], "id,name"))
    loaded.remove("north.csv")
    loaded.ingest(tmp_path / "south.csv", tmp_path / "north.csv")
    assert people(loaded) == merged and loaded.verdicts()["in_force"].all()
    loaded.ingest(tmp_path / "south.csv", namespace="s")
    assert people(loaded) == merged

    assert loaded.clean()["verdicts_kept"] == 2 and people(loaded) == merged
    assert loaded.clean(verdicts=True)["verdicts"] == 2 and len(people(loaded)) == len(NAMES)


def test_the_leads_of_merged_records_are_withdrawn(workspace, tmp_path):
    workspace.ingest(table(tmp_path, "ties.csv", circles()))
    leads = workspace.score()
    a, b = leads.iloc[0][["a_id", "b_id"]]
    workspace.review("same", a, b)
    left = workspace.leads()
    assert 0 < len(left) < len(leads) and left["out_of_date"].all()
    assert not {a, b} & {*left["a_id"], *left["b_id"]}
    workspace.review("undo", a, b)
    assert "records were merged or parted" in workspace.leads().attrs["out_of_date"][0]


def test_erasing_takes_the_merged_and_only_names_the_possible(loaded, tmp_path):
    employ(loaded, tmp_path, JOBS | {"b3": "Isaude Marrow Trust"})
    propose(loaded)
    loaded.review("same", "a1", "b1")
    loaded.review("same", "Isaude Marrow Trust", "Tarn Mill")
    loaded.review("different", "a3", "b1")
    loaded.review("different", "a2", "b2", note="Isaude Marrow knows both")
    erasure = loaded.erase("Izod Marro", agree=True)
    assert erasure.verdicts == 2 and any("may be theirs, Ysolde" in line for line in erasure.staying)
    assert people(loaded).keys() == {NAMES[each] for each in ("a2", "a3", "b2", "b3")}
    stored = str(
        loaded.store.read("MATCH (n) OPTIONAL MATCH (n)-[r]->() RETURN properties(n), properties(r)")
    )
    assert not any(trace in stored for trace in ("Marro", key("a1"), key("b1")))
    merge = loaded.verdicts().iloc[0]
    loaded.review("undo", merge["a_name"], merge["b_name"])
    assert "erased" in one(loaded, "MATCH ({id: 'b3'})-->(firm:Organization) RETURN firm.name")


def test_a_users_own_graph_is_never_merged(workspace):
    users_graph.build(workspace)
    before = users_graph.everything(workspace)[:2]
    set_settings(workspace, users_graph.mapping("write = true"))
    propose(workspace, [(1, 2, 0.9), (3, 4, 0.8)], field="personId")
    with pytest.raises(InputError, match="never merges"):
        workspace.review("same", "1", "2")
    with pytest.raises(InputError, match="never merges"):
        merge_above(workspace.context(), pd.DataFrame(), 0.9)
    count = "MATCH ()-[p:POSSIBLY_SAME]->() RETURN count(p)"
    workspace.review("different", "Worker 1", "2")
    assert one(workspace, count) == 1 and workspace.verdicts()["in_force"].all()
    workspace.review("undo", "2", "1")
    assert one(workspace, count) == 2
    workspace.review("different", "3", "4")
    assert workspace.clean(verdicts=True)["matches"] == 1
    assert users_graph.everything(workspace)[:2] == before
