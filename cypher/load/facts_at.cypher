UNWIND $keys AS key
MATCH (:TiefinderEntity {_key: key})-[fact]-() WHERE fact._tiefinder IS :: INTEGER NOT NULL
RETURN DISTINCT id(fact) AS id,
       coalesce(fact._from, startNode(fact)._key) AS from, coalesce(fact._to, endNode(fact)._key) AS to
