MATCH (n) WHERE id(n) = $node
RETURN labels(n) AS labels, properties(n) AS properties
