from itertools import combinations

import pytest
from hypothesis import HealthCheck, given
from hypothesis import settings as examples
from hypothesis import strategies as st
from support.graphs import one, pairs, settings, table, write

from tiefinder import InputError
from tiefinder.cypher import FOLDER
from tiefinder.graph.schema.kinds import built_in_kinds

WORLD = """@prefix t: <http://counterterror.mindswap.org/2005/terrorism.owl#> . @prefix : <urn:x:> .
:a a t:Terrorist ; t:affiliation :guild ; t:spouse :b ; t:has_contact :call ; t:used_facility :mill .
:b a t:Person ; t:residence :town .  :c a t:Person ; t:residence :town .  :d a t:Person .  :e a t:Person .
:guild a t:Organization ; t:name "The Guild" ; t:leader :c .
:call a t:Telephone_Call ; t:person_contacted :d .
:raid a t:Arrest ; t:involved_person :b, :d .
:mill a t:Facility ; t:facility_members :e .  :town a t:City .
"""
EXPECTED = {"COLLEAGUE": "ac", "FAMILY": "ab", "CONTACT": "ad", "CONGREGATE": "ae", "SHARED_LOCATION": "bc"}


def members(workspace, folder, rows, header="person,organization"):
    workspace.ingest(table(folder, "members.csv", rows, header), to_type="Organization")
    return workspace.project().set_index("kind")


@pytest.mark.parametrize(("kind", "ends"), EXPECTED.items())
def test_each_kind_is_derived_and_its_file_runs_on_its_own(workspace, tmp_path, kind, ends):
    workspace.ingest(write(tmp_path, "world.ttl", WORLD))
    expected = [tuple(f"urn:x:{end}" for end in ends)]
    found = workspace.query((FOLDER / "project" / f"{kind.lower()}.cypher").read_text())
    assert [(a["id"], b["id"]) for a, b in zip(found["person"], found["other"], strict=True)] == expected
    workspace.project()
    assert pairs(workspace, kind) == expected


MEMBERSHIPS = st.lists(st.tuples(st.sampled_from("abcdef"), st.sampled_from(["G1", "G2", "G3"])), min_size=1)


@examples(max_examples=12, suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(rows=MEMBERSHIPS)
def test_a_refresh_leaves_one_tie_for_each_pair_that_shares_a_group(workspace, tmp_path, rows):
    reported = members(workspace, tmp_path, rows).loc["COLLEAGUE", "derived_ties"]
    assert reported == len(pairs(workspace, "COLLEAGUE"))
    groups = [sorted({person for person, each in rows if each == group}) for group in ("G1", "G2", "G3")]
    assert pairs(workspace, "COLLEAGUE") == sorted(
        {pair for group in groups for pair in combinations(group, 2)}
    )


def test_a_refresh_touches_only_what_changed_and_never_a_stated_tie(workspace, tmp_path):
    workspace.ingest(table(tmp_path, "stated.csv", [("a", "b")]), tie="colleague")
    rows = [("a", "G1"), ("b", "G1"), ("a", "G2"), ("b", "G2"), ("c", "G3"), ("d", "G3")]
    members(workspace, tmp_path, rows)
    assert one(workspace, "MATCH ({id: 'a'})-[t:COLLEAGUE]-() WHERE t.source IS NULL RETURN t.through") == [
        "G1",
        "G2",
    ]
    assert members(workspace, tmp_path, rows)["people_refreshed"].sum() == 0
    assert members(workspace, tmp_path, rows[4:]).loc["COLLEAGUE"].tolist() == [1, 2]
    assert one(workspace, "MATCH ({id: 'a'})-[t:COLLEAGUE]-() RETURN collect(t.source)") == ["stated.csv"]
    workspace.query("MATCH ({id: 'c'})-[t:COLLEAGUE]-() DELETE t", write=True)
    workspace.project()
    assert pairs(workspace, "COLLEAGUE") == [("a", "b"), ("c", "d")]


@pytest.mark.parametrize(
    ("edit", "through"),
    [
        ("MATCH (g:Organization) SET g.name = 'Renamed'", [["Renamed"]]),
        (
            "MATCH ({id: 'a'})-[m:MEMBER_OF]->()<-[n:MEMBER_OF]-() SET m.end = 1, n.start = 2",
            [],
        ),
        ("MATCH (p {id: 'a'}) REMOVE p:Person", []),
    ],
)
def test_a_refresh_sees_edits_made_by_hand(workspace, tmp_path, edit, through):
    members(workspace, tmp_path, [("a", "G1"), ("b", "G1")])
    workspace.query(edit, write=True)
    assert workspace.project()["derived_ties"].sum() == len(through)
    assert one(workspace, "MATCH ()-[t:COLLEAGUE]->() RETURN collect(t.through)") == through


def test_only_members_who_overlapped_are_colleagues(workspace, tmp_path):
    rows = [("a", "G", 1990, 1995), ("b", "G", 1995, 1999), ("c", "G", 1996, ""), ("d", "G", "", 1989)]
    members(workspace, tmp_path, rows, "person,organization,start,end")
    assert pairs(workspace, "COLLEAGUE") == [("a", "b"), ("b", "c")]


@pytest.mark.parametrize("limit", ["max_group_size = 3", "max_pairs = 6"])
def test_large_groups_are_reported_and_not_expanded(workspace, cli, tmp_path, limit):
    members(workspace, tmp_path, [*((each, "Crowd") for each in "abcd"), ("x", "Pair"), ("y", "Pair")])
    assert len(pairs(workspace, "COLLEAGUE")) == 7
    settings(workspace, f"[ties]\n{limit}")
    assert "Crowd (4)" in cli("project").stderr
    assert pairs(workspace, "COLLEAGUE") == [("x", "y")]


def test_kinds_come_and_go_with_the_settings(workspace, tmp_path):
    workspace.ingest(write(tmp_path, "world.ttl", WORLD))
    settings(
        workspace,
        """[ties]
        exclude = ["family"]
        [kinds."held together"]
        through = "PARTICIPATED_IN"
        label = "Arrest"
        [kinds.IN_LAW]
        query = "MATCH (x)-[:SPOUSE_OF]-()-[:MEMBER_OF]->()<-[:MEMBER_OF]-(y) RETURN x, y;"
        """,
    )
    workspace.project()
    assert pairs(workspace, "HELD_TOGETHER") == [("urn:x:b", "urn:x:d")]
    assert pairs(workspace, "IN_LAW") == [("urn:x:b", "urn:x:c")]
    assert pairs(workspace, "FAMILY") == []
    settings(workspace, "")
    workspace.project()
    assert pairs(workspace, "HELD_TOGETHER|IN_LAW|FAMILY") == [("urn:x:a", "urn:x:b")]


@pytest.mark.parametrize("query", ["MATCH (a) RETURN a", "MATCH (a)--(b) SET a.x = 1 RETURN a, b", "MATCH ("])
def test_a_bad_custom_query_is_named_and_writes_nothing(workspace, tmp_path, query):
    workspace.ingest(table(tmp_path, "ties.csv", [("a", "b")]))
    settings(workspace, f'[kinds.ODD]\nquery = "{query}"')
    with pytest.raises(InputError, match="kind ODD"):
        workspace.project()
    assert one(workspace, "MATCH (a) RETURN count(a.x)") == 0


def test_a_projection_that_lacks_a_part_fails_rather_than_ignoring_it():
    family = next(kind for kind in built_in_kinds() if kind.name == "FAMILY")
    assert "NOT false" in family.query(large="false") and "/*" not in family.query()
    with pytest.raises(AssertionError, match="lacks"):
        family.query(person="Member")
