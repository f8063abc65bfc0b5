// One list a property, which is several times quicker to send than one map a fact.
UNWIND range(0, size($from) - 1) AS i
MATCH (a:TiefinderEntity) WHERE id(a) = $from[i]
MATCH (b:TiefinderEntity) WHERE id(b) = $to[i]
CREATE (a)-[:$($types[i]) {source: $source, <<properties>>}]->(b)
