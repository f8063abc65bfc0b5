// Each relationship of each pair within the period. Both ends are bound first, so Neo4j walks the lesser.
UNWIND range(0, size($pairs) - 1) AS pair
MATCH (x) WHERE id(x) = $pairs[pair][0]
MATCH (y) WHERE id(y) = $pairs[pair][1]
WITH DISTINCT pair, x, y
MATCH (x)-[fact]-(y)
WHERE coalesce(fact._tiefinder <> 'predicted', true) AND NOT type(fact) IN $unread
WITH pair, fact, startNode(fact) = x AS forward, <<time>> AS time, <<start>> AS start, <<end>> AS end
WHERE coalesce(coalesce(start, time) <= $until, true) AND coalesce(coalesce(end, CASE WHEN start IS NULL THEN time END) >= $since, true)
