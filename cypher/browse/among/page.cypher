MATCH (n) WHERE id(n) IN $nodes
WITH n, <<key>> AS key, <<name>> AS name WHERE key IS NOT NULL
ORDER BY name, key SKIP $offset LIMIT $limit
RETURN id(n) AS node, key, <<id>> AS id, name, n:<<person>> AS is_person, labels(n) AS labels
