MATCH (n) WHERE id(n) = $node RETURN elementId(n)
