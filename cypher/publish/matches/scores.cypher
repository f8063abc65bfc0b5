<<start>>
WITH p, startNode(p) AS a, endNode(p) AS b WHERE p._tiefinder = 'predicted'
RETURN collect(coalesce(<<a_key>>, '')) AS a_keys, collect(coalesce(<<b_key>>, '')) AS b_keys,
       collect(p.score) AS scores
