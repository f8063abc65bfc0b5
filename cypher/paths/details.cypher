// For the pairs at these nodes that are dated or joined in several ways: by how many relations, and when.
UNWIND $nodes AS node
MATCH (a)-[r:<<types>>]-(n) WHERE id(a) = node AND <<counts>>
WITH node, n, type(r) AS type, <<start>> AS start, <<end>> AS end, <<time>> AS time
WITH node, n, count(DISTINCT type) AS relations,
     min(coalesce(start, time, CASE WHEN end IS NOT NULL THEN -Inf END)) AS first,
     max(coalesce(end, CASE WHEN start IS NULL THEN time ELSE Inf END)) AS last
WHERE relations > 1 OR first IS NOT NULL
RETURN collect(node) AS starts, collect(id(n)) AS ends, collect(relations) AS relations,
       collect(coalesce(first, NaN)) AS first, collect(coalesce(last, NaN)) AS last
