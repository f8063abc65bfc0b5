"""Small invented files in each graph format, and plain views of the tables that they give."""

import pandas as pd

from tiefinder.loaders.options import ReadOptions
from tiefinder.loaders.reading import read_source

SAMPLES = {
    "a.graphml": """<?xml version="1.0" encoding="UTF-8"?>
<graphml xmlns="http://graphml.graphdrawing.org/xmlns">
<key id="d0" for="node" attr.name="name" attr.type="string"/>
<key id="d1" for="node" attr.name="age" attr.type="int"><default>30</default></key>
<key id="d2" for="edge" attr.name="Weight" attr.type="double"/>
<key id="d3" for="edge" attr.name="kind" attr.type="string"/>
<key id="d4" for="edge" attr.name="date" attr.type="string"/>
<graph edgedefault="undirected">
<node id="007"><data key="d0">Zoë Roe</data><data key="d1">41</data></node>
<node id="7"><data key="d0">Bo &amp; Co</data></node>
<edge source="007" target="7"><data key="d2">2.5</data><data key="d4">2020-01-31T01:00:00+02:00</data></edge>
<edge source="007" target="7" directed="true"><data key="d3">Co-work</data></edge>
<edge source="7" target="zero"><data key="d2">0</data></edge>
<edge source="7" target="stray"/>
</graph>
</graphml>
""",
    "a.gexf": """<?xml version="1.0" encoding="UTF-8"?>
<gexf xmlns="http://gexf.net/1.3" version="1.3">
<graph mode="dynamic" defaultedgetype="directed" timeformat="date">
<attributes class="node"><attribute id="0" title="tags" type="liststring"/>
<attribute id="1" title="jailed" type="boolean"><default>false</default></attribute></attributes>
<attributes class="edge"><attribute id="weight" title="Weight" type="float"/></attributes>
<nodes>
<node id="a" label="Zoë"><attvalues><attvalue for="0" value="[x, 'y, z']"/></attvalues></node>
<node id="b" label="Bo"><attvalues><attvalue for="1" value="true"/></attvalues></node>
</nodes>
<edges>
<edge source="a" target="b" type="undirected" kind="kin" weight="2"><spells>
<spell start="2001-01-01" end="2001-02-01"/><spell start="2005-01-01"/></spells></edge>
<edge source="b" target="a"><attvalues><attvalue for="weight" value="3" timestamp="2010-05-06"/>
<attvalue for="weight" value="0" timestamp="2011-05-06"/></attvalues></edge>
</edges>
</graph>
</gexf>
""",
    "a.gml": """Creator "nobody"
# invented
graph [
  node [ id 1 label "Zo&#235;" address [ city "Oslo" ] graphics [ x 1.0 ] tag "x" tag "y" ]
  node [ id 2 label "Zoë" age 41 score NaN ]
  edge [ source 1 target 2 value 2.5 year 2005 ]
  edge [ source 1 target 2 type "rival" row 4 ]
  directed 1
]
""",
    "a.paj": """*Network firm.net
*Vertices 3
1 "Zoë Roe" 0.1 0.2 0.5 box ic Red
2 "Bo"
3 Cy 0.0 0.0 ellipse age 41
*Arcs :1 "advice"
1 2 2.5 c Blue l "old"
1 3 0
*Edgeslist :2 "co-work"
3 1 2
*Matrix :3
0 0 0
4 0 0
0 0 0
*Partition office.clu
*Vertices 3
1
2
9999998
""",
    "a.dl": """DL N=3 NM=2
FORMAT = FULLMATRIX DIAGONAL PRESENT
LABELS:
"Zoë Roe", Bo, Cy
LEVEL LABELS:
advice
co-work
DATA:
0 2.5 0
0 0 0
0 0 0
0 0 0
0 0 1E38
1 0 0
""",
    "a.ftm": """\
{"id": "d1", "schema": "Directorship", "properties": {"director": ["p1"], "organization": ["c1"], \
"role": ["chair"], "startDate": ["2010"], "endDate": ["2012-02"]}}
{"id": "p1", "schema": "LegalEntity", "properties": {"name": ["Zoë Roe"], "addressEntity": ["a1"]}}
{"id": "p1", "schema": "Person", "properties": {"name": ["Z. Roe"], "birthDate": ["1970-03-04"]}}
{"id": "c1", "schema": "Company", "properties": {"name": ["Acme"], "address": ["1  Mill Lane"]}}
{"id": "a1", "schema": "Address", "properties": {"full": ["2 Elm Road"]}}
{"id": "f1", "schema": "Family", "properties": {"person": ["p1"], "relative": ["p2"]}}
{"id": "y1", "schema": "Payment", "properties": {"payer": ["c1"], "beneficiary": ["p1"], "amount": ["9.5"]}}
""",
}


def load(folder, name, text=None, **options):
    (folder / name).write_text(SAMPLES[name] if text is None else text, encoding="utf-8", newline="")
    return read_source(folder / name, ReadOptions(**options))


def facts(tables, *columns):
    """(from id, type, to id, *columns), with None for what is missing."""
    ids = tables.entities["id"].tolist()
    return [
        (ids[row["from_entity"]], row["type"], ids[row["to_entity"]], *(_plain(row.get(c)) for c in columns))
        for row in tables.relationships.to_dict("records")
    ]


def entities(tables, column="scope"):
    return dict(zip(tables.entities["id"], map(_plain, tables.entities[column]), strict=True))


def values(tables):
    ids = tables.entities["id"].tolist()
    return [(ids[entity], name, value) for entity, name, value, _ in tables.values.itertuples(index=False)]


def _plain(value):
    if isinstance(value, pd.Timestamp):
        return value.strftime("%Y-%m-%d %H:%M")
    return value if isinstance(value, list | tuple) or not pd.isna(value) else None
