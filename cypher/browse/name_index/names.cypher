UNWIND $page AS node
MATCH (n) WHERE id(n) = node
RETURN collect(node) AS nodes, collect(coalesce(toStringOrNull(n.id), '')) AS ids,
       collect([<<name>>] + <<aliases>>) AS names
