// A stamp is a digest of the facts behind a person's derived ties, and how many ties of the kind start there.
// If that number has changed, someone edited the ties, and the stamp counts as void.
MATCH (a:TiefinderEntity) WHERE a.<<stamp>> IS NOT NULL
RETURN collect(id(a)) AS people,
       collect(CASE WHEN a.<<stamp>>[1] = COUNT { (a)-[:<<kind>>]->() } THEN a.<<stamp>>[0] ELSE 1 END) AS digests
