// The twenty likeliest unrecorded ties.
MATCH (a)-[p:PREDICTED]->(b)
RETURN p.job AS job, p.rank AS rank, a.name AS person, b.name AS other, p.kind AS kind,
       p.score AS score, p.why AS why
ORDER BY score DESC, job, rank
LIMIT 20
