UNWIND range(0, size($people) - 1) AS i
MATCH (a:TiefinderEntity) WHERE id(a) = $people[i]
SET a.<<stamp>> = CASE WHEN $digests[i] <> 0 THEN [$digests[i], COUNT { (a)-[:<<kind>>]->() }, $ties[i]] END
