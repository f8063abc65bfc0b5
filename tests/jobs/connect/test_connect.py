import random
from itertools import combinations, pairwise

import networkx as nx
import pytest
from support import users_graph
from support.graphs import circles, settings, table, write

from tiefinder import InputError
from tiefinder.jobs.connect import vicinity

SEATS = [
    ("Orla", "Small Ltd", "director", "2001-03-03", "2005-06-04"),
    ("Ines", "Small Ltd", "secretary", "2007-03-03", ""),
    ("Ines", "Tiny Ltd", "director", "", ""),
    ("Tavi", "Tiny Ltd", "director", "2009-03-03", ""),
    ("Loner", "Empty Ltd", "director", "", ""),
    *((name, "Agent Ltd", "client", "", "") for name in ("Orla", "Tavi", *(f"c{n}" for n in range(150)))),
]


def routes(chains):
    return [chain.ids for chain in chains]


@pytest.mark.parametrize("budget", [vicinity.ROUND_BUDGET, 6])
def test_a_shortest_chain_is_always_given_and_every_step_is_a_fact(workspace, tmp_path, monkeypatch, budget):
    """With the small budget most nodes count as hubs, so the server must finish the search."""
    monkeypatch.setattr(vicinity, "ROUND_BUDGET", budget)
    monkeypatch.setattr(vicinity, "LARGEST_SUBJECT", budget)
    parts = [nx.gnm_random_graph(50, 55, seed=1), nx.barabasi_albert_graph(30, 2, seed=1), nx.path_graph(14)]
    graph = nx.relabel_nodes(nx.disjoint_union_all(parts), "p{}".format)
    graph.add_edge("p79", "p80")
    graph.remove_nodes_from(list(nx.isolates(graph)))
    workspace.ingest(table(tmp_path, "ties.csv", graph.edges))
    chance = random.Random(budget)
    for a, b in [("p50", "p93"), *chance.sample(list(combinations(sorted(graph), 2)), 12)]:
        found = workspace.connect(a, b)
        assert bool(found.chains) == nx.has_path(graph, a, b) != bool(found.apart)
        if found.chains:
            assert min(len(chain.steps) for chain in found.chains) == nx.shortest_path_length(graph, a, b)
            assert len({*map(tuple, routes(found.chains))}) == len(found.chains)
        for chain in found.chains:
            assert (chain.ids[0], chain.ids[-1]) == (a, b)
            assert nx.is_simple_path(graph, chain.ids)
            for pair, step in zip(pairwise(chain.ids), chain.steps, strict=True):
                assert [{fact.a_id, fact.b_id} for fact in step.facts] == [set(pair)]

    listed = chance.sample(sorted(graph), 6)
    found = workspace.connect(among=listed)
    truth = {frozenset(listed) & part for part in nx.connected_components(graph)} - {frozenset()}
    assert found.exhaustive
    assert set(map(frozenset, found.apart or [listed])) == truth
    assert all(
        nx.is_simple_path(graph, ids) and {ids[0], ids[-1]} <= {*listed} for ids in routes(found.chains)
    )


def test_small_companies_beat_an_agent_and_dates_are_told(workspace, cli, tmp_path):
    workspace.ingest(table(tmp_path, "seats.csv", SEATS, "person,company,role,start,end"))
    small, agent = ["Orla", "Small Ltd", "Ines", "Tiny Ltd", "Tavi"], ["Orla", "Agent Ltd", "Tavi"]
    chains = cli.json("connect", "Orla", "Tavi")["chains"]
    assert [(each["ids"], each["shortest"], each["overlap"]) for each in chains] == [
        (small, False, False),
        (agent, True, None),
    ]
    text = cli("connect", "Orla", "Tavi").stdout
    assert "Orla is a director of Small Ltd, from 3 March 2001 to 4 June 2005  (seats.csv, row 2)" in text
    assert "Orla and Ines are recorded with Small Ltd at different times" in text
    assert "Agent Ltd joins 152 others" in text
    assert routes(workspace.connect("Small Ltd", "Tiny Ltd").chains)[0] == small[1:4]
    assert "Nothing joins them" in cli("connect", "Orla", "Loner").stdout

    assert routes(workspace.connect("Orla", "Tavi", from_date="2006").chains) == [agent]
    assert routes(workspace.connect("Orla", "Tavi", from_date="June 2005", to_date=2009).chains) == [
        small,
        agent,
    ]
    assert ", undated" in cli("connect", "Orla", "Tavi", "--to-date", "2008").stdout
    assert "--from-date" in cli("connect", "Orla", "--from-date", "soon", ok=False).stderr
    assert "is after" in cli("connect", "Orla", "--from-date", "2009", "--to-date", "2008", ok=False).stderr

    alone = workspace.connect("Orla")
    assert [(tie.id, tie.facts[0].role) for tie in alone.ties] == [
        ("Small Ltd", "director"),
        ("Agent Ltd", "client"),
    ]
    assert [each.id for each in alone.closest[:2]] == ["Ines", "Tavi"]
    assert "Closest" in cli("connect", "Orla").stdout

    workspace.project()
    assert routes(workspace.connect("Orla", "Tavi").chains) == [small, agent]
    assert cli.json("query", "shortest_chains", "--param", "a=Orla", "--param", "b=Tavi")[0]["chain"] == agent
    between = cli.json("query", "go_betweens", "--param", "subjects=Small Ltd; Tiny Ltd")
    assert [row["go_between"] for row in between] == ["Ines"]

    workspace.review("mute", "Agent Ltd")
    assert routes(workspace.connect("Orla", "Tavi").chains) == [small]
    assert "Nothing joins them, the muted aside" in cli("connect", "Orla", "c1").stdout
    assert routes(workspace.connect("Agent Ltd", "c1").chains) == [["Agent Ltd", "c1"]]


def test_unclear_entries_hostility_and_sensitive_groups(workspace, cli, tmp_path):
    people = [
        ("1", "Orla Venmoor"),
        ("2", "Orla Venmoor"),
        ("3", "Tavi Brindle"),
        ("4", "Ines Hask"),
        ("5", "Jon Pell"),
        ("6", "Tavi J. Brindle"),
    ]
    ties = [("1", "3", "friend"), ("3", "4", "enemy of"), ("2", "5", "friend")]
    workspace.ingest(
        table(tmp_path, "people.csv", people, "id,name"),
        table(tmp_path, "ties.csv", ties, "source,target,kind"),
    )
    workspace.ingest(
        table(tmp_path, "clubs.csv", [("1", "Sunni Muslim"), ("5", "Sunni Muslim")], "person,club"), join=True
    )
    with pytest.raises(InputError, match=r"fits several.* 1 .* 2 "):
        workspace.connect("Orla Venmoor", "3")
    for wrong in ((), ("3", "Tavi Brindle"), ("3", "Nobody"), ("x", "y", "z")):
        cli("connect", *wrong, ok=False)

    listed = write(tmp_path, "list.txt", "Orla Venmoor\nTavi Brindle\nNobody\n4\nJon Pell\n")
    found = cli.json("connect", "--among", listed)
    assert found["not_found"] == ["Nobody"]
    assert [sorted(each["id"] for each in entry["candidates"]) for entry in found["ambiguous"]] == [
        ["1", "2"]
    ]
    assert found["apart"] == [["3", "4"], ["5"]]
    assert "no sign of acquaintance" in cli("connect", "--among", listed).stdout
    alone = workspace.connect("3")
    assert ([each.id for each in alone.closest], [each.id for each in alone.possibly_same]) == (["1"], ["6"])

    found = workspace.connect("1", "5")
    assert (found.chains, [each.id for each in found.possibly_same]) == ([], ["2"])
    workspace.query(
        "MATCH (a:Person {id: '1'}), (b:Person {id: '2'}) "
        "CREATE (a)-[:POSSIBLY_SAME {_tiefinder: 'predicted', score: 0.8, why: 'Alike.'}]->(b)",
        write=True,
    )
    found = workspace.connect("3", "5")
    assert (found.chains, routes(found.possible_chains)) == ([], [["3", "1", "2", "5"]])
    assert "MATCH, score 0.80" in cli("connect", "3", "5").stdout
    workspace.review("different", "1", "2")
    found = workspace.connect("1", "5")
    assert not found.possible_chains + found.possibly_same


def test_a_lead_is_kept_apart_until_it_is_confirmed(workspace, cli, tmp_path):
    workspace.ingest(table(tmp_path, "ties.csv", circles()))
    pair = list(workspace.score().iloc[0][["a_id", "b_id"]])
    found = workspace.connect(*pair)
    assert pair not in routes(found.chains)
    assert (found.possible_chains[0].ids, found.possible_chains[0].steps[0].basis) == (pair, "lead")
    assert "LEAD, score" in cli("connect", *pair).stdout
    assert cli.json("connect", pair[0])["leads"][0]["rank"] == 1
    workspace.review("reject", *pair)
    assert pair not in routes(workspace.connect(*pair).possible_chains)
    workspace.review("confirm", *pair)
    best = workspace.connect(*pair).chains[0]
    assert (best.ids, best.steps[0].facts[0].basis) == (pair, "confirmed")


def test_a_graph_of_your_own_is_only_read(workspace):
    users_graph.build(workspace)
    settings(workspace, users_graph.mapping())
    before = users_graph.everything(workspace)
    # The user's own PREDICTED and CONFIRMED between these two are not mapped.
    found = workspace.connect("Worker 0", 59)
    assert min(len(chain.steps) for chain in found.chains) > 1
    assert not found.possible_chains
    assert "Firm 0" in [tie.name for tie in workspace.connect("Worker 0").ties]
    old = workspace.connect("Firm 0", "Firm 3", to_date="2000").chains
    assert {fact.type for chain in old for step in chain.steps for fact in step.facts} == {
        "WORKS_AT",
        "HAS_MEMBER",
    }
    assert workspace.connect("Worker 0", "Worker 7", "Club 5").chains
    assert users_graph.everything(workspace) == before

    settings(workspace, users_graph.mapping("write = true"))
    workspace.review("confirm", 0, 59)
    assert workspace.connect(0, 59).chains[0].ids == ["0", "59"]
