"""Limits, and damaged files: a graph reader gives sound tables or an InputError, and nothing else."""

import json
import re
from contextlib import suppress
from datetime import date

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st
from support.graph_files import SAMPLES, load

from tiefinder.errors import InputError

FORMATS = {name: name[2:].replace("paj", "pajek") for name in SAMPLES}
PIECES = re.compile(r"\w+|\W")
ODD = [
    "",
    "0",
    "-1",
    "9" * 30,
    "9" * 5000,
    "1e999",
    "NaN",
    "²",
    '"',
    "[",
    "]",
    "{}",
    "null",
    "\n",
    "*",
    "!",
    ":",
]
ODD += ["type", "weight", "label", "id", "time", "labels", "embedded", "&#0;", "&#xD800;", "\\", "\0", " "]


def damaged(text):
    pieces = PIECES.findall(text)
    edit = st.tuples(st.integers(0, len(pieces) - 1), st.sampled_from(ODD) | st.sampled_from(pieces))
    edits = st.lists(edit, min_size=1, max_size=3).map(dict)
    return edits.map(lambda new: "".join(new.get(position, piece) for position, piece in enumerate(pieces)))


@pytest.mark.parametrize("name", SAMPLES)
@settings(
    max_examples=100, derandomize=True, deadline=None, database=None, suppress_health_check=list(HealthCheck)
)
@given(data=st.data())
def test_a_damaged_file_gives_sound_tables_or_a_refusal(tmp_path, name, data):
    with suppress(InputError):
        tables = load(tmp_path, name, data.draw(damaged(SAMPLES[name])), format=FORMATS[name])
        assert not tables.entities.duplicated(["scope", "id"]).any()
        assert all(id_.strip() for id_ in tables.entities["id"])
        assert all(isinstance(value, str | int | float | date) for value in tables.values["value"])
        assert tables.relationships.columns.is_unique
        assert all(tables.relationships["type"]) and all(tables.relationships["row"] > 0)


@pytest.mark.parametrize("name", ["a.graphml", "a.gexf", "a.gml", "a.dl"])
def test_a_file_cut_anywhere_is_refused(tmp_path, name):
    for length in range(1, len(SAMPLES[name].rstrip()), 3):
        with pytest.raises(InputError):
            load(tmp_path, name, SAMPLES[name][:length])


def nested_entity(depth):
    inner = nested_entity(depth - 1) if depth else "x"
    return {"id": str(depth), "schema": "Company", "properties": {"parent": [inner]}}


PAST_A_LIMIT = {
    "deep.gml": "graph [ " + "a [ " * 100_000,
    "deep.graphml": "<graphml>" + "<graph><node id='a'>" * 120,
    "deep.ftm": '{"id": "a", "schema": "Person", "x": ' + "[" * 100_000,
    "list.ftm": '{"id": "a", "schema": "Person", "x": ' + "[" * 300 + "]" * 300 + "}",
    "nested.ftm": json.dumps(nested_entity(100)),
    "pairs.ftm": json.dumps(
        {"id": "f", "schema": "Family", "properties": dict.fromkeys(("person", "relative"), tuple(range(40)))}
    ),
    "many.net": "*Vertices 4000000000\n*Edges\n1 2",
    "many.dl": "dl n=4000000000 format=edgelist1 data:\n1 2",
    "wide.gml": "graph [ " + "".join(f"edge [ source 1 target 2 a{n} 1 ] " for n in range(10_001)) + "]",
}


@pytest.mark.parametrize("name", PAST_A_LIMIT)
def test_input_past_a_limit_is_refused(tmp_path, name):
    with pytest.raises(InputError, match="limit of"):
        load(tmp_path, name, PAST_A_LIMIT[name])


@pytest.mark.parametrize(
    "text",
    [
        "dl n=1 datafile={path} data:",
        '<!DOCTYPE graphml [<!ENTITY x SYSTEM "{path}">]><graphml><node id="a">&x;</node></graphml>',
        '<!DOCTYPE gexf [<!ENTITY x SYSTEM "{path}">]><gexf><node id="a">&x;</node></gexf>',
    ],
)
def test_no_other_file_is_read(tmp_path, text):
    (tmp_path / "other").write_text("1")
    with pytest.raises(InputError, match="never read"):
        load(tmp_path, "graph", text.format(path=tmp_path / "other"))
