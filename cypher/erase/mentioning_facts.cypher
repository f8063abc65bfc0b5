// Only a first sieve: the caller looks for whole names in what it gives.
MATCH (a)-[r]->(b) WHERE id(a) <> $node AND id(b) <> $node AND coalesce(r._tiefinder <> 'predicted', true)
WITH r, properties(r) AS properties WHERE <<mentions>>
RETURN id(r) AS id, type(r) AS type, properties
