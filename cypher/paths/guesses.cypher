// The leads and possible matches at these nodes. Two records that are likely one are no lead.
UNWIND $nodes AS node
MATCH (a)-[p:<<lead>>|POSSIBLY_SAME]-(n) WHERE id(a) = node AND p._tiefinder = 'predicted' AND p.score >= $least
  AND NOT id(n) IN $barred AND ($ends IS NULL OR id(n) IN $ends)
  AND (p.job IS NULL OR NOT EXISTS { (a)-[m:POSSIBLY_SAME {_tiefinder: 'predicted'}]-(n) WHERE m.score >= $likely })
RETURN node AS start, id(n) AS end, p.job IS NULL AS is_match, p.score AS score, p.kind AS kind,
       coalesce(p.why, '') AS why, <<a_key>> AS start_key, <<key>> AS end_key,
       p._guess AS guess, startNode(p) = a AS is_forward
ORDER BY score DESC, start_key, end_key LIMIT $most
