MATCH (a)-[p:POSSIBLY_SAME {_tiefinder: 'predicted'}]->(b)
WITH p, coalesce(a._key, '') AS a_key, coalesce(b._key, '') AS b_key,
     reduce(text = p.why, each IN p.agreements + p.conflicts | text + '\n' + each) AS said
WHERE a_key IN $keys OR b_key IN $keys OR <<may_hold>>
RETURN collect(id(p)) AS ids, collect(a_key) AS a_keys, collect(b_key) AS b_keys, collect(said) AS reasons
