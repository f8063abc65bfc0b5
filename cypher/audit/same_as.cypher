MATCH (a:Person:TiefinderEntity)-[:sameAs]-(b:Person:TiefinderEntity) WHERE a._key < b._key
RETURN DISTINCT id(a) AS a, id(b) AS b
