MATCH (n:TiefinderEntity {_key: $key}) DETACH DELETE n
