// CONTACT: people in the same meeting, call or message. Attacks and arrests are events too, but not contacts.
MATCH (a:Person:TiefinderEntity)-[m:/*through:*/PARTICIPATED_IN/**/]-(g:/*label:*/Contact/**/)
WHERE NOT /*large:*/g:TiefinderLargeGroup/**/
MATCH (g)-[n:/*through:*/PARTICIPATED_IN/**/]-(b:Person:TiefinderEntity)
WHERE a._key < b._key
  // Where both facts have dates, or periods of one file, they must overlap.
  AND coalesce(m.start <= n.end, true) AND coalesce(n.start <= m.end, true)
  AND coalesce(m.snapshot = n.snapshot OR m.source <> n.source, true)
WITH a, b, g.name AS name ORDER BY name
RETURN a AS person, b AS other, collect(DISTINCT name) AS through
