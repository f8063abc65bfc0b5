// An internal key begins with its scope and id, so the index on keys finds an id too.
UNWIND $prefixes AS prefix
MATCH (n:TiefinderEntity) WHERE n._key STARTS WITH prefix
RETURN id(n) AS node, n._key AS key, n.id AS id, n.name AS name, n:Person AS is_person
