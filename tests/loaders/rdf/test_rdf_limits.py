import pytest
from support.tables import read_table

from tiefinder import InputError
from tiefinder.graph.stored.descriptions import describe

PREFIXES = """@prefix : <urn:x:> . @prefix rdfs: <http://www.w3.org/2000/01/rdf-schema#> .
@prefix owl: <http://www.w3.org/2002/07/owl#> . @prefix foaf: <http://xmlns.com/foaf/0.1/> .
"""


@pytest.mark.parametrize(
    "line",
    [
        ":t{0} rdfs:subClassOf :t{1} . :p{0} a :t{0} .",
        ":t{0} owl:equivalentClass :t{1} . :p{0} a :t{0} .",
        ":t{0} rdfs:subPropertyOf :t{1} . :a :t{0} :b .",
        ":t{0} owl:inverseOf :t{1} . :a :t{0} 'b' .",
    ],
)
def test_a_long_chain_is_refused_and_a_short_cycle_is_read(tmp_path, line):
    def cycle(length):
        return PREFIXES + "\n".join(line.format(at, (at + 1) % length) for at in range(length))

    with pytest.raises(InputError, match=r"a\.ttl: 'urn:x:t\d+' is under .* limit of 200"):
        read_table(tmp_path, cycle(4000), "a.ttl")
    assert len(read_table(tmp_path, cycle(50), "a.ttl").entities)


def test_the_wrong_syntax_is_named(tmp_path):
    xml = '<?xml version="1.0"?>\n<rdf:RDF xmlns:rdf="http://www.w3.org/1999/02/22-rdf-syntax-ns#"/>'
    with pytest.raises(InputError, match="looks like RDF/XML, not Turtle; give --format rdfxml"):
        read_table(tmp_path, xml, "a.rdf", format="turtle")
    with pytest.raises(InputError, match="looks like Turtle, not RDF/XML"):
        read_table(tmp_path, PREFIXES, "a.ttl", format="rdfxml")


def test_relative_iris_join_in_a_namespace_and_blank_nodes_never(tmp_path):
    tables = read_table(tmp_path, PREFIXES + "<#ann> foaf:knows _:bo .", "a.ttl")

    def shared(*namespaces):
        one, other = (
            {each.key for each in describe(tables, source, namespace)}
            for source, namespace in zip("ab", namespaces, strict=True)
        )
        return one & other

    assert shared("case", "case") == {'["relative","#ann","case"]'}
    assert shared(None, None) == shared("case", "other") == shared(None, "a") == set()
