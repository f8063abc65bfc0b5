// SHARED_LOCATION: people recorded at the same place.
MATCH (a:Person:TiefinderEntity)-[m:/*through:*/LOCATED_AT/**/]-(g:/*label:*/Location/**/)
WHERE NOT /*large:*/g:TiefinderLargeGroup/**/
MATCH (g)-[n:/*through:*/LOCATED_AT/**/]-(b:Person:TiefinderEntity)
WHERE a._key < b._key
  // Where both facts have dates, or periods of one file, they must overlap.
  AND coalesce(m.start <= n.end, true) AND coalesce(n.start <= m.end, true)
  AND coalesce(m.snapshot = n.snapshot OR m.source <> n.source, true)
WITH a, b, g.name AS name ORDER BY name
RETURN a AS person, b AS other, collect(DISTINCT name) AS through
