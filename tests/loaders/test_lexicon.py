"""A word means the same to a table, to a graph file and to `init`."""

import pytest
from support.tables import facts, ids, read_table, write_workbook

from tiefinder.graph.browse.survey import Property
from tiefinder.jobs.existing import properties
from tiefinder.jobs.existing.proposal import kind_through, named_like_people
from tiefinder.loaders.lexicon import COLUMNS, GROUPS, LABELS, PEOPLE, RELATIONS, ROLES
from tiefinder.loaders.options import ReadOptions
from tiefinder.loaders.reading import read_source

# The facts and labels that the shipped projections match.
PROJECTED = {
    ("MEMBER_OF", "Organization"): "COLLEAGUE",
    ("USED_FACILITY", "Facility"): "CONGREGATE",
    ("LOCATED_AT", "Location"): "SHARED_LOCATION",
    ("PARTICIPATED_IN", "Contact"): "CONTACT",
    ("IN_FAMILY", "Family"): "FAMILY",
}


def listed(*sections):
    return [(word, meaning) for section in sections for meaning, words in section.items() for word in words]


def graph(folder, nodes=("", ""), edge="", **options):
    text = "".join(f'node [ id "{key}" {node} ] ' for key, node in zip(("Ann", "X"), nodes, strict=True))
    return read_table(folder, f'graph [ {text} edge [ source "Ann" target "X" {edge} ] ]', "a.gml", **options)


def typed_graph(folder, word, edge=""):
    return graph(folder, ('type "person"', f'type "{word}"'), edge)


def labels(tables):
    return dict(zip(tables.entities["id"], tables.entities["labels"], strict=True))


def derived_kind(tables):
    ((*_, fact),) = facts(tables, "type")
    return next(filter(None, (PROJECTED.get((fact, label)) for label in labels(tables)["X"])), None)


@pytest.mark.parametrize(("word", "role"), listed(ROLES))
def test_a_role(tmp_path, word, role):
    value = {"kind": "rival", "weight": "3", "directed": "true"}.get(role, "2020-01-31")
    column = "type" if role == "kind" else role
    from_table = facts(read_table(tmp_path, f"source,target,{word}\nAnn,X,{value}\n"), column)
    assert facts(graph(tmp_path, edge=f'{word} "{value}"'), column) == from_table != [("Ann", "X", "KNOWS")]
    found = [Property(word, 9, 9, 9, ["INTEGER"], 1)]
    assert bool(properties.weights(found)) == (role == "weight")
    assert bool(properties.times(found)) == (role in ("time", "start"))


@pytest.mark.parametrize(("word", "type_"), listed(GROUPS, LABELS))
def test_a_type_of_group(tmp_path, word, type_):
    read = [
        read_table(tmp_path, "source,target\nAnn,X\n", to_type=word),
        typed_graph(tmp_path, word),
        graph(tmp_path, to_type=word),
        read_table(
            tmp_path,
            f'<MetaNetwork><nodeset type="Agent"><node id="Ann"/></nodeset><nodeset type="{word}">'
            f'<node id="X"/></nodeset><network sourceType="Agent" targetType="{word}">'
            '<link source="Ann" target="X"/></network></MetaNetwork>',
            "a.xml",
        ),
    ]
    if word in GROUPS[type_]:
        read.append(read_table(tmp_path, f"source,{word}\nAnn,X\n", from_column="source", to_column=word))
    for tables in read:
        assert type_ in labels(tables)["X"]
        assert (labels(tables), facts(tables, "type")) == (labels(read[0]), facts(read[0], "type"))
    assert kind_through("HAS", word.title()) == derived_kind(read[0])


@pytest.mark.parametrize("word", PEOPLE["plain"] + PEOPLE["key_roles"] + PEOPLE["roles"])
def test_a_person(tmp_path, word):
    cast = [["name", "type"], ["Ann", "person"], ["X", word], ["Vela", "company"]]
    book = write_workbook(tmp_path / "a.xlsx", {"Ties": [["source", "target"], ["Ann", "X"]], "Cast": cast})
    assert ids(read_source(book, ReadOptions())) == ids(typed_graph(tmp_path, word)) == ["Ann", "X"]
    assert named_like_people(["Thing", word.title()]) == [word.title()]
    assert named_like_people(["BankAccount", word.title()]) == [word.title()]


@pytest.mark.parametrize(("word", "meaning"), listed(RELATIONS))
def test_a_relation_to_an_organization(tmp_path, word, meaning):
    kind = None if meaning == "outside" else "COLLEAGUE"
    table = read_table(tmp_path, f"source,target,relation\nAnn,X,{word}\n", to_type="company")
    assert derived_kind(table) == derived_kind(typed_graph(tmp_path, "company", f'kind "{word}"')) == kind
    assert kind_through(word.upper(), "Company") == kind


@pytest.mark.parametrize("word", COLUMNS["name"])
def test_a_name(tmp_path, word):
    for tables in (read_table(tmp_path, f"id,{word}\n1,Al Roe\n"), graph(tmp_path, (f'{word} "Al Roe"', ""))):
        assert tables.entities["name"][0] == "Al Roe"
    assert properties.names([Property(word, 9, 9, 9, ["STRING"], 6)])


@pytest.mark.parametrize("word", COLUMNS["type"])
def test_a_column_of_types(tmp_path, word):
    assert ids(graph(tmp_path, (f'{word} "person"', f'{word} "company"'))) == ["Ann"]


def test_a_meeting_is_a_contact(tmp_path):
    assert derived_kind(typed_graph(tmp_path, "Meetings")) == kind_through("AT", "Meeting") == "CONTACT"
    assert derived_kind(graph(tmp_path, to_type="Contact")) == "CONTACT"


@pytest.mark.parametrize("word", PEOPLE["circles"])
def test_how_someone_is_known_makes_no_group_of_them(tmp_path, word):
    assert ids(graph(tmp_path, ('type "friend"', f'type "{word}"'))) == ["Ann", "X"]


@pytest.mark.parametrize("edge", ['from "2001" to "2002"', 'from "ann2001@example.org"'])
def test_an_edge_that_repeats_its_ends_is_not_dated_by_them(tmp_path, edge):
    tables = graph(tmp_path, ('label "2001"', 'label "2002"'), edge)
    assert "from" in tables.relationships and not {"start", "end"} & set(tables.relationships)


def test_a_strength_in_words_leaves_the_weight_to_the_value(tmp_path):
    assert facts(graph(tmp_path, edge='strength "close" value 4'), "weight") == [("Ann", "X", 4)]


@pytest.mark.parametrize(
    ("label", "kind"),
    [("BankAccount", None), ("CellPhone", None), ("PhoneCall", "CONTACT"), ("training camp", "CONGREGATE")],
)
def test_the_last_word_of_a_label_says_what_it_is(tmp_path, label, kind):
    assert kind_through("HAS", label) == derived_kind(typed_graph(tmp_path, label)) == kind
    if kind:
        assert derived_kind(read_table(tmp_path, "source,target\nAnn,X\n", to_type=label)) == kind
