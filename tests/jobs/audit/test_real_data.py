"""The public data sets arrive in Neo4j with their published counts."""

from pathlib import Path

import pandas as pd
import pytest
from python_calamine import CalamineWorkbook
from support.data import real_data
from support.graphs import one

from tiefinder.errors import InputError

INPUTS = Path(__file__).parents[2] / "loaders" / "inputs"
PAIRS = "MATCH (a:Person)-[{type}]-(b:Person) WHERE a._key < b._key RETURN count(DISTINCT [a._key, b._key])"
# A name in capitals is a relationship type, "pairs" are of people, and any other name is a label.
COUNTS = {
    "terroristrel": {
        "Person": 244,
        "pairs": 840,
        "COLLEAGUE": 461,
        "CONGREGATE": 106,
        "CONTACT": 148,
        "FAMILY": 136,
    },
    # 82 are typed Organization; the one group and the one cell are organizations by their class.
    "pit-ontology/Terrorism.owl": {
        "Person": 0,
        "Organization": 84,
        "Terrorist_Group": 1,
        "Terrorist_cell": 1,
    },
    "dynetml/padgett.xml": {"Person": 16, "PADGM": 40, "PADGB": 30},
    "dynetml/highlandPolopaTribes.xml": {"Person": 16, "GAMAPOS": 58, "GAMANEG": 58},
    "dynetml/my_output.xml": {"Person": 50, "Knowledge": 20, "facts": 53_971},
    "madrid": {"Person": 54, "pairs": 226, "facts": 452},
    "caviar": {"Person": 107, "pairs": 214},
    "lazega": {"Person": 71, "ADVICE": 892, "FRIENDSHIP": 575, "CO_WORK": 1104},
    "davis/davis.csv": {"Person": 18, "Event": 14, "facts": 89},
    "davis/Davis.paj": {"Person": 18, "Organization": 14, "facts": 89},
    "revere": {"Person": 254, "Organization": 7, "MEMBER_OF": 319},
    "collegemsg": {"Person": 1899, "pairs": 13_838, "facts": 59_835},
    "rdf/iswc-2011-complete.rdf": {"Person": 745, "Organization": 333},
    "graph-files/karate.gml": {"Person": 34, "facts": 78},
    "graph-files/karate_club.graphml": {"Person": 34, "facts": 78},
    "graph-files/KAPFTS1.GraphML": {"Person": 39, "facts": 158},
    "graph-files/Les Miserables.gexf": {"Person": 77, "facts": 254},
    "graph-files/NS.gml": {"Person": 379, "facts": 914},
    "graph-files/network_Joseph_I_full.gexf": {"Person": 6808, "facts": 9633},
}
NOORDIN_PAIRS = {"COMMUNICATION": 312, "CLASSMATES": 205, "FRIENDSHIP": 154, "KINSHIP": 49, "SOULMATES": 17}


def count(workspace, name):
    if name == "pairs":
        return one(workspace, PAIRS.format(type=""))
    pattern = "()-->()" if name == "facts" else f"()-[:{name}]->()" if name.isupper() else f"(:{name})"
    return one(workspace, f"MATCH {pattern} RETURN count(*)")


@pytest.mark.parametrize("name", COUNTS)
def test_counts(workspace, name):
    # Two bare columns do not say that the second holds events.
    workspace.ingest(real_data(name), to_type="Event" if name == "davis/davis.csv" else None)
    assert {each: count(workspace, each) for each in COUNTS[name]} == COUNTS[name]


def test_broken_files_are_refused_with_nothing_written(workspace):
    broken = [INPUTS / "05-space-in-iri.nt", real_data("dynetml/my_ouput.xml"), real_data("rdf/nobel.ttl")]
    for path in broken:
        with pytest.raises(InputError, match=rf"{path.name}.*line \d"):
            workspace.ingest(path)
    assert one(workspace, "MATCH (n) RETURN count(n)") == 0


def variants_by_position(path):
    """Rows are in no common order, but a name that one sheet lacks stands where the other has its own."""
    workbook = CalamineWorkbook.from_path(path)
    *others, people = (
        [row[0].strip() for row in workbook.get_sheet_by_name(name).to_python()[1:] if row[0]]
        for name in workbook.sheet_names
    )
    return {pair for names in others for pair in zip(names, people, strict=True) if pair[0] not in people}


@pytest.mark.filterwarnings("ignore::DeprecationWarning")
def test_noordin_top_after_the_aliases_that_audit_drafts(workspace, tmp_path):
    path = real_data("noordin-top/Noordin_139_Data.xlsx")
    variants = variants_by_position(path)
    workspace.ingest(path)
    assert count(workspace, "Person") == 139 + len(variants) == 143
    draft = pd.read_csv(workspace.audit().attrs["aliases"])
    assert set(map(frozenset, draft[["alias", "same_as"]].to_numpy())) == set(map(frozenset, variants))
    draft.assign(merge="yes").to_csv(tmp_path / "aliases.csv", index=False)
    workspace.ingest(tmp_path / "aliases.csv")
    assert count(workspace, "Person") == 139
    assert {kind: one(workspace, PAIRS.format(type=f":{kind}")) for kind in NOORDIN_PAIRS} == NOORDIN_PAIRS
    assert {"likely duplicate", "undeclared"}.isdisjoint(workspace.audit()["check"])
    (run,) = workspace.score().attrs["runs"]
    assert run.leads and set(NOORDIN_PAIRS) <= set(run.predicted)


@pytest.mark.parametrize(
    ("name", "ties", "property_", "expected"),
    [
        ("01-several-values.ttl", 1, "nick", [["Moorhen", "Orly", "Ven"], None]),
        ("02-mixed-types.ttl", 1, "desk", [["14", "2.5", "annex"], 9]),
        ("03-ill-typed-integer.ttl", 1, "age", ["about forty", 37]),
        ("06-rdfxml-in-owl-file.owl", 1, "_sources", [["06-rdfxml-in-owl-file.owl"]] * 2),
        ("08-named-graphs.nq", 2, "_sources", [["08-named-graphs.nq"]] * 3),
        ("09-utf8-bom.ttl", 1, "name", ["Órla Venmøor", "Tavi Brindlecott"]),
    ],
)
def test_small_rdf_inputs_loaded_three_times(workspace, name, ties, property_, expected):
    for _ in range(3):
        workspace.ingest(INPUTS / name)
    people = workspace.store.read("MATCH (n:Person) RETURN n[$name] ORDER BY n.id", name=property_)
    assert ([value for (value,) in people], count(workspace, "KNOWS")) == (expected, ties)
