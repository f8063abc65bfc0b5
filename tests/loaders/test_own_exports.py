"""What tiefinder wrote never loads as facts, and tables that only look like it do."""

from itertools import product

import networkx as nx
import pandas as pd
import pytest
from support.tables import facts, read_table, write_workbook

from tiefinder import InputError
from tiefinder.loaders.exports import ExportError
from tiefinder.loaders.options import ReadOptions
from tiefinder.loaders.reading import read_source, source_paths
from tiefinder.loaders.tabular.files.dataframe import read_frame

A, B = ["Ann", "Bo", "Cy", "Di"], ["Bo", "Cy", "Di", "Ed"]
SCORES = [0.8123456789, 0.5123456789, 0.3123456789, 0.1123456789]
LEADS = pd.DataFrame(
    {
        **{"rank": [1, 2, 3, 4], "a_id": A, "a_name": A, "b_id": B, "b_name": B, "kind": "KNOWS"},
        **{"score": SCORES, "why": "They have 4 ties in common, including Flo and Gus."},
        **{"same_person": False, "job": "any", "run": "20260102-173110-88d7"},
    }
)
ENDS = {"a_name": "source", "b_name": "target"}
EXPORTS = {
    "whole": LEADS,
    "added": LEADS.assign(checked="no").iloc[::-1],
    "scores": LEADS[["a_name", "b_name", "score"]],
    "ranks": LEADS[["rank", "a_id", "b_id"]],
    "rounded": LEADS[["a_id", "a_name", "b_id", "b_name", "score"]].round(2),
    "renamed": LEADS[["a_name", "b_name", "why"]].set_axis(["from", "to", "note"], axis=1),
    "ends renamed": LEADS[["rank", "a_name", "b_name", "kind", "score"]].rename(columns=ENDS),
    "diff": LEADS[["a_name", "b_name"]].assign(change="new", old_score=None, new_score=SCORES),
    "appeared": pd.DataFrame({"a": A, "b": B, "score": SCORES, "rank": 1, "foreseen": True}),
    "figures": pd.DataFrame({"method": ["tiefinder"], "AUC": [0.9], "average precision": [0.2]}),
    "Gephi": pd.DataFrame({"Source": A, "Target": B, "status": ["predicted", *["recorded"] * 3]}),
    "copies": pd.DataFrame({"Source": A, "Target": B, "status": "recorded", "sources": "ties"}),
}
WRITERS = {
    "a.csv": lambda table, path: table.to_csv(path, index=False, encoding="utf-8-sig"),
    "b.csv": lambda table, path: table.to_csv(path, sep=";", decimal=",", encoding="cp1252"),
    "c.txt": lambda table, path: table.to_csv(path, index=False, sep="\t", encoding="utf-16"),
    "d.csv": lambda table, path: path.write_text("To check\n\n" + table.to_csv(index=False)),
    "e.xlsx": lambda table, path: table.to_excel(path, engine="xlsxwriter"),
    "f.json": lambda table, path: table.to_json(path, orient="records"),
    "g.parquet": lambda table, path: table.to_parquet(path),
}
OPTIONS = [{}, {"header": "no"}, {"shape": "ties", "from_column": "1", "to_column": "2"}, {"format": "gml"}]


@pytest.mark.parametrize("name", EXPORTS)
def test_an_export_is_refused_alone_and_passed_over_in_a_folder(tmp_path, name):
    for file, write in WRITERS.items():
        write(EXPORTS[name], tmp_path / file)
        for options in OPTIONS:
            with pytest.raises(ExportError, match=f"{file}: is an export of tiefinder's"):
                read_source(tmp_path / file, ReadOptions(**options))
    with pytest.raises(ExportError):
        read_frame(EXPORTS[name], "frame", ReadOptions())
    (tmp_path / "ties.csv").write_text("source,target,score\nAnn,Bo,0.5\n")
    assert source_paths(tmp_path) == [tmp_path / "ties.csv"]


@pytest.mark.parametrize(
    ("suffix", "kept"), [("gml", "status"), *product(["graphml", "gexf"], ["status", "why", "score"])]
)
def test_a_graph_export_with_attributes_dropped(tmp_path, suffix, kept):
    graph = nx.Graph()
    for at, lead in enumerate(LEADS.assign(status="predicted")[[kept]].to_dict("records")):
        graph.add_edge(f"n{at}", f"n{at + 1}", **lead)
    nx.set_node_attributes(graph, "Ann", "key")
    getattr(nx, f"write_{suffix}")(graph, tmp_path / f"saved.{suffix}")
    with pytest.raises(ExportError, match="predictions"):
        read_source(tmp_path / f"saved.{suffix}")


@pytest.mark.parametrize(
    "more",
    [
        {"score": SCORES},
        {"score": SCORES, "rank": [1, 2, 3, 4], "why": "Met at school."},
        {"kind": "friend", "rank": [1, 1, 2, 2], "score": [5, 3, 4, 1], "job": "clerk"},
        {"status": ["recorded", "alleged", "recorded", "denied"]},
        {"note": [LEADS["why"][0], "seen", "", "said so"]},
    ],
)
def test_an_honest_table_loads(tmp_path, more):
    table = pd.DataFrame({"source": A, "target": B, **more})
    assert facts(read_table(tmp_path, table.to_csv(index=False))) == list(zip(A, B, strict=True))
    assert source_paths(tmp_path) == [tmp_path / "input.csv"]


def test_so_does_one_whose_ends_are_named_as_ours(tmp_path):
    text = "a_id,b_id,score,rank\nAnn,Bo,5,1\nAnn,Cy,3,2\nBo,Cy,4,1\n"
    assert len(read_table(tmp_path, text).relationships) == 3


def test_a_folder_passes_over_long_exports_and_printed_leads(tmp_path):
    pd.concat([LEADS.assign(note="two\nlines")] * 500).to_csv(tmp_path / "long.csv")
    (tmp_path / "printed.txt").write_text("   1  0.47  KNOWS  Ann - Bo\n            They share a desk.\n")
    with pytest.raises(InputError, match="no data file but tiefinder's own exports"):
        source_paths(tmp_path)


def test_leads_pasted_into_a_workbook_are_left_out(tmp_path):
    sheets = {"Ties": [["source", "target"], ["Flo", "Gus"]], "More": [list(LEADS), *LEADS.to_numpy()]}
    path = write_workbook(tmp_path / "case.xlsx", sheets)
    tables = read_source(*source_paths(tmp_path))
    assert facts(tables) == [("Flo", "Gus")] and "More: left out, since it is an export" in tables.notes[-1]
    with pytest.raises(ExportError):
        read_source(path, ReadOptions(sheet="More"))
