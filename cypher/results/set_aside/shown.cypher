// `_from` and `_to` are the keys that were matched, where a merge has moved that end.
MATCH <<start>>
WITH DISTINCT p WHERE p._tiefinder = 'predicted'
WITH p, startNode(p) AS a, endNode(p) AS b
RETURN id(p) AS id, [<<a_key>>, <<b_key>>] AS ends,
       p {.*, _from: coalesce(p._from, <<a_key>>), _to: coalesce(p._to, <<b_key>>)} AS properties
