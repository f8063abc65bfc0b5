import pytest
from support.data import real_data
from support.graph_files import entities, facts, load, values

from tiefinder.errors import InputError
from tiefinder.loaders.options import ReadOptions
from tiefinder.loaders.reading import read_source


def test_lazega():
    tables = read_source(real_data("lazega/Lazega-Law-Firm.paj"))
    assert list(entities(tables).values()) == ["Person"] * 71
    counts = tables.relationships["type"].value_counts().to_dict()
    assert counts == {"ADVICE": 892, "FRIENDSHIP": 575, "CO_WORK": 1104}
    assert len(tables.values) == 7 * 71
    assert {("L1", "age", 64), ("L3", "office", 2)} <= set(values(tables))


def test_davis():
    tables = read_source(real_data("davis/Davis.paj"), ReadOptions(to_type="Event"))
    assert tables.entities["scope"].value_counts().to_dict() == {"Person": 18, "Event": 14}
    assert tables.relationships["type"].value_counts().to_dict() == {"PARTICIPATED_IN": 89}
    assert facts(tables)[0] == ("Evelyn", "PARTICIPATED_IN", "E01")


def test_pajek_project(tmp_path):
    tables = load(tmp_path, "a.paj")
    assert values(tables) == [("Zoë Roe", "office", 1), ("Bo", "office", 2), ("Cy", "age", 41)]
    assert facts(tables, "row", "weight", "directed", "label") == [
        ("Zoë Roe", "ADVICE", "Bo", 7, 2.5, True, "old"),
        ("Cy", "CO_WORK", "Zoë Roe", 10, None, False, None),
        ("Cy", "CO_WORK", "Bo", 10, None, False, None),
        ("Bo", "RELATION_3", "Zoë Roe", 13, 4.0, True, None),
    ]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ('*Vertices 2\n1 "Al"\n2 "Al"\n*Edges\n1 2', [("1", "KNOWS", "2")]),
        ("*vertices 3\n*edges 1\n1\t3 [1-5]", [("1", "KNOWS", "3")]),
        ("*Vertices 2\n0 a\n1 b\n*Arcs :1\n0 1", [("a", "KNOWS", "b")]),
        ('*Vertices 2\n1 "2"\n2 "1"\n*Arcs\n1 2', [("2", "KNOWS", "1")]),
        ('*Vertices 2\n1 "Al "Ace" Roe" 0.1\n2 "B" ic "Red"\n*Arcs\n1 2', [('Al "Ace" Roe', "KNOWS", "B")]),
        ('*Vertices 2\n1 "Al "Ace""\n2 "O"Neil"\n*Arcs\n1 2', [('Al "Ace"', "KNOWS", 'O"Neil')]),
        ('*Vertices 2\n1 Al van Roe 0.1\n2 "B\u00a0C"\n*Arcs\n1 2', [("Al van Roe", "KNOWS", "B C")]),
        ("*Vertices 3 1\n1 x\n2 x\n3 y\n*Matrix\n1 0", [("x", "MEMBER_OF", "x")]),
        (
            "*Network kin.net\n*Vertices 2\n1 a\n2 b\n*Arcs\n1 2\n"
            "*Network work\n*Vertices 2\n1 b\n2 c\n*Arcs\n1 2",
            [("a", "KIN", "b"), ("b", "WORK", "c")],
        ),
    ],
)
def test_pajek_spellings(tmp_path, text, expected):
    assert facts(load(tmp_path, "a.net", text)) == expected


def test_dl_with_several_matrices(tmp_path):
    assert facts(load(tmp_path, "a.dl"), "row", "weight", "directed") == [
        ("Zoë Roe", "ADVICE", "Bo", 9, 2.5, True),
        ("Cy", "CO_WORK", "Zoë Roe", 14, 1.0, True),
    ]


@pytest.mark.parametrize(
    "text",
    [
        "n=3 labels: a,b,c data: 0 1 0 0 0 1 0 0 0",
        "n 3, format fm\nlabels:\na b c\ndata:\n0 1 0\n0 0 1\n0 0 0",
        "n=3 diagonal=absent labels: a b c data:\n1 0\n0 1\n0 0",
        "n=3 format=lowerhalf labels: a b c data:\n0\n1 0\n0 1 0",
        "n=3 format=lowerhalf diagonal absent labels embedded data:\na b c\na\nb 1\nc 0 1",
        "n=3 format=upperhalf diagonal=absent labels: a b c data:\n1 0\n1",
        "n=3 labels embedded data:\nc a b\na 0 0 1\nb 1 0 0\nc 0 0 0",
        "nr=3 nc=3 row labels: a b c column labels: c a b data:\n0 0 1\n1 0 0\n0 0 0",
        "n=3 format=edgelist1 labels: a b c data:\n1 2 1.5\n2,3\n1 3 0",
        "n=3 format = edgelist1\nlabels embedded:\ndata:\na b\nB 'c'",
        "n=3 format=edgelist1 data:\na b\nb c",
        "n=3 format=nodelist1 labels = embedded data:\nb a c",
        "n=3 format=nodelist1 row labels embedded data:\nb a c",
        "n=3 format=nodelist1b labels: a b c data:\n1 2\n1 3\n0",
    ],
)
def test_every_dl_layout_gives_the_same_path(tmp_path, text):
    tables = load(tmp_path, "network.txt", f"dl {text}\n")
    assert entities(tables) == dict.fromkeys("abc", "Person")
    assert sorted(sorted(fact[::2]) for fact in facts(tables)) == [["a", "b"], ["b", "c"]]


@pytest.mark.parametrize(
    "text",
    [
        "nr=2 nc=2 row labels: a b col labels: x y data: 1 1 0 1",
        "nr=2 nc=2 labels embedded data:\nx y\na 1 1\nb 0 1",
        "nr=2 nc=2 row labels embedded column labels embedded format=edgelist2 data:\na x\na y\nb y",
        "nr=2 nc=2 format=nodelist2 row labels: a b column labels: x y data:\n1 1 2\n2 2",
    ],
)
def test_two_mode_dl(tmp_path, text):
    expected = [("a", "MEMBER_OF", "x"), ("a", "MEMBER_OF", "y"), ("b", "MEMBER_OF", "y")]
    assert facts(load(tmp_path, "a.dl", f"DL {text}")) == expected


def test_dl_lists_of_several_relations_and_labels_with_spaces(tmp_path):
    text = "dl n=2 nm=2 format=el1\nlabels:\nAl Roe\nN O'Data\nmatrix labels: kin work\ndata:\n1 2\n!\n2 1\n"
    assert facts(load(tmp_path, "a.dl", text)) == [
        ("Al Roe", "KIN", "N O'Data"),
        ("N O'Data", "WORK", "Al Roe"),
    ]


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("*Vertices 3\n1 a\n2 b", "ends after 2 of 3"),
        ("*Vertices 2\n*Edges\n1 2\n1", "line 4: the edge has only one end"),
        ("*Vertices 2\n*Edges\n1 3", "line 3: '3' is not one of the 2"),
        ("*Vertices 2\n*Edges\n1 2 1,5", "line 3: expected a number"),
        ("*Vertices 2\n*Matrix\n0 1\n1", "line 4: there are fewer values"),
        ("*Vertices 2\n*Edges\n*Vector v\n*Vertices 2\n1", "line 5: there are fewer values"),
        ("*Vertices 2\n*Edges\n*Partition p", "line 3: no .Vertices line follows"),
        ('*Vertices 2\n1 "Al\n2 b\n*Edges', "line 2: a quote is not closed"),
        ("dl n=2 data:\n0 1\n1", "line 3: there are fewer values"),
        ("dl n=2 data:\n0 1\n1 0\n1 1", "line 4: there are more values"),
        ("dl n=2 row labels embedded data:\na 0 1\na 1 0", "line 3: two rows have the same label"),
        ("dl n=3 labels: a b data:", "2 row labels are listed where 3"),
        ("dl n=3\nlabels: a b", "no 'DATA:'"),
        ("dl n=2 nm=2 format=el1 data:\n1 2", "1 lists follow where NM declares 2"),
        ("dl n=2 format=nl1 labels embedded data:\nAl Roe Bo", "line 2: 'Bo' is one label more"),
        ("dl n=2 format=blockmatrix data:", "'blockmatrix' is not read"),
    ],
)
def test_a_cut_or_inconsistent_file_is_refused(tmp_path, text, cause):
    with pytest.raises(InputError, match=cause):
        load(tmp_path, "network", text)


def test_a_rectangle_of_people(tmp_path):
    text = "dl nr=1 nc=2 row labels: a col labels: a b data: 0 1"
    tables = load(tmp_path, "a.dl", text, to_type="Person")
    assert entities(tables) == {"a": "Person", "b": "Person"}
    assert facts(tables) == [("a", "KNOWS", "b")]
