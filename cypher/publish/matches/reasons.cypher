MATCH (a)-[p:POSSIBLY_SAME {_tiefinder: 'predicted'}]->(b)
RETURN collect(id(p)) AS ids, collect(coalesce(a._key, '')) AS a_keys, collect(coalesce(b._key, '')) AS b_keys,
       collect(reduce(text = p.why, each IN p.agreements + p.conflicts | text + '\n' + each)) AS reasons
