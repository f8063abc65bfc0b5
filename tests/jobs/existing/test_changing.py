"""A user's graph that changes while it is read."""

from support.graphs import settings
from support.users_graph import mapping

from tiefinder.graph.pull import pull

# When Neo4j reuses an id cannot be chosen, so two nodes become strangers in place, which reads the same.
CHANGE = """
MATCH (reused:Person {personId: 3}), (gone:Person {personId: 14}), (firm:Company {code: 2})
SET reused.personId = 900, reused.fullName = 'Newcomer', firm.code = 901, firm.title = 'New firm'
DETACH DELETE gone
"""


def test_whoever_is_replaced_during_a_pull_is_in_no_lead(theirs, cli, monkeypatch):
    settings(theirs, mapping())
    cli("evaluate", "--after", theirs.query("RETURN toString(date() - duration('P30D'))").iloc[0, 0])
    read_facts = pull.pull_facts

    def read_then_change(*arguments):
        facts = read_facts(*arguments)
        theirs.store.write(CHANGE)
        return facts

    monkeypatch.setattr(pull, "pull_facts", read_then_change)
    leads = theirs.score(write=False, all_kinds=True)
    named = leads["a_name"] + " " + leads["b_name"] + " " + leads["why"]
    assert len(leads) > 20
    assert not named.str.contains(r"Worker (?:3|14)\b|Newcomer|New firm|Firm 2\b").any()
