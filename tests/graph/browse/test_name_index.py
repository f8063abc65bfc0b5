"""A large graph is searched in other ways, with the same answers. All names are invented."""

import pytest
from hypothesis import given
from hypothesis import strategies as st
from support.graphs import table

from tiefinder.graph.browse import name_index
from tiefinder.graph.browse.lookup import (
    NobodyError,
    directory_for,
    entities_like,
    find_entity,
    read_directory,
)
from tiefinder.graph.schema.layout import layout_of
from tiefinder.graph.schema.name_terms import terms_of, whole_query
from tiefinder.phrases import loose_forms
from tiefinder.settings import GraphSettings, Settings

NAMES = ["Lech Wałęsa", "Sean O’Brien", "J.R. Smith-Vale", "山田 太郎", "فاطمة علي", "?", "Li Wei", "Wei Li"]
TEXTS = [
    *("WALESA, lech", "sean obrien", "o brien sean", "JR Smith Vale", "山田太郎", "فاطمه علی", "?", "li wei"),
    *(
        "Li, Wei",
        "p1",
        "P1",
        '["Person","p2"]',
        "fox the",
        "X9",
        "obri",
        "Nobody",
        'a:b AND (c* "',
        "z" * 400,
    ),
]


@pytest.fixture
def enlarge(workspace, monkeypatch):
    yield lambda: monkeypatch.setattr(name_index, "FEWEST_INDEXED", 1)
    workspace.store.write("DROP INDEX tiefinder_names IF EXISTS")


def test_the_index_answers_as_the_scan_does(workspace, tmp_path, enlarge):
    def load(names):
        people = [*((f"p{at}", name) for at, name in enumerate(names)), ("x9", "The Fox")]
        workspace.ingest(table(tmp_path, "people.csv", people, "id,name"))

    load(NAMES)
    workspace.review("same", "x9", "p0")
    graph = workspace.store, workspace.context().layout
    everyone, scanned = read_directory(*graph), [entities_like(*graph, text) for text in TEXTS]
    # As an earlier release stored it.
    workspace.store.write("MATCH (n:TiefinderEntity) REMOVE n._terms")
    enlarge()
    workspace.project()
    assert name_index.has_name_index(*graph)
    listed = directory_for(*graph, TEXTS)
    for text, found in zip(TEXTS, scanned, strict=True):
        assert entities_like(*graph, text) == found, text
        assert listed.fitting(text) == everyone.fitting(text), text
    with pytest.raises(NobodyError, match="Similar: 'Sean O’Brien'"):
        find_entity(*graph, "Sean O’Brian")
    load([*NAMES[:-1], "Wei Lin", "Orla Venmoor"])
    assert [find_entity(*graph, text).id for text in ("lin wei", "orla venmoor")] == ["p7", "p8"]


def test_a_large_mapped_graph_is_asked_the_quick_way_first(workspace, enlarge):
    workspace.store.write(
        "UNWIND range(0, size($names) - 1) AS at CREATE (:Agent {code: at, title: $names[at]})", names=NAMES
    )
    graph = workspace.store, layout_of(Settings(graph=GraphSettings(label="Agent", key="code", name="title")))
    enlarge()
    assert find_entity(*graph, "1").name == NAMES[1]
    for texts in (["li wei", "3", "sean obrien", "Nobody"], TEXTS):
        listed, everyone = directory_for(*graph, texts), read_directory(*graph)
        assert [*map(listed.fitting, texts)] == [*map(everyone.fitting, texts)]


@given(st.lists(st.text("ab1 ßé'.-山", max_size=4), min_size=2, max_size=2))
def test_a_name_that_fits_loosely_has_all_the_terms_of_one_clause(texts):
    for name, text in (texts, ("-".join(texts), " ".join(reversed(texts)))):
        if loose_forms(name) & loose_forms(text):
            clauses = [each.replace("+", "").strip(" )").split() for each in whole_query(text).split("(")[1:]]
            assert any({*each} <= {*terms_of("", [name]).split()} for each in clauses)
