UNWIND $nodes AS node
MATCH (n) WHERE id(n) = node
RETURN node, n._stated AS stated
