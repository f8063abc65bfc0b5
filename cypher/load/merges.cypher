MATCH (n:TiefinderIdentity {verdict: 'same'})
WITH n ORDER BY n.at, n.pair
RETURN collect(n.b_key) AS giving_way, collect(n.a_key) AS staying
