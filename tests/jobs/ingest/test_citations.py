"""Each format states that Ann knows Bo and Cy knows Di. A reader follows each citation back into the file."""

import gzip
import json
import re

import openpyxl
import pandas as pd
import pytest
from support.graphs import write
from support.tables import write_workbook

from tiefinder.graph.browse.facts import facts_between
from tiefinder.loaders.reading import read_source

MATRIX = [["", "Ann", "Bo", "Cy", "Di"], ["Ann", 0, 1, 0, 0], ["Bo", 0, 0, 0, 0], ["Cy", 0, 0, 0, 1]]
MATRIX += [["Di", 0, 0, 0, 0]]
NUMBERS = "0 1 0 0\n0 0 0 0\n\n0 0 0 1\n0 0 0 0\n"
FOAF = "http://xmlns.com/foaf/0.1/"
RDF_XML = f"""<rdf:RDF xmlns:rdf="http://www.w3.org/1999/02/22-rdf-syntax-ns#"
  xmlns:f="{FOAF}" xml:base="http://e.org/"> <!-- <f:knows>
  -->
<f:Person
   rdf:about="Ann"><f:nick><![CDATA[<a>
   ]]></f:nick>
  <f:knows><f:Person rdf:about="Bo">
     <f:nick>B</f:nick>
  </f:Person></f:knows>
</f:Person>
<f:Person rdf:about="Cy">{chr(10) * 70_000}
  <f:knows rdf:resource="Di"/>

</f:Person></rdf:RDF>"""


def xml(opening, tag, closing):
    """Past the line at which libxml2 stops counting."""
    ties = [f'<{tag} source="{a}" target="{b}"/>\n\n\n' for a, b in (("Ann", "Bo"), ("Cy", "Di"))]
    return f"{opening}<!-- <{tag}> -->\n{ties[0]}{chr(10) * 70_000}{ties[1]}{closing}"


def ftm(id_, **properties):
    return json.dumps({"id": id_, "schema": "Associate", "properties": properties}) + "\n"


def mail(sender, to):
    return f"From {sender}@e.org Mon Jan  1 10:00:00 2024\nFrom: {sender}@e.org\nTo: {to}@e.org\n\nHi\n\n"


def psc(number, name):
    data = {"kind": "individual-person-with-significant-control", "name": name, "notified_on": "2020-01-02"}
    return json.dumps({"company_number": number, "data": data}) + "\n"


# A file, and what its two cited lines must hold.
ENDS, TARGETS = ("Ann.*Bo", "Cy.*Di"), ("Bo", "Di")
TEXTS = {
    "titled.csv": ("Our ties, as of May\n\nsource,target,note\nAnn,Bo,x\n\n,,\n# later\nCy,Di,y\n", ENDS),
    "quoted.csv": ('source,target,note\r\nAnn,Bo,"two\r\n\r\nlines"\r\nCy,Di,y\r\n', ENDS),
    "spaced.txt": ("# ties\nfrom to\n\nAnn  Bo\n\nCy Di\n", ENDS),
    "lists.txt": ("# ties\nAnn: Bo\n\nBo:\nCy: Di\nDi:\n", ENDS),
    "a.graphml": (xml("<graphml><graph>", "edge", "</graph></graphml>"), ENDS),
    "a.gexf": (xml("<gexf><graph><edges>", "edge", "</edges></graph></gexf>"), ENDS),
    "a.dynetml": (xml("<MetaNetwork><network>", "link", "</network></MetaNetwork>"), ENDS),
    "a.gml": ('graph [\n\nedge [ source "Ann" target "Bo" ]\n\nedge [ source "Cy" target "Di" ]\n]', ENDS),
    "a.mpx": ("#EDGES\n-- a\x0cb\nAnn,Bo,work\n\nCy,Di,work\n", ENDS),
    "a.net": ("*Vertices 4\n% none named\n*Edges\n1 2\n\n3 4\n", ("1 2", "3 4")),
    "matrix.net": (f"*Vertices 4\n*Matrix\n{NUMBERS}", ("0 1 0 0", "0 0 0 1")),
    "a.dl": ("dl n=4 format=edgelist1\nlabels embedded\ndata:\nAnn Bo\n\nCy Di\n", ENDS),
    "matrix.dl": (f"dl n=4\ndata:\n{NUMBERS}", ("0 1 0 0", "0 0 0 1")),
    "a.mtx": ("%%MatrixMarket matrix coordinate pattern general\n%\n4 4 2\n1 2\n\n3 4\n", ("1 2", "3 4")),
    "a.ttl": (
        f'@prefix f: <{FOAF}> . @prefix : <http://e.org/> .\n:Ann f:nick """A\n""", "N" ;\n  f:knows :Bo .\n'
        "# more\n:Cy a f:Person ;\n  f:knows\n    :Di\n  .\n",
        TARGETS,
    ),
    "a.nt": (f"# x\n<e:Ann> <{FOAF}knows> <e:Bo> .\n\n<e:Cy> <{FOAF}knows> <e:Di> .\n", ENDS),
    "a.nq": (f"\n<e:Ann> <{FOAF}knows> <e:Bo> <e:g> .\n\n<e:Cy> <{FOAF}knows> <e:Di> <e:g> .", ENDS),
    "a.rdf": (RDF_XML, ("knows.*Bo", "knows.*Di")),
    "a.ftm.json": (
        ftm("1", person=["Ann"], associate=["Bo"])
        + ftm("2", person=["Cy"])
        + "\n"
        + ftm("2", associate=["Di"]),
        TARGETS,
    ),
    "a.mbox": (mail("ann", "bo") + mail("cy", "di"), ("^From ann", "^From cy")),
    "psc.txt": (psc("00000001", "Ann Lee") + "\n" + psc("00000002", "Cy Orr"), ("Ann Lee", "Cy Orr")),
}


def places(tables):
    return tables.relationships.sort_values("row").to_dict("records")


@pytest.mark.parametrize("name", TEXTS)
def test_a_cited_line_holds_its_fact(tmp_path, name):
    text, expected = TEXTS[name]
    (path := tmp_path / f"{name}.gz").write_bytes(gzip.compress(text.encode()))
    tables, lines = read_source(path), text.split("\n")
    assert tables.row_word == ("row" if name == "titled.csv" else "line")
    for fact, pattern in zip(places(tables), expected, strict=True):
        assert re.search(pattern, lines[fact["row"] - 1])
        if name.startswith("matrix"):
            assert lines[fact["row"] - 1].split()[fact["_column"] - 1] == "1"


def citations(workspace, source):
    context = workspace.context()
    pairs = workspace.store.read(
        "MATCH (a)-[r {source: $source}]->(b) RETURN id(a), id(b) ORDER BY r.row", source=source
    )
    found = facts_between(context.store, context.layout, map(tuple, pairs))
    return [fact.citation for facts in found.values() for fact in facts if fact.source == source]


def test_citations_say_what_they_count_through_merges_and_upgrades(workspace, tmp_path):
    ties = pd.DataFrame({"source": ["Ann", "Cy"], "target": ["Bo", "Di"]})
    folder = tmp_path / "all"
    linked = [{"@id": f"e:{a}", f"{FOAF}knows": {"@id": f"e:{b}"}} for a, b in ties.to_numpy()]
    for name, text in {
        "quoted.csv": TEXTS["quoted.csv"][0],
        "a.json": json.dumps({"nodes": [], "links": ties.to_dict("records")}),
        "a.jsonld": json.dumps([each | {f"{FOAF}name": "Someone"} for each in linked]),
        "a.mtx": "%%MatrixMarket matrix array integer general\n2 2\n0\n1\n0\n0\n",
    }.items():
        write(folder, name, text)
    ties.to_parquet(folder / "a.parquet")
    write_workbook(folder / "a.xlsx", {"Friends": [["Who is friends"], [], *MATRIX]})
    workspace.ingest(folder, join=True)
    workspace.ingest(ties, source="frame", join=True)
    expected = {
        "quoted.csv": ["line 2", "line 5"],
        "a.json": ["link 1", "link 2"],
        "a.jsonld": [f"the “knows” statement between e:{a} and e:{b}" for a, b in ties.to_numpy()],
        "a.mtx": ["matrix row 2, column 1"],
        "a.parquet": ["record 1", "record 2"],
        "frame": ["record 1", "record 2"],
        "a.xlsx": ["sheet Friends, row 4, column “Bo”", "sheet Friends, row 6, column “Di”"],
    }
    for source, cited in expected.items():
        assert citations(workspace, source) == [f"{source}, {place}" for place in cited]
    sheet = openpyxl.load_workbook(folder / "a.xlsx")["Friends"]
    assert [sheet[cell].value for cell in ("A4", "C3", "C4")] == ["Ann", "Bo", 1]

    workspace.review("same", "Ann", "Cy")
    assert citations(workspace, "quoted.csv") == ["quoted.csv, line 2", "quoted.csv, line 5, as “Cy”"]
    workspace.review("undo", "Ann", "Cy")

    # As schema 1 stored it: numbers of which nothing says what they count.
    workspace.store.write("MATCH (s:TiefinderSource) REMOVE s.row_word")
    workspace.store.write("MATCH ()-[r {source: 'quoted.csv'}]->() SET r.row = r.row + 1000")
    assert citations(workspace, "quoted.csv") == ["quoted.csv"] * 2
    workspace.ingest(folder / "quoted.csv")
    assert citations(workspace, "quoted.csv") == ["quoted.csv, line 2", "quoted.csv, line 5"]
