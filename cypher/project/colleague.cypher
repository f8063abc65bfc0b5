// COLLEAGUE: members of the same organization.
MATCH (a:Person:TiefinderEntity)-[m:MEMBER_OF]-(g:Organization)
WHERE NOT g:TiefinderLargeGroup
MATCH (g)-[n:MEMBER_OF]-(b:Person:TiefinderEntity)
WHERE a._key < b._key
  // Where both facts have dates, or periods of one file, they must overlap.
  AND coalesce(m.start <= n.end, true) AND coalesce(n.start <= m.end, true)
  AND coalesce(m.snapshot = n.snapshot OR m.source <> n.source, true)
WITH a, b, g.name AS name ORDER BY name
RETURN a AS person, b AS other, collect(DISTINCT name) AS through
