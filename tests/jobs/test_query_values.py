"""`query` shows every type of Cypher, and all output survives a legacy code page."""

import pytest
from support.releases import has_cypher_25

VALUES = {
    "point({longitude: 10.75225, latitude: 59.91387})": {"srid": 4326, "x": 10.75225, "y": 59.91387},
    "duration('P1M2DT3.5S')": "P1M2DT3.5S",
    "date('2020-05-01')": "2020-05-01",
    "[{at: [duration('PT1H')]}]": [{"at": ["PT1H"]}],
}


def test_values_keep_their_meaning(cli, workspace):
    workspace.store.write("CREATE (:Scan {image: $image})", image=b"\x00\xff")
    query = f"MATCH (scan:Scan) RETURN [scan, {', '.join(VALUES)}] AS values"
    assert cli.json("query", query) == [{"values": [{"image": "AP8="}, *VALUES.values()]}]
    text = cli("query", query).stdout
    assert all(part in text for part in ("AP8=", "4326", "10.75225", "P1M2DT3.5S", "2020-05-01", "PT1H"))


def test_a_release_with_cypher_25_runs_it_by_default(pytestconfig, request):
    if not has_cypher_25(pytestconfig.getoption("--neo4j-version")):
        pytest.skip("needs --neo4j-version 2025.06 or later")
    assert request.getfixturevalue("cli").json("query", "LET one = 1 RETURN one") == [{"one": 1}]


def test_a_vector_is_a_list_of_numbers(capsys):
    from neo4j.vector import Vector

    from tiefinder.cli.output import show_json, show_rows

    rows = [{"v": Vector([1.5, 2.0], "f32")}]
    show_json(rows)
    show_rows(["v"], rows, "")
    shown = capsys.readouterr().out
    assert '[{"v":[1.5,2.0]}]' in shown and "1.500, 2.000" in shown


def test_a_name_reaches_a_file_whatever_the_code_page(cli):
    process = cli.spawn("query", "RETURN 'Łukasz' AS name", PYTHONIOENCODING="cp1252")
    assert "Łukasz" in process.communicate()[0]
