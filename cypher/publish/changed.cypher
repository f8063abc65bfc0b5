// Neo4j gives a deleted node's id to a new one, though not while a transaction from before is still open.
UNWIND range(0, size($nodes) - 1) AS i
OPTIONAL MATCH (n) WHERE id(n) = $nodes[i]
WITH i, n WHERE NOT coalesce(<<key>> = $keys[i], false)
RETURN collect($nodes[i]) AS nodes
