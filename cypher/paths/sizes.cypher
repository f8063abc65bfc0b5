UNWIND $nodes AS node
MATCH (n) WHERE id(n) = node
RETURN collect(node) AS nodes, collect(COUNT { (n)--() }) AS sizes
