// What stated facts join either of two nodes to: people and groups, of both, of `a` alone and of `b` alone.
MATCH (a) WHERE id(a) = $a
MATCH (b) WHERE id(b) = $b
UNWIND [a, b] AS start
MATCH (start)-[tie:<<types>>]-(n:<<entity>>)
WHERE n <> start AND <<key>> IS NOT NULL AND coalesce(NOT tie._tiefinder IN ['predicted', 'derived'], true)
  AND (n IN [a, b] OR NOT id(n) IN $muted)
WITH a, b, n, collect(DISTINCT start) AS starts
WITH n, CASE WHEN n IN [a, b] THEN 'each other' WHEN size(starts) = 2 THEN 'both'
             WHEN starts[0] = a THEN 'a' ELSE 'b' END AS whose
ORDER BY <<name>>
WITH whose, n:<<person>> AS is_person, collect(n) AS others
RETURN whose, is_person, size(others) AS total,
       [n IN others[..$most] | [id(n), <<key>>, <<id>>, <<name>>, n:<<person>>]] AS others
