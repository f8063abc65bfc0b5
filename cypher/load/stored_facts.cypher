UNWIND $nodes AS node
MATCH (a)-[fact]->() WHERE id(a) = node AND fact.source = $source AND fact._tiefinder IS :: INTEGER NOT NULL
RETURN collect(id(fact)) AS ids, collect(fact._tiefinder) AS hashes, collect(coalesce(fact.row, 0)) AS rows
