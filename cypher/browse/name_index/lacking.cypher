MATCH (n:TiefinderEntity) WHERE n._terms IS NULL RETURN collect(id(n)) AS nodes
