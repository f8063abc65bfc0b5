// Only a first sieve: the caller looks for whole names in what it gives.
MATCH (a)-[r]->(b) WHERE id(a) <> $node AND id(b) <> $node AND coalesce(r._tiefinder <> 'predicted', true)
  AND any(name IN keys(r) WHERE any(value IN [] + r[name] WHERE value IS :: STRING NOT NULL AND value =~ $pattern))
RETURN id(r) AS id, type(r) AS type, properties(r) AS properties
