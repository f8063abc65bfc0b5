"""The logs of single phones, as carriers and extractions write them. All are invented."""

import numpy as np
import pytest

from tiefinder import InputError
from tiefinder.jobs.score.expected import error_of
from tiefinder.jobs.score.expected_right import chance_range
from tiefinder.loaders.options import ReadOptions
from tiefinder.loaders.reading import read_source
from tiefinder.loaders.records.refine import refine_together, refined
from tiefinder.loaders.tabular.grid import Grid, text_column
from tiefinder.loaders.tabular.mapping_draft import draft_mapping
from tiefinder.loaders.tabular.source import read_grids
from tiefinder.model.recording import Recording

OWN, TWO, THREE = (f"+44770090000{n}" for n in (1, 2, 3))
LOG = [
    "Date,Direction,Type,Number,Duration",
    "2024-01-21,Incoming,Text,07700 900002,0",
    "2024-01-22,O,Voice,07700 900003,9",
]


@pytest.fixture
def read(tmp_path):
    def read(*lines, name="file.csv", **options):
        (tmp_path / name).write_text("\n".join(lines) + "\n", encoding="utf-8")
        return read_source(tmp_path / name, ReadOptions(**options))

    return read


def facts(tables):
    keys, rows = tables.entities["id"], tables.relationships.to_dict("records")
    return {(keys[row["from_entity"]], row["type"], keys[row["to_entity"]]) for row in rows}


@pytest.mark.parametrize(
    ("name", "above", "below"),
    [
        ("07700900001_20240131_120000.csv", [], ["End of report"]),
        (
            "bill.csv",
            ["Calls of 07700 900001 from 2024-01-01", "Account number 123456789", ""],
            ["", "2 rows"],
        ),
    ],
)
def test_the_own_number_comes_from_the_title_or_the_name(read, name, above, below):
    tables = read(*above, *LOG, *below, name=name, country="GB")
    assert facts(tables) == {(TWO, "SMS", OWN), (OWN, "VOICE", THREE)}
    assert tables.entities["id"][tables.entities["watched"]].tolist() == [OWN]


def test_a_drafted_mapping_reads_the_log_alike(read, tmp_path):
    name, mapping = "07700900001.csv", tmp_path / "mapping.toml"
    plain = facts(read(*LOG, name=name))
    mapping.write_text(draft_mapping(tmp_path / name, ReadOptions(), True), encoding="utf-8")
    assert facts(read(*LOG, name=name, mapping=str(mapping))) == plain


def test_a_handful_of_watched_phones_comes_with_a_doubt():
    few, many = (Recording((np.arange(100) < count).astype(float)) for count in (5, 20))
    assert "far too high" in few.sentence
    assert "doubtful with only 5 watched" in few.assumption
    assert "doubt" not in many.assumption
    widths = [
        np.ptp(chance_range(0.5, error_of({"floor": False, "watched": count}))) for count in (3, 5, 20, 90)
    ]
    assert widths[0] > widths[1] > widths[2] == widths[3]


def test_the_own_number_is_never_guessed(read):
    with pytest.raises(InputError, match=r"does not say whose.*file's name"):
        read(*LOG, name="calls-20240131120000.csv")
    with pytest.raises(InputError, match="names several phones"):
        read("Phones: 07700 900001 and 07700 900009", "", *LOG)


def test_an_extraction_has_a_cover_sheet_and_names_beside_the_numbers():
    def grid(name, *rows):
        columns = list(map(text_column, zip(*rows, strict=True)))
        return Grid(name=name, origin=name, columns=columns, rows=np.arange(len(rows)) + 1, in_workbook=True)

    cover = grid("Summary", ("Exhibit", "JB/4"), ("MSISDN", OWN), ("IMEI", "356938035641111"))
    texts = grid(
        "SMS Messages",
        ("#", "Parties", "Date", "Time", "Direction"),
        ("1", f"From: {TWO} Mum\nTo: {OWN}", "21/01/2024", "21/01/2024 10:30:00(UTC+1)", "Incoming"),
    )
    tables = refined(read_grids("phone.xlsx", [cover, texts], ReadOptions()), "phone.xlsx", ReadOptions())
    assert facts(tables) == {(TWO, "SMS", OWN)}
    assert str(tables.relationships["time"][0]) == "2024-01-21 09:30:00+00:00"


def test_services_are_left_out_but_extensions_and_named_contacts_stay(read):
    rows = [f"{OWN},+4477009001{n:02},voice" for n in range(15)]
    rows += [f"{OWN},901,voice", f"MyBank,{OWN},sms", f"2041,{OWN},voice", f"Mum,{OWN},sms", f"{OWN},Mum,sms"]
    for options, left in (({}, {"2041", "Mum"}), ({"to_type": "Person"}, {"2041", "Mum", "901", "MyBank"})):
        tables = read("caller,callee,type", *rows, **options)
        assert {key for key in tables.entities["id"] if key[0] != "+"} == left


def test_files_join_without_the_plus_or_the_zero(read):
    rows = "447700900001,447700900002", "7700900002,7700900003", "07700 900001,07700 900004"
    files = [read("caller,callee", row) for row in rows]
    refine_together(files)
    assert {key for each in files for key in each.entities["id"]} == {OWN, TWO, THREE, "+447700900004"}
    assert [each.country for each in files] == ["GB"] * 3
    assert "no known country" not in " ".join(files[2].notes)
