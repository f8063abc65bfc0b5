"""Nothing that is later than the cut is in the past."""

import pytest
from support.graphs import settings, table

from tiefinder.jobs.evaluate.time_split import split_at_date, split_at_snapshot, with_file
from tiefinder.jobs.network.pull import pull_graph
from tiefinder.model.hiding import derived_ties

EARLY = [("a", "b", "SPOUSE_OF"), ("b", "c", "SIBLING_OF"), ("a", "e", "KNOWS")]
LATE = [("c", "d", "SPOUSE_OF")]
QUERIES = {
    "IN_LAW": "MATCH (a:Person)-[:SPOUSE_OF]-()-[s:SIBLING_OF WHERE s.row > 0]-(b:Person) RETURN a, b",
    "TWO_STEPS": "MATCH (a:Person)-[:SPOUSE_OF|SIBLING_OF*2]-(b:Person) /* -[x]- */ RETURN a, b",
    "ANYHOW": "MATCH (a:Person)-->(b:Person) RETURN a, b",
    "BY_PATH": "MATCH (a:Person)-[path:SPOUSE_OF*1..2]-(b:Person) RETURN a, b",
}


def ties(graph):
    network = graph.network
    derived = {each.kind: derived_ties(each) for each in network.groups.values() if each.kind}
    return {
        kind: " ".join(
            network.names[a] + network.names[b] for a, b in sorted(zip(*m.nonzero(), strict=True)) if a < b
        )
        for kind, m in (dict(network.ties) | derived).items()
    }


@pytest.mark.parametrize("by", ["date", "snapshot"])
def test_derived_ties_rest_on_earlier_facts_alone(workspace, tmp_path, by):
    settings(workspace, "".join(f'[kinds.{name}]\nquery = "{query}"\n' for name, query in QUERIES.items()))
    for year, rows in ((2010, EARLY), (2020, LATE)):
        dated = [(*row, year) for row in rows]
        workspace.ingest(table(tmp_path, f"{year}.csv", dated, "source,target,kind,year"))
    workspace.review("confirm", "d", "e")
    context = workspace.context()
    places = {source.name: int(source.name[:4]) for source in context.sources().values()}
    pulled = pull_graph(context, False, places)
    past, later = (
        split_at_date(context, pulled, "2015")
        if by == "date"
        else split_at_snapshot(context, pulled, 2020, places)
    )
    expected = {"FAMILY": "ab bc", "IN_LAW": "ac", "TWO_STEPS": "ac", "ANYHOW": "ab ae bc", "KNOWS": "ae"}
    assert ties(past) == expected
    assert ties(later)["FAMILY"] == ("ab bc cd" if by == "date" else "cd")


def test_a_later_overlap_makes_no_earlier_colleagues(workspace, tmp_path):
    rows = [("a", "Firm", 2000, 2002), ("b", "Firm", 2005, 2030), ("a", "Firm", 2020, 2030)]
    workspace.ingest(table(tmp_path, "jobs.csv", rows, "person,company,start,end"))
    context = workspace.context()
    past, later = split_at_date(context, pull_graph(context, False), "2015")
    assert (ties(past), ties(later)) == ({"COLLEAGUE": ""}, {"COLLEAGUE": "ab"})


def test_a_later_files_kin_are_family(workspace, tmp_path):
    workspace.ingest(table(tmp_path, "then.csv", EARLY, "source,target,kind"))
    context, now = workspace.context(), table(tmp_path, "now.csv", EARLY[1:] + LATE, "source,target,kind")
    past, later = with_file(context, pull_graph(context, False), now)
    assert (ties(past)["FAMILY"], ties(later)["FAMILY"]) == ("ab bc", "bc cd")
