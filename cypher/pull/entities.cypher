// Grouped by what many have in common, which then crosses the wire once.
UNWIND $page AS node
MATCH (n) WHERE id(n) = node AND <<key>> IS NOT NULL
RETURN labels(n) AS labels, coalesce(n._sources, []) AS sources,
       collect(node) AS nodes, collect(<<key>>) AS keys, collect(<<name>>) AS names
