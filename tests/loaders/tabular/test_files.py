"""Workbooks, Parquet files and DataFrames, and the limits on their size."""

import subprocess
import sys
import zipfile
from datetime import date

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq
import pytest
import xlsxwriter
from support.tables import facts, ids, values, write_workbook

from tiefinder.errors import InputError
from tiefinder.loaders.options import ReadOptions
from tiefinder.loaders.reading import read_source
from tiefinder.loaders.tabular.files.dataframe import read_frame

TIES = [["from", "to"], ["Ann", "Bo"]]


def test_a_workbook_of_several_sheets(tmp_path):
    sheets = {
        "Read me": [["Invented", "data"], ["for a", "test"]],
        "People": [["id", "name", "born"], [7, "Ann", date(1980, 1, 31)], ["007", "Bo"]],
        "2 Family ties": [["Who is related"], [], [None, "from", "to"], [None, 7.0, "007"], [None, 7, 9]],
        "Events": [[None, "Fair", "Gala"], [7, 1, 0], ["007", "x", 2]],
        "Figures": [["measure", "figure"], ["ties", 2], ["people", 3]],
        "Sheet3": [],
    }
    tables = read_source(write_workbook(tmp_path / "book.xlsx", sheets))
    assert facts(tables, "type", "sheet", "row") == [
        ("7", "007", "FAMILY", "2 Family ties", 4),
        ("7", "9", "FAMILY", "2 Family ties", 5),
        ("7", "Fair", "PARTICIPATED_IN", "Events", 2),
        ("007", "Fair", "PARTICIPATED_IN", "Events", 3),
        ("007", "Gala", "PARTICIPATED_IN", "Events", 3),
    ]
    assert tables.entities.query("not declared")["id"].tolist() == ["9"]
    assert values(tables) == {("7", "born"): date(1980, 1, 31)}
    assert [note.split(":")[0] for note in tables.notes if "left out" in note] == [
        "Read me",
        "Figures",
        "Sheet3",
    ]


def test_ties_may_name_people_whose_sheet_also_numbers_them(tmp_path):
    path = write_workbook(
        tmp_path / "book.xlsx", {"People": [["id", "name"], [1, "Ann"], [2, "Bo"]], "Ties": TIES}
    )
    assert ids(read_source(path)) == ["Ann", "Bo"]


def test_sheets_named_as_periods_are_snapshots(tmp_path):
    path = write_workbook(tmp_path / "book.xlsx", {"Wave 1": TIES, "Wave 2": TIES})
    stated = [fact[2:] for fact in facts(read_source(path), "type", "snapshot", "period")]
    assert stated == [("KNOWS", 1, "Wave 1"), ("KNOWS", 2, "Wave 2")]
    assert facts(read_source(path, ReadOptions(sheet="wave 2")), "sheet") == [("Ann", "Bo", "Wave 2")]
    with pytest.raises(InputError, match="its sheets are 'Wave 1', 'Wave 2'"):
        read_source(path, ReadOptions(sheet="Wave 3"))


def test_a_merged_cell_belongs_to_each_of_its_rows(tmp_path):
    with xlsxwriter.Workbook(tmp_path / "book.xlsx") as book:
        sheet = book.add_worksheet()
        sheet.write_row(0, 0, ["from", "to"])
        sheet.merge_range("A2:A3", "Ann")
        sheet.write_column(1, 1, ["Bo", "Cy"])
        # Formatting alone takes no memory, however far away.
        sheet.write_blank("XFD1048576", None, book.add_format({"bold": True}))
    assert facts(read_source(tmp_path / "book.xlsx")) == [("Ann", "Bo"), ("Ann", "Cy")]


@pytest.fixture(params=["frame", "parquet"])
def read(request, tmp_path):
    def through_parquet(frame):
        frame.to_parquet(tmp_path / "table.parquet")
        return read_source(tmp_path / "table.parquet")

    return (
        through_parquet
        if request.param == "parquet"
        else lambda frame: read_frame(frame, "frame", ReadOptions())
    )


def test_a_typed_list(read):
    times = pd.to_datetime(["2020-01-01T02:00+02:00"] * 2)
    columns = {"source": [7.0, 2e15], "target": [8, 7], "kind": pd.Categorical(["a", None]), "time": times}
    frame = pd.DataFrame(
        {**columns, "end": pd.to_datetime(["2020-01-01"] * 2), "tags": [["x", "y"], ["z"]]}, index=[5, 9]
    )
    tables = read(frame)
    assert facts(tables, "type", "tags") == [("7", "8", "A", "x; y"), ("2000000000000000", "7", "KNOWS", "z")]
    assert tables.relationships["time"][0] == pd.Timestamp("2020-01-01T00:00Z")
    assert tables.relationships["end"][0] == pd.Timestamp("2020-01-01T23:59:59.999999Z")


@pytest.mark.parametrize("labels", [["Ann", "Bo", "Cy"], [0, 1, 2], [5, 3, 4], None])
def test_a_matrix_labelled_by_its_index(read, labels):
    frame = pd.DataFrame(np.array([[0, 1, 0], [1, 0, 0], [0, 0, 0]]), index=labels, columns=labels)
    assert facts(read(frame)) == [tuple(map(str, (labels or [0, 1])[:2]))]


def test_unnamed_columns_and_an_index_of_keys(read):
    assert facts(read(pd.DataFrame([["Ann", "Bo"], ["Bo", "Cy"]]))) == [("Ann", "Bo"), ("Bo", "Cy")]
    assert values(read(pd.DataFrame({"id": [4], "age": [30]}).set_index("id"))) == {("4", "age"): 30}


def test_a_frame_of_mixed_objects():
    frame = pd.DataFrame({"from": [1, "007", 2.0], "to": ["a", 1, "b"]})
    assert facts(read_frame(frame, "frame", ReadOptions())) == [("1", "a"), ("007", "1"), ("2", "b")]


@pytest.mark.parametrize("name", ["cut.xlsx", "cut.parquet"])
def test_a_cut_off_file(tmp_path, name):
    path = tmp_path / name
    pd.DataFrame({"from": ["Ann"], "to": ["Bo"]}).to_parquet(path)
    if name.endswith("xlsx"):
        write_workbook(path, {"Ties": TIES})
    path.write_bytes(path.read_bytes()[:-30])
    with pytest.raises(InputError, match="damaged or cut off"):
        read_source(path)


def _stray_cell(path):
    with xlsxwriter.Workbook(path) as book:
        sheet = book.add_worksheet()
        sheet.write_row(0, 0, ["from", "to"])
        sheet.write("XFD1048576", "stray")


def _one_long_text_in_many_cells(path):
    write_workbook(path, {"Ties": [["x" * 32_000] * 200] * 200})


def _padded_archive(path):
    write_workbook(path, {"Ties": TIES})
    with zipfile.ZipFile(path, "a") as archive:
        archive.writestr("xl/worksheets/sheet2.xml", "")
        archive.getinfo("xl/worksheets/sheet2.xml").file_size = 2 * 1024**3


def _one_long_text_in_many_rows(path):
    column = pa.DictionaryArray.from_arrays(np.zeros(100_000, np.int32), ["x" * 100_000])
    pq.write_table(pa.table({"from": column, "to": column}), path, store_schema=False)


CAPPED = """
import resource, sys
from pathlib import Path
from tiefinder.errors import InputError
from tiefinder.loaders.tabular.files.detect import read_file_grids
resource.setrlimit(resource.RLIMIT_DATA, (2 * 1024**3,) * 2)
for name in sys.argv[1:]:
    try:
        read_file_grids(Path(name))
    except InputError as error:
        print(error)
"""


@pytest.mark.skipif(sys.platform != "linux", reason="the memory cap is Linux's")
def test_small_files_that_unpack_to_gigabytes_are_refused_under_a_memory_cap(tmp_path):
    writers = (_stray_cell, _one_long_text_in_many_cells, _padded_archive, _one_long_text_in_many_rows)
    paths = [tmp_path / write.__name__ for write in writers]
    for write, path in zip(writers, paths, strict=True):
        write(path)
    done = subprocess.run([sys.executable, "-c", CAPPED, *paths], capture_output=True, text=True, check=True)
    messages = done.stdout.splitlines()
    assert len(messages) == 4 and all("the limit of" in message for message in messages)
    assert "row 1,048,576 and column XFD" in messages[0]
