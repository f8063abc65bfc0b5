UNWIND $nodes AS node
MATCH (a)-[fact]->() WHERE id(a) = node AND fact.source = $source
WITH id(fact) AS id, fact._tiefinder AS hash, fact.row AS row WHERE hash IS NOT NULL
RETURN collect(id) AS ids, collect(hash) AS hashes, collect(coalesce(row, 0)) AS rows
