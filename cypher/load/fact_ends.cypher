UNWIND $page AS id
MATCH (a)-[fact]->(b) WHERE id(fact) = id AND coalesce(fact.weight > 0, true)
WITH DISTINCT a, type(fact) AS type, b
RETURN collect(a._key) AS starts, collect(type) AS types, collect(b._key) AS ends
