import random
import re
import shutil

import pytest
from support.data import real_data
from support.graphs import circles, table

from tiefinder.graph.browse.lookup import find_entity
from tiefinder.jobs.leads.account import account_of


def account(workspace, a, b, why=None, **more):
    context = workspace.context()
    ends = (find_entity(context.store, context.layout, each) for each in (a, b))
    return account_of(context, *ends, why and {"why": why, "kind": "KNOWS", "score": 0.5, **more})


def named_ways(found):
    return [[each.id for each in point.between] for point in found.points if point.named]


def check_cited_first(found, names):
    """Each of these names in the reason is reached from both ends by stated facts, before all else."""
    text, named = found.why, set()
    for name in sorted(names, key=len, reverse=True):
        text, times = re.subn(rf"(?<= ){re.escape(name)}(?=[ ,;.])", "_", text)
        named |= {name} if times else set()
    first = [point for point in found.points if point.named]
    assert first and first == found.points[: len(first)]
    cited = {each.name for point in first for each in point.between}
    assert named - {found.a.name, found.b.name} <= cited
    for point in first:
        stops = [found.a, *point.between, found.b]
        for at, facts in enumerate(point.steps):
            assert facts and all({x.a_key, x.b_key} == {stops[at].key, stops[at + 1].key} for x in facts)
            assert all(each.source and each.row for fact in facts for each in fact.behind or [fact])
        assert point.steps or {each.key for each in point.attributes} == {found.a.key, found.b.key}


def names_in(workspace):
    return set(workspace.query("MATCH (n:TiefinderEntity) RETURN n.name AS name")["name"])


def test_what_the_reasons_of_noordin_top_name_is_cited_first_for_both(workspace):
    workspace.ingest(real_data("noordin-top") / "Noordin_139_Data.xlsx")
    workspace.score()
    shutil.rmtree(workspace.home.models)
    leads, names = workspace.leads(limit=10).to_dict("records"), names_in(workspace)
    assert len(leads) == 10
    for lead in leads:
        found = account(workspace, lead["a_key"], lead["b_key"], **lead)
        check_cited_first(found, {name for name in names if not name.isdigit()})


def test_every_lead_has_one_account(workspace, tmp_path):
    chance = random.Random(0)
    workspace.ingest(table(tmp_path, "ties.csv", circles(count=4, size=8, density=0.6)))
    clubs = [(f"p{number:03}", f"Club {chance.randrange(9)}") for number in range(32)]
    workspace.ingest(table(tmp_path, "clubs.csv", clubs), to_type="Organization")
    leads, names = workspace.score().to_dict("records"), names_in(workspace)
    assert len(leads) > 10
    for lead in leads[:: len(leads) // 10]:
        found = account(workspace, lead["a_key"], lead["b_key"], **lead)
        check_cited_first(found, names)
        if said := re.search(r"have (\d+) (?:ties|people) in common", found.why):
            assert found.counts[0].number == int(said[1])
        assert {end for line in found.lines for end in (line.a, line.b)} == {x.key for x in found.nodes}
    explained = workspace.explain(lead["a_id"], lead["b_id"])
    assert explained.account.points == found.points and explained.as_dict()["account"]["checks"]
    assert explained.facts["wording"][0] == found.facts[0].wording

    workspace.review("confirm", lead["a_id"], lead["b_id"])
    confirmed = account(workspace, lead["a_id"], lead["b_id"])
    assert "has confirmed that" in confirmed.claim and named_ways(confirmed) == named_ways(found)
    assert confirmed.score == pytest.approx(lead["score"], abs=1e-3)
    assert {line.basis for line in confirmed.lines} & {"confirmed", "predicted"} == {"confirmed"}


def test_names_that_mislead_attributes_and_what_speaks_against(workspace, tmp_path):
    people = [("a", "Orla", "Quill"), ("b", "Tavi", "Quill"), ("c", "Ann", ""), ("d", "Ann Lee", "")]
    people += [("e", "Ann Lee", ""), ("f", "3", ""), ("g", "Ode; and Co", ""), ("h", "Far", "")]
    ties = [(end, other) for end in "ab" for other in "cefg"] + [("a", "d"), ("d", "h")]
    seats = [("a", "Mill", "2001", "2003"), ("b", "Mill", "2010", "2012")]
    workspace.ingest(table(tmp_path, "people.csv", people, "id,name,home_town"))
    workspace.ingest(table(tmp_path, "ties.csv", ties))
    workspace.ingest(table(tmp_path, "seats.csv", seats, "source,target,start,end"), to_type="Organization")

    why = "They have 3 ties in common, including Ann Lee and Ode; and Co; both belong to Mill; "
    found = account(workspace, "a", "b", why + 'they share the home town "quill".', same_person=True)
    assert named_ways(found) == [["e"], ["g"], ["Mill"], []]
    assert [(each.wording, each.sources) for each in found.points[3].attributes] == [
        (f"{name} has the home town “Quill”", ("people.csv",)) for name in ("Orla", "Tavi")
    ]
    assert [count.number for count in found.counts] == [3, 4, 1]
    assert "one person" in found.against[0] and "Mill do not overlap" in found.against[1]

    far = account(workspace, "h", "b", "A chain of 4 ties joins them, through Ann Lee, then Orla, then Ann.")
    assert named_ways(far) == [["d", "a", "c"]] and "Little is recorded of Far" in far.against[0]
