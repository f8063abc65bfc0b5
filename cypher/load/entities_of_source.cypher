MATCH (n:TiefinderEntity) WHERE $source IN n._sources RETURN collect(n._key) AS keys
