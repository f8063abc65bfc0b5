// `facts` spells out all that a derived tie depends on, so that a change to any of it is seen.
MATCH (a:Person:TiefinderEntity)-[m:<<through>>]-(g:<<label>>)
RETURN collect(id(a)) AS people, collect(id(g)) AS groups,
       collect(a._key + coalesce(g._key, '') + coalesce(toStringOrNull(g.name), '') + '|'
               + coalesce(toStringOrNull(m.start), '') + '|' + coalesce(toStringOrNull(m.end), '') + '|'
               + coalesce(toStringOrNull(m.snapshot) + m.source, '')) AS facts
