import json

import lxml.html
import neo4j
import networkx as nx
import openpyxl
import pandas as pd
import py2neo
import pytest
from support.graphs import circles, pairs, table, write

from tiefinder import InputError, Workspace

AWKWARD = ['=HYPERLINK("x")', "<script>alert(1)</script>", '-Órla, "O"', "@\x0bhttp://example.org"]


@pytest.fixture
def leads(workspace):
    """Every name is one that some program would take for code."""
    name = {f"p{number:03}": f"{AWKWARD[number % 4]} {number}" for number in range(60)}
    frame = pd.DataFrame([(name[a], name[b]) for a, b in circles()], columns=["source", "target"])
    workspace.ingest(frame, source="ties")
    return workspace.score(limit=30)


def test_tables_hold_the_leads_and_names_stay_text(workspace, cli, leads, tmp_path):
    for suffix in ("csv", "xlsx", "json"):
        cli("leads", "--output", tmp_path / f"leads.{suffix}")
    names = leads["a_name"].tolist()
    assert [row["a_name"] for row in json.loads((tmp_path / "leads.json").read_text())] == names
    in_csv = pd.read_csv(tmp_path / "leads.csv")
    assert in_csv["a_name"].tolist() == [name if name[0] == "<" else f"'{name}" for name in names]
    assert in_csv["score"].tolist() == pytest.approx(leads["score"].tolist())
    rows = list(openpyxl.load_workbook(tmp_path / "leads.xlsx").active.iter_rows(min_row=2))
    assert not any(cell.data_type == "f" or cell.hyperlink for row in rows for cell in row)
    assert [row[2].value.replace("_x000B_", "\x0b") for row in rows] == names


@pytest.mark.parametrize(("suffix", "read"), [("graphml", nx.read_graphml), ("gexf", nx.read_gexf)])
def test_graph_files_tell_leads_from_the_recorded_ties_around_them(workspace, leads, tmp_path, suffix, read):
    top = workspace.leads(limit=2, output=tmp_path / f"leads.{suffix}")
    statuses = [edge["status"] for *_, edge in read(tmp_path / f"leads.{suffix}").edges(data=True)]
    people = {*top["a_id"], *top["b_id"]}
    assert statuses.count("predicted") == 2
    assert statuses.count("recorded") == sum(bool(people & set(pair)) for pair in pairs(workspace, "KNOWS"))


def test_every_export_tells_the_bases_apart(workspace, tmp_path):
    seats = table(tmp_path, "seats.csv", [(f"p{at:03}", "Brack Ltd") for at in (0, 10, 20)], "person,company")
    workspace.ingest(table(tmp_path, "ties.csv", circles()), seats)
    best = workspace.score().iloc[0]
    workspace.review("confirm", best["a_id"], best["b_id"], by="Ida")
    for suffix, read in (("csv", pd.read_csv), ("xlsx", pd.read_excel), ("json", pd.read_json)):
        workspace.leads(limit=2, output=(path := tmp_path / f"leads.{suffix}"))
        assert read(path)["basis"].tolist() == ["confirmed", "predicted"]
    assert {each["basis"] for each in workspace.subgraph(limit=2).relationships} == {"confirmed", "predicted"}
    for suffix, read in (("graphml", nx.read_graphml), ("gexf", nx.read_gexf)):
        workspace.leads(output=(path := tmp_path / f"leads.{suffix}"))
        edges = [edge for *_, edge in read(path).edges(data=True) if edge["status"] == "recorded"]
        assert {(edge["kind"], edge["basis"], edge.get("confirmed_by")) for edge in edges} == {
            ("KNOWS", "stated", None),
            ("MEMBER_OF", "stated", None),
            ("COLLEAGUE", "derived", None),
            ("CONFIRMED", "confirmed", "Ida"),
        }


def test_among_keeps_to_a_list(workspace, leads, tmp_path):
    listed = [*leads["a_name"][:3], *leads["b_name"][:2]]
    expected = leads[leads["a_name"].isin(listed) & leads["b_name"].isin(listed)]["rank"].tolist()
    plain = write(tmp_path, "list.txt", "\n".join(name.upper() for name in listed))
    frame = pd.DataFrame({"name": listed, "note": "x"})
    frame.to_csv(tmp_path / "list.csv", index=False, sep=";")
    for among in (listed, plain, tmp_path / "list.csv"):
        assert workspace.leads(among=among)["rank"].tolist() == expected
    with pytest.raises(InputError, match="names nobody"):
        workspace.leads(among=["Nobody"])


def test_an_export_never_replaces_a_source(workspace, tmp_path):
    ties = table(tmp_path, "ties.csv", circles())
    workspace.ingest(ties)
    with pytest.raises(InputError, match="is the loaded source"):
        workspace.score(output=ties)
    with pytest.raises(InputError, match=r"must end in \.csv"):
        workspace.leads(output=tmp_path / "leads.pdf")


def test_the_report_stands_alone_and_says_what_it_rests_on(workspace, cli, leads, tmp_path):
    workspace.review("reject", leads["a_id"][0], leads["b_id"][0])
    workspace.review("confirm", leads["a_id"][1], leads["b_id"][1], note="<b>seen</b>")
    cli("report", "--output", tmp_path / "report.html", "--limit", 5)
    page = lxml.html.parse(tmp_path / "report.html").getroot()
    assert not page.xpath("//script | //link | //img | //b | //a[not(starts-with(@href, '#'))]")
    sections = [section.text_content() for section in page.xpath("//section")]
    assert len(sections) == 5 and all("ties, row" in text for text in sections)
    assert "<b>seen</b>" in sections[0] and "Confirmed by" in sections[0]
    text = page.text_content()
    assert "not findings" in text and leads["run"][0] in text and "out of date" not in text
    workspace.ingest(table(tmp_path, "more.csv", [("x", "y")]))
    workspace.report(tmp_path / "report.html")
    assert "out of date" in (tmp_path / "report.html").read_text()


def test_a_workspace_takes_a_driver_or_a_py2neo_graph(server, leads, tmp_path, monkeypatch):
    monkeypatch.delenv("NEO4J_URI")
    auth = (server.username, server.password)
    with neo4j.GraphDatabase.driver(server.uri, auth=auth) as driver:
        with Workspace(tmp_path / "first", driver) as given:
            assert len(given.leads()) == 30
        assert driver.execute_query("RETURN 1").records[0][0] == 1
    with Workspace(tmp_path / "second", py2neo.Graph(server.uri, auth=auth)) as given:
        subgraph = given.subgraph(limit=3)
    assert sorted(each["rank"] for each in subgraph.relationships) == [1, 2, 3]
    assert {node["name"] for node in subgraph.nodes} == {*leads["a_name"][:3], *leads["b_name"][:3]}
    assert not (tmp_path / "second" / "neo4j").exists()
