// CONGREGATE: people who used the same facility.
MATCH (a:Person:TiefinderEntity)-[m:/*through:*/USED_FACILITY/**/]-(g:/*label:*/Facility/**/)
WHERE NOT /*large:*/g:TiefinderLargeGroup/**/
MATCH (g)-[n:/*through:*/USED_FACILITY/**/]-(b:Person:TiefinderEntity)
WHERE a._key < b._key
  // Where both facts have dates, or periods of one file, they must overlap.
  AND coalesce(m.start <= n.end, true) AND coalesce(n.start <= m.end, true)
  AND coalesce(m.snapshot = n.snapshot OR m.source <> n.source, true)
WITH a, b, g.name AS name ORDER BY name
RETURN a AS person, b AS other, collect(DISTINCT name) AS through
