import random

import networkx as nx
import numpy as np
import pytest

from tiefinder.model.attributes.column import Column
from tiefinder.model.attributes.fairness import IGNORED, REASONS, Rule
from tiefinder.model.attributes.matrix import attribute_matrix
from tiefinder.model.sparse import matrices

PEOPLE = 200


def drawn(values, seed=0):
    return random.Random(seed).choices(values.split(",") if isinstance(values, str) else values, k=PEOPLE)


def judged(columns, graph=None, **settings):
    entries = [
        (row, name, value)
        for name, values in columns.items()
        for row, value in enumerate(values)
        if value is not None
    ]
    ties = graph and (lambda: matrices.symmetric(np.array(graph.edges), PEOPLE))
    return attribute_matrix(PEOPLE, *zip(*entries, strict=True), Rule(**settings), ties)


@pytest.mark.parametrize(
    ("section", "names"),
    [
        ("drawing", "Color,Size,X,viz:position,Label Fill Color,Image File,Locked?"),
        ("provenance", "sourceID,valid_until,retrievedAt,first_seen,Date Entered,Recording Officer,datasets"),
        ("computed", "modularity_class,communityId,cluster,Degree,In-Degree,pageranks,Authority"),
        ("political", "political,party,Trade Union,unionMember"),
        ("notes", "note,Comments,case_remarks"),
    ],
)
def test_names_that_tools_and_registers_give(section, names):
    found = judged({name: drawn(range(12), name) for name in names.split(",")})
    assert found.left_out == dict.fromkeys(names.split(","), REASONS[section])


@pytest.mark.parametrize(
    ("section", "values"),
    [
        ("sensitive", "Black African,White British,Roma,Kurdish,Indian"),
        ("sensitive", "HIV positive,Type 2 diabetes,Bipolar II,none,Back pain"),
        ("sensitive", "Church of England,Jehovah's Witness,Ahmadi Muslim,Plymouth Brethren"),
        ("sensitive", "M,F"),
        ("sensitive", "IC1,IC3"),
        ("political", "Labour,Conservative,Green,Lib Dem"),
        ("drawing", "#ff0000,#00ff00"),
        ("provenance", "first.pdf,second.xlsx"),
    ],
)
def test_values_whatever_the_column_is_called(section, values):
    assert judged({"field_1": drawn(values)}).left_out == {"field_1": REASONS[section]}


@pytest.mark.parametrize(
    ("name", "values"),
    [
        ("surname", "White,Black,Islam,Gay,Christian"),
        ("town_of_birth", "Christchurch,Roma,Essex"),
        ("employer", "Ministry of Health,Cancer Research UK,Union Bank"),
        ("affiliation", "Catholic University,Muslim Brotherhood,Christian Aid"),
        ("community", "Ashby,Thorpe"),
        ("class", "1,2,3"),
        ("degree", "BSc,MA"),
        ("degree", "1,2,3,4"),
        ("paint", "White,Black,White,Black,Red,Blue"),
        ("shirt", "S,M,M,M,L"),
        ("nationality", "Indian,Irish"),
        ("source_of_wealth", "oil,gas"),
        ("comment", "pilot,cook"),
    ],
)
def test_honest_evidence_stays_whole(name, values):
    found = judged({name: drawn(values)}, nx.gnm_random_graph(PEOPLE, 600, seed=0))
    assert set(found.names) == {f"{name}: {value.casefold()}" for value in values.split(",")}


def test_a_few_sensitive_values_go_alone():
    found = judged({"markers": drawn("Violent,Weapons,Drugs,Escaper,Suicidal,HIV clinic patient")})
    assert found.names == [f"markers: {each}" for each in ("drugs", "escaper", "violent", "weapons")]
    assert found.screened == ["markers"]


@pytest.mark.parametrize("seed", range(5))
def test_what_restates_a_sensitive_column_goes_with_it(seed):
    faith, chance = drawn(range(4), seed), random.Random(seed + 9)
    found = judged(
        {
            "religion": faith,
            "recoded": ["PQRS"[each] for each in faith],
            "noisy": [each if chance.random() < 0.93 else chance.randrange(4) for each in faith],
            "coarser": [each < 2 for each in faith],
            "mark": ["x" if each == 1 else None for each in faith],
            "street": [f"Lane {each * 10 + chance.randrange(5)}" for each in faith],
            "trade": drawn("cook,pilot,smith", seed + 20),
        }
    )
    assert found.used == ["street", "trade"]
    assert found.left_out["recoded"] == "restates religion"


def test_a_village_stays_though_it_was_coloured_surveyed_and_clustered_as_one():
    villages = drawn(range(4))
    columns = dict.fromkeys(("Color", "survey_date", "modularity_class", "grp"), villages)
    found = judged(columns | {"village": [["Ashby", "Thorpe", "Dunn", "Wick"][each] for each in villages]})
    assert found.used == ["village"]


@pytest.mark.parametrize("seed", range(3))
def test_measures_of_the_ties_are_known_under_any_name(seed):
    graph = nx.gnm_random_graph(PEOPLE, 700, seed=seed)
    classes = nx.community.louvain_communities(graph, seed=seed)
    columns = {
        "team": [next(at for at, each in enumerate(classes) if node in each) for node in graph],
        "score": list(nx.pagerank(graph).values()),
        "age": drawn(range(20, 60)),
    }
    assert judged(columns, graph).left_out == dict.fromkeys(("score", "team"), REASONS["computed"])
    seats, ties = Column("MEMBER_OF", np.arange(PEOPLE), columns["team"]), nx.to_scipy_sparse_array(graph)
    assert Rule().against_relation(seats, PEOPLE, lambda: ties) == REASONS["computed"]
    teams = nx.planted_partition_graph(5, 40, 0.12, 0.015, seed=seed)
    assert judged({"team": [node // 40 for node in teams]}, teams).used == ["team"]


def test_the_settings_overrule_either_way():
    columns = {"status": drawn("HIV positive,Asthma"), "Color": drawn("a,b", 1), "desk": drawn("c,d", 2)}
    found = judged(columns, use=["status", "color"], ignore=["Desk"])
    assert (found.used, found.left_out) == (["Color", "status"], {"desk": IGNORED})
    assert "status: hiv positive" in found.names


@pytest.mark.parametrize(
    ("relation", "groups", "section"),
    [
        ("MEMBER_OF", "Labour Party,Teamsters", None),
        ("PARTY_MEMBER", "Labour,Conservative", None),
        ("MEMBER_OF", "Church of England,Muslim Brotherhood", None),
        ("CREATED", "Acme,Apex", None),
        ("IN_COMMUNITY", "Ashby,Thorpe", None),
        ("IN_COMMUNITY", "1,2", "computed"),
        ("VOTED_FOR", "Acme,Apex", "political"),
        ("HAS_SOURCE", "Acme,Apex", "provenance"),
        ("HAS_TAG", "Sunni Muslim,Type 2 diabetes,Chess", "sensitive"),
    ],
)
def test_relations_to_groups(relation, groups, section):
    column = Column(relation, np.arange(PEOPLE), drawn(groups))
    assert Rule().against_relation(column, PEOPLE) == REASONS.get(section)
