// COLLEAGUE: members of the same organization.
MATCH (a:/*person:*/Person:TiefinderEntity/**/)-[m:/*through:*/MEMBER_OF/**/]-(g:/*label:*/Organization/**/)
WHERE NOT /*large:*/g:TiefinderLargeGroup/**/
MATCH (g)-[n:/*through:*/MEMBER_OF/**/]-(b:/*person:*/Person:TiefinderEntity/**/)
WHERE /*ordered:*/a._key < b._key/**/
  // Where both facts have dates, or periods of one file, they must overlap.
  AND coalesce(m.start <= n.end, true) AND coalesce(n.start <= m.end, true)
  AND coalesce(m.snapshot = n.snapshot OR m.source <> n.source, true)
WITH a, b, g.name AS name ORDER BY name
RETURN a AS person, b AS other, collect(DISTINCT name) AS through
