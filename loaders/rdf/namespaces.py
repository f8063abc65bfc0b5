"""The vocabularies that are known here, and how an IRI is shortened."""

import re

RDF = "http://www.w3.org/1999/02/22-rdf-syntax-ns#"
RDFS = "http://www.w3.org/2000/01/rdf-schema#"
OWL = "http://www.w3.org/2002/07/owl#"
XSD = "http://www.w3.org/2001/XMLSchema#"
SKOS = "http://www.w3.org/2004/02/skos/core#"
PIT = "http://counterterror.mindswap.org/2005/terrorism.owl#"
FOAF = "http://xmlns.com/foaf/0.1/"
ORG = "http://www.w3.org/ns/org#"
SCHEMA = "http://schema.org/"
REL = "http://purl.org/vocab/relationship/"
SWRC = "http://swrc.ontoware.org/ontology#"
VCARD = "http://www.w3.org/2006/vcard/ns#"

# Relative IRIs resolve here. The folders keep `../a` apart from `a`.
BASE_HOST = "http://relative.invalid/"
BASE = f"{BASE_HOST}_/_/_/_/"

OTHER_SPELLINGS = {
    "https://schema.org/": SCHEMA,
    "http://www.schema.org/": SCHEMA,
    "https://www.schema.org/": SCHEMA,
    "https://xmlns.com/foaf/0.1/": FOAF,
    "https://www.w3.org/ns/org#": ORG,
    "http://www.mindswap.org/2004/terrorOnt.owl#": PIT,
}


def canonical(iri: str) -> str:
    """One spelling for a class or property whose vocabulary has several addresses."""
    name = local_name(iri)
    namespace = iri.removesuffix(name)
    return OTHER_SPELLINGS.get(namespace, namespace) + name


def local_name(iri: str) -> str:
    return next(filter(None, reversed(re.split("[#/:]", iri))), iri)


def iris(namespace: str, names: str) -> list[str]:
    return [namespace + name for name in names.split()]
