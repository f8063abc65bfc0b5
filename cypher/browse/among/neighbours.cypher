// Whom or what one node is joined to, by type. Those that a custom query derived count too.
MATCH (a)-[tie:<<types>>]-(n:<<entity>>)
WHERE id(a) = $node AND n <> a
  AND (NOT tie._tiefinder IS :: STRING NOT NULL OR (tie._tiefinder = 'derived' AND type(tie) IN $queried))
RETURN type(tie) AS type, tie._tiefinder IS :: STRING NOT NULL AS derived, collect(DISTINCT id(n)) AS nodes
