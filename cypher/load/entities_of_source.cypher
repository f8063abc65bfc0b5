MATCH (n:TiefinderEntity) WHERE $source IN n._sources RETURN collect(id(n)) AS nodes
