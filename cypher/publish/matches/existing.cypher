MATCH (a)-[p:POSSIBLY_SAME {_tiefinder: 'predicted'}]->(b)
RETURN collect(id(p)) AS id, collect(id(a)) AS start, collect(id(b)) AS end, collect(p.score) AS score,
       collect(p._reason) AS reason
