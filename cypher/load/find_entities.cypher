UNWIND $page AS key
MATCH (n:TiefinderEntity {_key: key})
RETURN collect(key) AS keys, collect(id(n)) AS nodes, collect(coalesce(n._stated, [])) AS stated
