from collections import Counter

import pytest
from support.data import real_data
from support.loaded import facts, values_of

from tiefinder.errors import InputError
from tiefinder.loaders.formats.terroristrel import KINDS, read_rows
from tiefinder.loaders.reading import read_source, source_paths

ORLA, TAVI, NAMELESS = (
    "http://example.org/1#Orla_Venmoor",
    "http://example.org/1#Tavi",
    "http://example.org/2#",
)


def row(first, second, label):
    bits = ["1" if bit == len(person) else "0" for person in (first, second) for bit in range(1, 613)]
    return "\t".join([f"{first}_{second}", *bits, label])


@pytest.fixture
def folder(tmp_path):
    for kind in map(str.lower, KINDS):
        rows = [
            row(TAVI, ORLA, kind if kind == "family" else f"non-{kind}"),
            row(NAMELESS, ORLA, kind if kind == "colleague" else f"non-{kind}"),
        ]
        text = "\r\n".join(rows[::-1] if kind == "family" else rows)
        (tmp_path / f"TerroristRel_{kind.capitalize()}.nodes").write_text(text)
    return tmp_path


def test_real_counts():
    folder = real_data("terroristrel")
    assert source_paths(folder) == [folder]
    tables = read_source(folder)
    ties = tables.relationships
    assert len(tables.entities) == tables.entities["name"].nunique() == 244
    assert Counter(ties["type"]) == {"COLLEAGUE": 461, "CONGREGATE": 106, "CONTACT": 148, "FAMILY": 136}
    assert len(set(map(frozenset, zip(ties["from_entity"], ties["to_entity"], strict=True)))) == 840


def test_rows_are_aligned_by_id(folder):
    rows, tables = read_rows(folder), read_source(folder)
    assert rows.pairs.tolist() == [[1, 0], [2, 0]]
    assert rows.labels["FAMILY"].tolist() == [True, False]
    assert facts(tables, "row") == [
        ("", "COLLEAGUE", "Orla_Venmoor", 2),
        ("Tavi", "FAMILY", "Orla_Venmoor", 2),
    ]
    assert values_of(tables, "Tavi", "attributes") == [f"a{len(TAVI):03}"]
    assert tables.entities["name"].tolist() == ["Orla Venmoor", "Tavi", "Unnamed (http://example.org/2)"]


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (row(TAVI, ORLA, "contact"), "only one of"),
        (row(TAVI, ORLA, "contact")[:-20], "line 1: expected an id"),
        (row(TAVI, ORLA, "family"), "line 1: the label"),
        ("", "empty"),
    ],
    ids=["row missing", "cut off", "wrong label", "empty"],
)
def test_a_damaged_file_is_refused(folder, text, cause):
    (folder / "TerroristRel_Contact.nodes").write_text(text)
    with pytest.raises(InputError, match=cause):
        read_source(folder)
