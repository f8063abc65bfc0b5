// Whom or what one node is joined to, by type and basis: how many, and the first few by name.
MATCH (a)-[tie:<<types>>]-(n:<<entity>>)
WHERE id(a) = $node AND n <> a AND <<key>> IS NOT NULL AND coalesce(tie._tiefinder <> 'predicted', true)
WITH tie, n, coalesce(tie._tiefinder = 'derived', false) AS is_derived
WITH type(tie) AS type, is_derived, n, min(CASE WHEN is_derived THEN toStringOrNull(([] + tie.through)[0]) END) AS through
ORDER BY <<name>>
WITH type, is_derived, collect(n) AS others, collect(coalesce(through, '')) AS through
RETURN type, is_derived, size(others) AS total,
       [n IN others[..$most] | [id(n), <<key>>, <<id>>, <<name>>, n:<<person>>]] AS others, through[..$most] AS through
