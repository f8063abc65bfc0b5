MATCH (n:Person:TiefinderEntity) RETURN n._sources AS sources, count(*) AS people
