MATCH (n:Person:TiefinderEntity) WHERE n.sameAs IS NOT NULL
UNWIND toStringList([] + n.sameAs) AS iri
RETURN n._key AS key, iri
