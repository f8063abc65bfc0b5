UNION
MATCH ()-[p:<<predicted>>]->()
WITH p, coalesce(p.why, '') + coalesce(p.guess, '') + coalesce(p._guess, '') AS said
WHERE <<may_hold>>
RETURN p
