import gzip
import json
from collections import Counter
from datetime import UTC, date, datetime
from pathlib import Path

import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from pyoxigraph import RdfFormat, parse, serialize
from support.data import real_data
from support.loaded import by_id, facts, labelled, load, values_of

from tiefinder.errors import InputError
from tiefinder.loaders.rdf.namespaces import FOAF, ORG, OWL, PIT, RDFS, REL, XSD
from tiefinder.loaders.rdf.ontology import BUILT_IN, SUBCLASS
from tiefinder.loaders.reading import read_source

INPUTS = Path(__file__).parents[1] / "inputs"
PREFIXES = (
    f"@prefix : <http://example.org/> . @prefix pit: <{PIT}> . @prefix foaf: <{FOAF}> ."
    f" @prefix org: <{ORG}> . @prefix s: <https://schema.org/> . @prefix rel: <{REL}> ."
    f" @prefix xsd: <{XSD}> ."
    f" @prefix rdfs: <{RDFS}> . @prefix owl: <{OWL}> . @prefix time: <http://www.w3.org/2006/time#> .\n"
)


@pytest.fixture
def turtle(tmp_path):
    return lambda body, **options: load(tmp_path / "invented.ttl", PREFIXES + body, **options)


@pytest.mark.parametrize("number", ["01", "02", "03", "06", "09"])
def test_small_inputs_have_two_people_and_a_tie(number):
    tables = read_source(next(INPUTS.glob(f"{number}-*")))
    assert labelled(tables, "Person") == ["orla", "tavi"]
    assert facts(tables, "term") == [("orla", "KNOWS", "tavi", "knows")]


def test_small_inputs_keep_their_values():
    several, mixed, ill_typed, marked = (read_source(next(INPUTS.glob(f"0{n}-*"))) for n in "1239")
    assert values_of(several, "orla", "nick") == ["Orly", "Ven", "Moorhen"]
    assert values_of(mixed, "orla", "desk") == [14, "annex", "2.5"]
    assert values_of(ill_typed, "orla", "age") + values_of(ill_typed, "tavi", "age") == ["about forty", 37]
    assert "'about forty'" in ill_typed.notes[-1]
    assert by_id(marked, "name")["orla"] == "Órla Venmøor"


def test_a_tie_in_two_graphs_is_one():
    assert facts(read_source(INPUTS / "08-named-graphs.nq")) == [
        ("orla", "KNOWS", "tavi"),
        ("tavi", "KNOWS", "ysolde"),
    ]


def test_invalid_files_are_refused_by_line():
    with pytest.raises(InputError, match=r"05-space-in-iri\.nt.*line 3"):
        read_source(INPUTS / "05-space-in-iri.nt")
    with pytest.raises(InputError, match="line 41"):
        read_source(real_data("rdf/nobel.ttl"))


def test_the_ontology_has_organizations_and_no_people():
    tables = read_source(real_data("pit-ontology/Terrorism.owl"))
    assert Counter(tables.entities["labels"]) == {
        ("Organization",): 82,
        ("Facility",): 2,
        ("Organization", "Terrorist_Group"): 1,
        ("Organization", "Terrorist_cell"): 1,
    }
    assert "1,659" in tables.notes[1]
    assert set(BUILT_IN) <= set(tables.axioms)
    below_the_top = {
        axiom for axiom in tables.axioms if axiom[1] == SUBCLASS and "Terrorism_Resource" not in axiom[2]
    }
    assert below_the_top <= set(BUILT_IN)


def test_conference_counts():
    tables = read_source(real_data("rdf/iswc-2011-complete.rdf"))
    declared = Counter(label for labels in tables.entities.query("declared")["labels"] for label in labels)
    assert (declared["Person"], declared["Organization"]) == (745, 333)
    assert len(labelled(tables, "Person")) == 745
    assert "13,045" in tables.notes[1]


@pytest.mark.parametrize("syntax", ["N_TRIPLES", "N_QUADS", "TURTLE", "TRIG", "RDF_XML", "JSON_LD"])
@pytest.mark.parametrize("pack", [bytes, gzip.compress])
def test_every_syntax_is_recognised_by_content(tmp_path, syntax, pack):
    quads = parse(PREFIXES + ':a foaf:name "Zoë" ; foaf:age 7 ; foaf:knows :b .', RdfFormat.TURTLE)
    tables = load(tmp_path / "export.txt", pack(serialize(quads, format=getattr(RdfFormat, syntax))))
    assert facts(tables) == [("a", "KNOWS", "b")]
    assert (by_id(tables, "name")["a"], values_of(tables, "a", "age")) == ("Zoë", [7])


def test_pit_facts_start_at_the_person_without_the_ontology(turtle):
    tables = turtle("""
        :a a pit:TerroristLeader ; pit:affiliation :cell ; pit:has_contact :call ; pit:spouse :b .
        :cell pit:leader :a ; pit:member :b . :camp pit:facility_members :b .
        :b pit:spouse :a ; pit:child :c .
        :call a pit:Event ; pit:person_contacted :b . :mail a pit:Email ; pit:involved_person :c .
        :raid a pit:Arrest ; pit:person_arrested :a . :home pit:Wife :b ; pit:child :c .""")
    assert facts(tables, "term") == [
        ("a", "MEMBER_OF", "cell", "affiliation, leader"),
        ("a", "PARTICIPATED_IN", "call", "has_contact"),
        ("a", "PARTICIPATED_IN", "raid", "person_arrested"),
        ("a", "SPOUSE_OF", "b", "spouse"),
        ("b", "IN_FAMILY", "home", "Wife"),
        ("b", "MEMBER_OF", "cell", "member"),
        ("b", "PARENT_OF", "c", "child"),
        ("b", "PARTICIPATED_IN", "call", "person_contacted"),
        ("b", "USED_FACILITY", "camp", "facility_members"),
        ("c", "IN_FAMILY", "home", "child"),
        ("c", "PARTICIPATED_IN", "mail", "involved_person"),
    ]
    assert by_id(tables, "labels")["a"] == ("Person", "Terrorist", "TerroristLeader")
    assert (labelled(tables, "Person"), labelled(tables, "Contact")) == (["a", "b", "c"], ["call", "mail"])
    assert (labelled(tables, "Family"), labelled(tables, "Facility")) == (["home"], ["camp"])


def test_a_marriage_or_contact_property_between_people_is_a_tie(turtle):
    tables = turtle(
        ":a pit:husband :b ; foaf:knows :c . :b pit:DOB 1900 . :c a pit:Person . :b pit:has_contact :c ."
    )
    assert facts(tables) == [("a", "KNOWS", "c"), ("b", "CONTACT", "c"), ("b", "SPOUSE_OF", "a")]


def test_spells_give_dated_facts(turtle):
    tables = turtle("""
        :a pit:life_event [ a pit:terrorist_training ; pit:used_facility :camp ; :start_date "2001-03" ] .
        [] org:member :b ; org:organization :club ; org:memberDuring
            [ time:hasBeginning [ time:inXSDDate "2002-01-05"^^xsd:date ] ;
              time:hasEnd [ time:inXSDgYear "2003" ] ] .
        :c s:worksFor [ a s:EmployeeRole ; s:worksFor :club ; s:startDate "01/02/2004" ] .
        :d pit:employment [ a pit:Employed ; pit:Employer :club ; pit:Teacher :e ] .""")
    ours = [fact for fact in facts(tables, "start", "end") if fact[1].isupper() and fact[1] != "Employer"]
    assert ours == [
        ("a", "USED_FACILITY", "camp", datetime(2001, 3, 1, tzinfo=UTC), pd.NaT),
        (
            "b",
            "MEMBER_OF",
            "club",
            datetime(2002, 1, 5, tzinfo=UTC),
            pd.Timestamp("2003-12-31 23:59:59.999999Z"),
        ),
        ("c", "MEMBER_OF", "club", pd.NaT, pd.NaT),
        ("d", "MEMBER_OF", "club", pd.NaT, pd.NaT),
    ]
    assert str(tables.relationships["start"].dtype) == "datetime64[us, UTC]"
    assert "01/02/2004" in tables.notes[-1]
    assert labelled(tables, "Organization") == ["club"]


def test_an_organization_in_an_organization_is_no_person(turtle):
    tables = turtle(":union foaf:member :club . :club foaf:member :a . :a s:parent :b ; :rivalOf :b .")
    assert labelled(tables, "Person") == ["a", "b"]
    assert facts(tables) == [
        ("a", "MEMBER_OF", "club"),
        ("a", "rivalOf", "b"),
        ("b", "PARENT_OF", "a"),
        ("union", "member", "club"),
    ]


def test_axioms_apply_from_the_file_and_from_other_sources(turtle):
    schema = """:Clown a owl:Class ; rdfs:subClassOf foaf:Person,
            [ owl:onProperty :hires ; owl:oneOf (1 2) ] .
        :hires owl:inverseOf :jugglesFor . :jugglesFor rdfs:subPropertyOf org:memberOf ."""
    data = ":a a :Clown . :circus :hires :a ."
    alone = turtle(schema)
    assert alone.entities.empty
    for tables in (turtle(schema + data), turtle(data, axioms=alone.axioms)):
        assert by_id(tables, "labels") == {"a": ("Clown", "Person"), "circus": ("Organization",)}
        assert facts(tables, "term") == [("a", "MEMBER_OF", "circus", "hires")]


def test_same_as_is_no_tie(turtle):
    tables = turtle(":a a foaf:Person ; owl:sameAs :b . :b a foaf:Person .")
    assert (facts(tables), values_of(tables, "a", "sameAs")) == ([], ["http://example.org/b"])


def test_values_keep_their_types(turtle):
    tables = turtle(
        ':a :v 9223372036854775808, -5, 2.5, true, "2020-02-03Z"^^xsd:date, "NaN"^^xsd:double, "hei"@NO,'
        ' "2020-02-03T10:00:00+02:00"^^xsd:dateTime, "2020-02-30"^^xsd:date, 0.12345678901234567890123 .'
    )
    moment = datetime(2020, 2, 3, 8, tzinfo=UTC)
    expected = ["9223372036854775808", -5, 2.5, True, date(2020, 2, 3), "NaN", "hei", moment, "2020-02-30"]
    assert values_of(tables, "a", "v") == [*expected, "0.12345678901234567890123"]
    assert tables.values["datatype"].tolist()[5:7] == [XSD + "double", "@no"]


def test_relative_iris_stay_in_their_file(turtle):
    entities = turtle("<#me> foaf:knows <you>, <../you>, :a .").entities
    assert entities["scope"].tolist() == ["blank", "blank", "blank", "iri"]
    assert entities["id"][:2].tolist() == ["#me", "you"]
    assert entities["id"].is_unique


def test_blank_people_keep_their_ids_when_others_are_added(turtle):
    orla = '[] foaf:name "Orla" ; foaf:knows [], [] .'
    before, after = turtle(orla).entities, turtle('[] foaf:name "Tavi" .' + orla).entities
    assert before["id"].is_unique
    assert set(before["id"]) < set(after["id"])
    assert before.query("name == 'Orla'")["id"].item() == after.query("name == 'Orla'")["id"].item()


LINES = [
    ':a pit:alias "Aardvark" .',
    ':a foaf:name "Orla"@en .',
    ':a foaf:name "Aurelie"@fr .',
    ':b s:givenName "Tavi" .',
    ':b s:familyName "Brindlecott" .',
    ":a foaf:knows :b .",
    ":b rel:friendOf :a .",
]


@settings(max_examples=8)
@given(st.permutations(LINES))
def test_the_order_of_statements_does_not_matter(tmp_path_factory, lines):
    tables = load(tmp_path_factory.mktemp("order") / "invented.ttl", PREFIXES + "\n".join(lines))
    assert by_id(tables, "name") == {"a": "Orla", "b": "Tavi Brindlecott"}
    assert facts(tables, "term") == [("a", "KNOWS", "b", "friendOf, knows")]


@pytest.mark.parametrize(
    "context", ["https://schema.org", ["http://schema.org/", {"x": "http://example.org/"}]]
)
def test_schema_org_needs_no_fetching(tmp_path, context):
    club = {"@id": "http://example.org/club", "@type": "NGO"}
    document = {
        "@context": context,
        "id": "http://example.org/a",
        "type": "Person",
        "name": "Orla",
        "memberOf": club,
    }
    tables = load(tmp_path / "invented.json", json.dumps(document))
    assert (facts(tables), by_id(tables, "name")["a"]) == ([("a", "MEMBER_OF", "club")], "Orla")


def test_json_ld_drops_nobody_silently(tmp_path):
    people = [
        {"@id": "http://example.org/a", "name": "Orla"},
        {"@id": "http://example.org/b c", "name": "Tavi"},
    ]
    with pytest.raises(InputError, match="b c"):
        load(tmp_path / "invented.jsonld", json.dumps({"@context": "https://schema.org", "@graph": people}))


def test_an_rdf_xml_error_names_its_element(tmp_path):
    text = (INPUTS / "06-rdfxml-in-owl-file.owl").read_text().replace('tavi">', 'ta vi">')
    with pytest.raises(InputError, match="line 7"):
        load(tmp_path / "invented.rdf", text)


@pytest.mark.parametrize("misspelt", ["xmlns:rdf", "xmlns:foaf"])
def test_an_undeclared_prefix_is_refused(tmp_path, misspelt):
    text = (INPUTS / "06-rdfxml-in-owl-file.owl").read_text().replace(misspelt, misspelt[1:])
    with pytest.raises(InputError, match="line 2"):
        load(tmp_path / "invented.rdf", text)


@pytest.mark.parametrize("part", ["givenName", "familyName", "nick"])
def test_part_of_a_name_is_better_than_none(turtle, part):
    assert by_id(turtle(f':a foaf:{part} "Zoe\u0308" .'), "name") == {"a": "Zo\u00eb"}
