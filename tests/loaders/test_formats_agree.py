"""Every format reads an accent and a negative weight alike."""

import json
from unicodedata import normalize

import pyarrow as pa
import pytest
from hypothesis import given
from hypothesis import strategies as st
from support.tables import read_table

from tiefinder.loaders.accents import composed_column

WEIGHTED = {
    "a.csv": "source,target,weight\nNAME,Bo,-5\nBo,Cy,1\n",
    "matrix.csv": ",NAME,Bo,Cy\nNAME,0,-5,0\nBo,-5,0,1\nCy,0,1,0\n",
    "a.graphml": '<graphml><graph><edge source="NAME" target="Bo"><data key="weight">-5</data></edge>'
    "</graph></graphml>",
    "a.gexf": '<gexf><graph><edges><edge source="NAME" target="Bo" weight="-5"/></edges></graph></gexf>',
    "a.gml": 'graph [ node [ id "NAME" ] node [ id "Bo" ] edge [ source "NAME" target "Bo" weight -5 ] ]',
    "a.net": '*Vertices 2\n1 "NAME"\n2 "Bo"\n*Edges\n1 2 -5\n',
    "a.dl": "dl n=2 format=edgelist1\nlabels embedded\ndata:\nNAME Bo -5\n",
}
OTHERS = {
    "a.ttl": '<NAME> <http://xmlns.com/foaf/0.1/name> "NAME" .',
    "a.ftm": json.dumps({"id": "NAME", "schema": "Person", "properties": {"name": ["NAME"]}}),
}


@pytest.mark.parametrize("form", ["NFC", "NFD"])
@pytest.mark.parametrize("name", WEIGHTED | OTHERS)
def test_an_accent_has_one_form(tmp_path, name, form):
    text = (WEIGHTED | OTHERS)[name].replace("NAME", normalize(form, "José"))
    entities = read_table(tmp_path, text, name).entities
    assert "Jos\xe9" in set(entities["id"]) and set(entities["name"].dropna()) <= {"Jos\xe9", "Bo"}


@given(st.lists(st.none() | st.text("ae\xe9\u0301\u1100\u1161\uff21", max_size=4)), st.integers(0, 2))
def test_a_column_is_composed_as_python_composes(texts, skipped):
    found = composed_column(pa.array(texts, pa.large_string())[skipped:]).to_pylist()
    assert found == [text and normalize("NFC", text) for text in texts[skipped:]]


@pytest.mark.parametrize("name", WEIGHTED)
def test_a_negative_weight_is_kept_and_called_no_tie(tmp_path, name):
    tables = read_table(tmp_path, WEIGHTED[name], name)
    assert tables.relationships["weight"].min() == -5
    said = [note for note in tables.notes if "egative" in note]
    assert said == ["Negative weights, which are kept but make no tie: 1."]
