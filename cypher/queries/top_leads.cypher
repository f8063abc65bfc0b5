// The twenty likeliest unrecorded ties.
MATCH (a)-[p:PREDICTED]->(b)
WHERE NOT EXISTS { (a)-[m:POSSIBLY_SAME]-(b) WHERE m.score >= 0.5 }
RETURN p.job AS job, p.rank AS rank, a.name AS person, b.name AS other, p.kind AS kind,
       p.score AS score, p.why AS why
ORDER BY score DESC, job, rank
LIMIT 20
