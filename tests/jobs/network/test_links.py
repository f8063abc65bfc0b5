"""Facts between things that are not people, on an invented registry."""

import random
from itertools import combinations

import networkx as nx
import numpy as np
import pytest
from support.graphs import settings

from tiefinder import InputError
from tiefinder.jobs.desk.pairs import describe_pair
from tiefinder.jobs.network.fingerprint import fingerprint
from tiefinder.jobs.network.pull import as_graph, pull_graph
from tiefinder.loaders.exports import PHRASES

FAMILIES = 40


def registry():
    """People whose companies are linked know each other, and a quarter of those ties are hidden."""
    graph, chance, hidden = nx.MultiDiGraph(), random.Random(0), set()

    def add(a, kind, b, types, **more):
        for node, type_ in zip((a, b), types, strict=True):
            graph.add_node(node, type=type_, name=node)
        graph.add_edge(a, b, type=kind, **more)

    for family in range(FAMILIES):
        people, firms = ([f"{word} {family}{at}" for at in "xyz"] for word in ("Person", "Firm"))
        for person, firm in zip(people, firms, strict=True):
            add(person, "MEMBER_OF", firm, ("Person", "Organization"), role="director")
        for firm in firms:
            if family % 2:
                add(firm, "REGISTERED_ADDRESS", f"{family} Quay", ("Organization", "Location"))
            elif firm != firms[0]:
                add(firms[0], "OWNS", firm, ("Organization",) * 2)
        for a, b in combinations(people, 2):
            if chance.random() < 0.25:
                hidden.add(frozenset((a, b)))
            else:
                add(a, "KNOWS", b, ("Person",) * 2)
    for _ in range(FAMILIES * 3):
        a, b = chance.sample(range(FAMILIES), 2)
        add(
            f"Person {a}{chance.choice('xyz')}", "KNOWS", f"Person {b}{chance.choice('xyz')}", ("Person",) * 2
        )
    return graph, hidden, add


def load(workspace, graph):
    nx.write_graphml(graph, path := workspace.home.folder.parent / "registry.graphml")
    workspace.ingest(path)


def found(leads, hidden):
    best = leads.head(len(hidden))
    return sum(frozenset(pair) in hidden for pair in zip(best["a_name"], best["b_name"], strict=True))


def network_of(workspace):
    context = workspace.context()
    return as_graph(context, pull_graph(context, projected=False))


def test_links_find_hidden_ties_are_worded_and_withdraw_their_leads(workspace):
    graph, hidden, add = registry()
    add("Person 0y", "MEMBER_OF", "Firm 2y", ("Person", "Organization"), role="shareholder of")
    load(workspace, graph)
    settings(workspace, '[model]\nignore = ["OWNS", "REGISTERED_ADDRESS"]')
    without = found(workspace.score(), hidden)
    settings(workspace, "")
    leads = workspace.score()
    assert found(leads, hidden) >= max(0.85 * len(hidden), without + 5)

    owned, housed = workspace.explain("Person 2x", "Person 0y"), workspace.explain("Person 1x", "Person 1y")
    assert (
        "Person 2x is a director of Firm 2x, which owns Firm 2y, of which Person 0y is a shareholder"
        in owned.why
    )
    assert "and Person 1y is a director of Firm 1y, which share the address 1 Quay" in housed.why
    assert PHRASES.search(owned.why) and "OWNS" in set(owned.facts["type"])
    assert ["Person 0y", "Firm 2y", "Firm 2x", "Person 2x"] in owned.paths
    assert owned.terms["log_odds"].sum() == pytest.approx(owned.log_odds, abs=1e-3)

    lead = leads[leads["why"].str.contains("share the address")].iloc[0]
    address = f"{lead['a_name'].split()[1][:-1]} Quay"
    shown = describe_pair(workspace.context(), lead["a_key"], lead["b_key"], "any")
    assert address in [each["name"] for each in shown["account"]["nodes"]]

    before = fingerprint(network_of(workspace))
    graph.remove_edge(lead["a_name"].replace("Person", "Firm"), address)
    load(workspace, graph)
    left = workspace.leads(limit=len(leads))
    assert not left["why"].str.contains(rf"\b{address}").any() and left["why"].str.contains("Quay").any()
    assert fingerprint(network_of(workspace)) != before
    with pytest.raises(InputError, match="has been removed"):
        workspace.explain(lead["a_name"], lead["b_name"])


def test_hubs_dead_ends_and_unfair_links_are_no_evidence(workspace):
    graph, _, add = registry()
    graph.remove_edges_from([edge for *edge, kind in graph.edges(keys=True, data="type") if kind[0] in "OR"])
    for person in ("Person 0x", "Person 9x"):
        add(person, "LOCATED_AT", "Agent House", ("Person", "Location"))
    firms = [node for node, type_ in graph.nodes(data="type") if type_ == "Organization"]
    for firm in [*firms, *(f"Shell {number}" for number in range(500))]:
        add(firm, "REGISTERED_ADDRESS", "Agent House", ("Organization", "Location"))
    for number, firm in enumerate(firms):
        add(firm, "OWNS", f"Yacht {number}", ("Organization", "Resource"))
        add(firm, "RELIGION", f"Creed {number // 3}", ("Organization", "Knowledge"))
    add("Firm 0x", "RIVAL_OF", "Firm 1x", ("Organization",) * 2)
    load(workspace, graph)
    keyed = network_of(workspace)
    assert keyed.network.links is None and keyed.choice.left_out["RELIGION"] == "sensitive"
    assert not keyed.network.groups["LOCATED_AT"].members.nnz


def test_a_mapped_graph_has_the_links_that_init_proposes(workspace):
    graph, hidden, _ = registry()
    labels = {"Person": "Person", "Organization": "Company", "Location": "Address"}
    nodes = [[node, labels[type_]] for node, type_ in graph.nodes(data="type")]
    workspace.store.write("UNWIND $nodes AS n CREATE (:$(n[1]) {name: n[0]})", nodes=nodes)
    workspace.store.write(
        "UNWIND $facts AS f MATCH (a {name: f[0]}), (b {name: f[1]}) CREATE (a)-[:$(f[2])]->(b)",
        facts=[[a, b, kind.replace("MEMBER", "DIRECTOR")] for a, b, kind in graph.edges(data="type")],
    )
    assert {each.type for each in workspace.init()["graph"].links} == {"OWNS", "REGISTERED_ADDRESS"}
    leads = workspace.score()
    assert found(leads, hidden) >= 0.85 * len(hidden)
    lead = leads[leads["why"].str.contains("share the address")].iloc[0]
    assert np.isin("REGISTERED_ADDRESS", workspace.explain(lead["a_name"], lead["b_name"]).facts["type"])
    workspace.store.write("MATCH (:Company)-[r:REGISTERED_ADDRESS]->() DELETE r")
    with pytest.raises(InputError, match="has been removed"):
        workspace.explain(lead["a_name"], lead["b_name"])
