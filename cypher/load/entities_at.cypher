UNWIND $page AS node
MATCH (n) WHERE id(n) = node AND n._key IS NOT NULL
RETURN collect(n._key) AS keys, collect(node) AS nodes, collect(coalesce(n._stated, [])) AS stated
