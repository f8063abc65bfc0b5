MATCH (n:TiefinderEntity) WHERE n._key IN $keys DETACH DELETE n
