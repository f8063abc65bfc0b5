MATCH (n) WHERE id(n) = $node RETURN n._stated AS stated
