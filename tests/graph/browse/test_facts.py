from datetime import UTC, datetime

import pytest
from msgspec.structs import replace
from support import users_graph
from support.graphs import settings, table, write

from tiefinder.graph.browse.fact_words import role_and_phrase, times_words
from tiefinder.graph.browse.facts import Period, dated_facts, facts_between
from tiefinder.graph.browse.lookup import find_entity

OFFICERS = """person,company,role,start,end
Orla Venmoor,Quarrin Ltd,Director,2011-03-03,2015
Tavi Lorne,Quarrin Ltd,Shareholder,2014,
Orla Venmoor,Quarrin Ltd,Director,2020-06,2021-02
Ives Marr,Quarrin Ltd,Secretary,2001,2003
"""


def asking(workspace, function=facts_between):
    def ask(a, b, period=None, **more):
        context = workspace.context()
        pair = tuple(find_entity(context.store, context.layout, each).node for each in (a, b))
        found = function(context.store, context.layout, [pair], period, **more)
        return found[pair] if function is facts_between else found

    return ask


def told(facts):
    return [(fact.basis, fact.wording, fact.citation) for fact in facts]


def day(*parts):
    return datetime(*parts, tzinfo=UTC)


def test_facts_have_roles_dates_and_places(workspace, tmp_path):
    calls = [("Orla Venmoor", "Ives Marr", "voice", f"2024-03-{2 + n:02} 10:00") for n in range(14)]
    workspace.ingest(write(tmp_path, "officers.csv", OFFICERS))
    workspace.ingest(table(tmp_path, "calls.csv", calls, "caller,callee,call type,time"))
    workspace.project()
    workspace.review("confirm", "Tavi Lorne", "Ives Marr", by="Ana", note="Cousins")
    workspace.store.write(
        "MATCH (a {id: 'Tavi Lorne'}), (b {id: 'Ives Marr'})"
        " CREATE (a)-[:PREDICTED {_tiefinder: 'predicted'}]->(b), (a)-[:POSSIBLY_SAME]->(b)"
    )
    ask, director = asking(workspace), "Orla Venmoor is a director of Quarrin Ltd, from"
    assert told(ask("Quarrin Ltd", "Orla Venmoor")) == [
        ("stated", f"{director} 3 March 2011 to 2015", "officers.csv, row 2"),
        ("stated", f"{director} June 2020 to February 2021", "officers.csv, row 4"),
    ]
    assert told(ask("Ives Marr", "Orla Venmoor")) == [
        (
            "stated",
            "Orla Venmoor called Ives Marr 14 times, 2 to 15 March 2024",
            "calls.csv, rows 2, 3, 4 and 11 more",
        )
    ]
    (tie,) = ask("Orla Venmoor", "Tavi Lorne")
    assert tie.wording == "Orla Venmoor is a colleague of Tavi Lorne, through Quarrin Ltd"
    assert (tie.basis, [each.role for each in tie.behind]) == (
        "derived",
        ["director", "shareholder", "director"],
    )
    assert tie.citation == "derived from officers.csv, row 2; row 3; row 4"
    assert tie.as_dict()["behind"][1]["dates"] == "from 2014"
    (tie,) = ask("Orla Venmoor", "Tavi Lorne", Period(end=day(2016, 1, 1)))
    assert tie.dates == "from 2014 to 2015"
    assert not ask("Orla Venmoor", "Tavi Lorne", Period(day(2017, 1, 1), day(2018, 1, 1)))
    assert ask("Orla Venmoor", "Ives Marr", Period(start=day(2024, 3, 14)))[0].occurrences == 2
    (tie,) = ask("Tavi Lorne", "Ives Marr")
    assert (tie.basis, tie.source, tie.note) == ("confirmed", "Ana", "Cousins")

    timeline = asking(workspace, dated_facts)("Ives Marr", "Orla Venmoor", most=3)
    assert (timeline.total, [(each.time.day, each.row) for each in timeline.facts]) == (
        14,
        [(2, 2), (8, 8), (15, 15)],
    )

    # The other phone's bill has the last two calls too, the very last twice, and one more.
    bill = [*calls[-2:], calls[-1], (*calls[0][:3], "2024-03-20 10:00")]
    workspace.ingest(table(tmp_path, "other.csv", bill, "caller,callee,call type,time"))
    (call,) = ask("Ives Marr", "Orla Venmoor")
    assert call.wording == "Orla Venmoor called Ives Marr 16 times, 2 to 20 March 2024"
    assert "called +447700900015, 16 times" in replace(call, b_name="+447700900015").wording
    assert call.citation == "calls.csv, rows 2, 3, 4 and 11 more; other.csv, rows 2, 3, 4 and 1 more"
    timeline = asking(workspace, dated_facts)("Ives Marr", "Orla Venmoor")
    assert (timeline.total, timeline.facts[12].citation) == (16, "calls.csv, row 14; other.csv, row 2")


def test_facts_of_a_mapped_graph(workspace):
    settings(workspace, users_graph.mapping())
    workspace.store.write(
        "CREATE (a:Person {personId: 1, fullName: 'Ann'}), (b:Person {personId: 2, fullName: 'Bo'}),"
        " (c:Company {code: 1, title: 'Firm'}), (:Club)-[:HAS_MEMBER]->(a), (a)-[:COLLEAGUE]->(:Person),"
        " (a)-[:WORKS_AT {role: 'CEO', start: date('2011-03-03'), end: 2015}]->(c),"
        " (b)-[:WORKS_AT {start: '2012-05-06'}]->(c), (a)-[:friendOf {since: 2009, source: 'Diary'}]->(b),"
        " (a)-[:PREDICTED]->(b), (a)-[:SIMILAR_TO]->(b)"
    )
    friends, colleagues = asking(workspace)("Bo", "Ann")
    assert told([friends, colleagues, *colleagues.behind]) == [
        ("stated", "Ann is a friend of Bo, 2009", "Diary"),
        (
            "derived",
            "Bo is a colleague of Ann, through Firm, from 6 May 2012 to 2015",
            "derived from the graph",
        ),
        ("stated", "Bo works at Firm, from 6 May 2012", "the graph"),
        ("stated", "Ann is a CEO of Firm, from 3 March 2011 to 2015", "the graph"),
    ]


@pytest.mark.parametrize(
    ("stored", "sentence"),
    [
        (("USED_FACILITY",), "A used B"),
        (("MEMBER_OF", None, "Directorship"), "A is a director of B"),
        (("MEMBER_OF", None, "Agent x Organization"), "A is a member of B"),
        (("MEMBER_OF", "shareholder of"), "A is a shareholder of B"),
        (("OFFICER_OF",), "A is an officer of B"),
        (("REGISTERED_AT",), "A is registered at B"),
        (("LOGISTICS",), "A is linked to B (logistics)"),
        (("OCCURRED_AT",), "A occurred at B"),
        (("heldBy",), "A is held by B"),
        (("PARTICIPATED_IN", "{host}"), "A took part in B ({host})"),
    ],
)
def test_any_type_reads_as_a_sentence(stored, sentence):
    assert role_and_phrase(*stored)[1].format(a="A", b="B") == sentence


def test_a_range_of_days_says_its_month_and_year_once():
    ends = [day(2024, 3, 2), day(2024, 4, 2), day(2025, 3, 2)]
    assert [times_words(ends[0], end) for end in ends] == [
        "2 March 2024",
        "2 March to 2 April 2024",
        "2 March 2024 to 2 March 2025",
    ]
