// The people, and the things, that two nodes are both joined to: things, then stated ties, then the least connected.
MATCH (start) WHERE id(start) IN [$a, $b]
MATCH (start)-[tie:<<types>>]-(n:<<entity>>)
WHERE NOT id(n) IN [$a, $b] AND NOT id(n) IN $muted AND coalesce(tie._tiefinder <> 'predicted', true)
WITH n, count(DISTINCT start) AS sides,
     count(DISTINCT CASE WHEN coalesce(tie._tiefinder <> 'derived', true) THEN start END) AS stated
WHERE sides = 2 AND <<key>> IS NOT NULL
RETURN id(n) AS node, <<key>> AS key, <<id>> AS id, <<name>> AS name, n:<<person>> AS is_person
ORDER BY is_person, stated DESC, COUNT { (n)-[:<<types>>]-() }, key
