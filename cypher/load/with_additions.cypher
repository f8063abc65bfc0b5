UNWIND $page AS own
MATCH (n:TiefinderEntity {_key: own.key})
WHERE any(label IN labels(n) WHERE NOT label IN own.labels AND NOT label STARTS WITH 'Tiefinder')
   OR any(name IN keys(n) WHERE NOT name IN own.names AND NOT name STARTS WITH '_projected_')
   OR EXISTS { MATCH (n)-[r]-() WHERE r._tiefinder IS NULL }
RETURN collect(own.key) AS keys
