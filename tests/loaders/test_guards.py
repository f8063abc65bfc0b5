import gzip
import json
import os
import socket
import subprocess
import sys
from contextlib import suppress
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from support.loaded import by_id, load

from tiefinder.errors import InputError
from tiefinder.loaders.content import MAX_BYTES, MAX_NESTING
from tiefinder.loaders.options import ReadOptions
from tiefinder.loaders.rdf.namespaces import FOAF, ORG, OWL, PIT, RDF, RDFS, XSD
from tiefinder.loaders.rdf.properties import MEANINGS

INPUTS = Path(__file__).parent / "inputs"
READ_UNDER_A_CAP = """
import resource, sys
from pathlib import Path
from tiefinder.errors import InputError
from tiefinder.loaders.reading import known_formats, read_source
import psutil, tiefinder.loaders.rdf.reader
known_formats()
cap = psutil.Process().memory_info().vms + 300 * 2**20
resource.setrlimit(resource.RLIMIT_AS, (cap, cap))
resource.setrlimit(resource.RLIMIT_CPU, (60, 60))
for path in sys.argv[1:]:
    try:
        read_source(Path(path))
    except InputError as error:
        print(error)
"""


def rdf_xml(declarations, name):
    return (
        f'<!DOCTYPE rdf:RDF {declarations}><rdf:RDF xmlns:rdf="{RDF}" xmlns:f="{FOAF}">'
        f'<f:Person rdf:about="http://example.org/a"><f:name>{name}</f:name></f:Person></rdf:RDF>'
    )


def dynetml(inside):
    return f'<MetaNetwork><nodeset type="agent"><node id="a">{inside}</node></nodeset></MetaNetwork>'


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux enforces the memory cap")
def test_input_past_a_limit_is_refused_under_a_memory_cap(tmp_path):
    laughs = "".join(f'<!ENTITY e{n + 1} "{f"&e{n};" * 10}">' for n in range(10))
    deep, triple = 200_000, "<http://example.org/a> <http://example.org/b> "
    cases = {
        "large.ttl.gz": (gzip.compress(b"#" * 2**24) * (MAX_BYTES // 2**24), "limit of 200 times"),
        "large.ttl": ("#", "limit of 2 GiB"),
        "laughs.rdf": (rdf_xml(f'[<!ENTITY e0 "ha">{laughs}]', "&e10;"), "amplification"),
        "wide.rdf": (rdf_xml(f'[<!ENTITY e "{"a" * 100_000}">]', "&e;" * 50_000), "amplification"),
        "deep.xml": (dynetml("<a>" * deep + "</a>" * deep), "limit"),
        "just-too-deep.xml": (dynetml("<a>" * MAX_NESTING + "</a>" * MAX_NESTING), "nested past"),
        "deep.ttl": (triple + "[ a " * deep, "nested past"),
        "deep.nq": (triple + f"<<( {triple}" * deep, "nested past"),
        "deep.jsonld": ('{"@graph":' * deep, "nested past"),
        # These are within every limit, but not within the cap.
        "many.csv": ("source,target\n" + "a,b\n" * 12_000_000, "ulimit -v"),
        "many.jsonld": ('{"@graph": [' + '{"@id": "a"},' * 500_000 + "{}]}", "ulimit -v"),
        "many.json": ('{"nodes": [' + '{"id": 1},' * 2_000_000 + '{}], "links": []}', "ulimit -v"),
    }
    for name, (content, _) in cases.items():
        (tmp_path / name).write_bytes(content if isinstance(content, bytes) else content.encode())
    os.truncate(tmp_path / "large.ttl", MAX_BYTES + 1)
    command = [sys.executable, "-c", READ_UNDER_A_CAP, *(str(tmp_path / name) for name in cases)]
    messages = subprocess.run(command, capture_output=True, text=True, check=True).stdout.splitlines()
    for (name, (_, cause)), message in zip(cases.items(), messages, strict=True):
        assert name in message
        assert cause in message


def test_nesting_within_the_limit_and_brackets_in_text_are_read(tmp_path):
    text = f'[] <{FOAF}name> "{"[(" * 500}" . # {"[" * 500}\n[] {f"<{FOAF}knows> [ " * 150}{"]" * 150} .'
    assert len(load(tmp_path / "deep.ttl", text).entities) == 152
    levels = MAX_NESTING - 1
    text = '{"@context": "https://schema.org", ' + '"knows": {' * levels + "}" * (levels + 1)
    assert len(load(tmp_path / "deep.jsonld", text).entities) == MAX_NESTING


def test_internal_entities_are_expanded(tmp_path):
    assert by_id(load(tmp_path / "a.rdf", rdf_xml('[<!ENTITY n "Orla">]', "&n;")), "name") == {"a": "Orla"}


def test_no_other_file_is_read(tmp_path):
    (tmp_path / "name.txt").write_text("Orla")
    (tmp_path / "names.dtd").write_text('<!ENTITY n "Orla">')
    for declarations in (
        f'[<!ENTITY n SYSTEM "{(tmp_path / "name.txt").as_uri()}">]',
        f'SYSTEM "{(tmp_path / "names.dtd").as_uri()}"',
        f'[<!ENTITY % d SYSTEM "{(tmp_path / "names.dtd").as_uri()}"> %d;]',
    ):
        with pytest.raises(InputError, match="other files are never read"):
            load(tmp_path / "a.rdf", rdf_xml(declarations, "&n;"))


def test_no_address_is_opened(tmp_path):
    with socket.create_server(("127.0.0.1", 0)) as server:
        address = f"http://127.0.0.1:{server.getsockname()[1]}/terms"
        for context in (address, [address], {"@import": address}, {"p": {"@id": FOAF, "@context": address}}):
            with pytest.raises(InputError, match="nothing is ever fetched"):
                load(tmp_path / "a.jsonld", json.dumps({"@context": context, "p": {}}))
        load(tmp_path / "a.rdf", rdf_xml(f'SYSTEM "{address}"', "Orla"))
        load(tmp_path / "a.ttl", f"<> <{OWL}imports> <{address}> . <a> a <{FOAF}Person> .")
        server.setblocking(False)
        with pytest.raises(BlockingIOError):
            server.accept()


def read_or_refuse(path, content, format_):
    """Only InputError may escape, and what is read must hang together."""
    with suppress(InputError):
        tables = load(path, content, options=ReadOptions(format=format_))
        ends = [
            *tables.relationships["from_entity"],
            *tables.relationships["to_entity"],
            *tables.values["entity"],
        ]
        assert set(ends) <= set(range(len(tables.entities)))
        assert not tables.entities.duplicated(["scope", "id"]).any()
        assert tables.values["value"].notna().all()


SAMPLES = [
    *((path.read_bytes(), "rdf") for path in sorted(INPUTS.glob("0[2689]-*"))),
    (
        b'{"@context": "https://schema.org", "@id": "a", "name": [1, "x"], "knows": {"@type": "Person"}}',
        "rdf",
    ),
    (
        b'<MetaNetwork date="2014-01-01"><nodeset type="agent"><node id="a">'
        b'<property id="p" type="date" value="1"/>'
        b'</node></nodeset><network id="n"><link source="a" target="b" value="1e2"/></network></MetaNetwork>',
        "dynetml",
    ),
]


@settings(max_examples=150)
@given(st.sampled_from(SAMPLES), st.floats(0, 1), st.integers(0, 9), st.binary(max_size=3))
def test_damaged_files(tmp_path_factory, sample, where, cut, noise):
    content, format_ = sample
    at = int(where * len(content))
    read_or_refuse(
        tmp_path_factory.getbasetemp() / "damaged", content[:at] + noise + content[at + cut :], format_
    )


NODES = st.sampled_from(
    ["<a>", "<urn:b>", "_:c", "[]", f"<{PIT}Married>", f"<{ORG}Membership>", f"<{OWL}Class>"]
)
PREDICATES = st.sampled_from(
    [
        RDF + "type",
        RDFS + "subClassOf",
        OWL + "inverseOf",
        OWL + "sameAs",
        FOAF + "name",
        PIT + "date",
        "start",
    ]
) | st.sampled_from(sorted(MEANINGS))
LITERALS = st.sampled_from(
    ['""', "7", '"2001"', '"99-99"@en', f'"x"^^<{XSD}date>', "(1)", "<<( _:c <p> 1 )>>"]
)


@settings(max_examples=50)
@given(st.lists(st.tuples(NODES, PREDICATES, NODES | LITERALS), max_size=12))
def test_valid_but_senseless_rdf(tmp_path_factory, triples):
    text = "\n".join(f"{subject} <{predicate}> {object_} ." for subject, predicate, object_ in triples)
    read_or_refuse(tmp_path_factory.getbasetemp() / "senseless", text, "turtle")
