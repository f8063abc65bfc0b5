<<start>>
WITH p, startNode(p) AS a, endNode(p) AS b WHERE p._tiefinder = 'predicted' AND p.score >= $least
WITH p, a, b, coalesce(<<a_key>>, '') AS a_key, coalesce(<<b_key>>, '') AS b_key
ORDER BY p.score DESC, a_key, b_key LIMIT $limit
RETURN collect(coalesce(<<a_id>>, '')) AS a_id, collect(coalesce(<<b_id>>, '')) AS b_id, collect(p.score) AS score,
       collect(<<a_name>>) AS a_name, collect(<<b_name>>) AS b_name, collect(p.type) AS type,
       collect(p.why) AS why, collect(p.agreements) AS agreements, collect(p.conflicts) AS conflicts,
       collect(coalesce(a._sources, [])) AS a_sources, collect(coalesce(b._sources, [])) AS b_sources,
       collect(a_key) AS a_key, collect(b_key) AS b_key
