UNWIND $page AS node
MATCH (n) WHERE id(n) = node
UNWIND [name IN keys(n) WHERE name IN $names] AS name
RETURN collect(node) AS nodes, collect(name) AS names, collect(n[name]) AS values
