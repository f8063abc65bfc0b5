// Whom or what one node is joined to, by type: how many, and the first few by name.
MATCH (a)-[tie:<<types>>]-(n:<<entity>>)
WHERE id(a) = $node AND n <> a AND <<key>> IS NOT NULL AND coalesce(tie._tiefinder <> 'predicted', true)
WITH DISTINCT type(tie) AS type, n
WITH type, n ORDER BY <<name>>
WITH type, collect(n) AS others
RETURN type, size(others) AS total,
       [n IN others[..$most] | [id(n), <<key>>, <<id>>, <<name>>, n:<<person>>]] AS others
