// A stamp holds a digest of the facts behind a person's derived ties, how many ties of the kind start there,
// and how many of those are derived. It is void once more or fewer start there, as someone has edited them.
UNWIND $page AS node
MATCH (a) WHERE id(a) = node
WITH a, a.<<stamp>> AS stamp WHERE stamp IS NOT NULL
RETURN collect(id(a)) AS people,
       collect(CASE WHEN stamp[1] = COUNT { (a)-[:<<kind>>]->() } THEN stamp[0] ELSE 1 END) AS digests,
       collect(coalesce(stamp[2], 0)) AS ties
