"""Our rows and elements, read back by the libraries that others would use."""

import io
from datetime import datetime

import networkx as nx
import openpyxl
import pandas as pd
import pytest

from tiefinder.jobs.exports import xlsx
from tiefinder.jobs.exports.graph_xml import Graph, gexf, graphml

TEXTS = ["=1+1", "007", " {0} <a & 'b'> \"c\" ", "two\r\nlines\t", "_x0041_", "]]>", "ليلى 😀"]


def test_a_workbook_keeps_each_value_and_its_type(tmp_path, monkeypatch):
    monkeypatch.setattr(xlsx, "ROWS_AT_ONCE", 3)
    table = pd.DataFrame(
        {"name": [*TEXTS, "a\x0bb"], "rank": range(8), "score": 0.1, "new": True, "note": None}
    )
    table["seen"] = pd.Timestamp("2024-02-29 12:30", tz="UTC")
    xlsx.write_xlsx(table, path := tmp_path / "leads.xlsx", "Leads")
    rows = pd.read_excel(path, engine="calamine", dtype=object).to_numpy()
    assert [row[0] for row in rows] == table["name"].tolist()
    sheet = openpyxl.load_workbook(path).active
    assert [cell.value for cell in sheet[2]] == ["=1+1", 0, 0.1, True, None, datetime(2024, 2, 29, 12, 30)]
    assert {cell.data_type for cell in sheet["A"]} == {"s"} and sheet.auto_filter.ref == "A1:F9"
    xlsx.write_xlsx(table[:0], path, "Leads")
    assert list(openpyxl.load_workbook(path).active.values) == [tuple(table)]


@pytest.mark.parametrize(("write", "read"), [(graphml, nx.read_graphml), (gexf, nx.read_gexf)])
def test_a_graph_keeps_each_value_and_its_type(write, read):
    told = [{"basis": "predicted", "why": text, "score": 1e-5, "rank": 1, "new": True} for text in TEXTS]
    graph = Graph([{"label": text} for text in TEXTS], [(each, [(0, 1), (1, 0)]) for each in told])
    found = read(io.BytesIO("".join(write(graph)).encode()))
    assert [label for _, label in found.nodes("label")] == TEXTS
    edges = [{name: edge[name] for name in told[0]} for *_, edge in found.edges(data=True)]
    assert edges == [each for each in told for _ in range(2)]
    assert len(read(io.BytesIO("".join(write(Graph([], []))).encode()))) == 0
