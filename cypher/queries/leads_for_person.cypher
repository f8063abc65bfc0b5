// The leads of $person, given by id or name.
MATCH (a:Person)-[p:PREDICTED]-(b)
WHERE $person IN [a.id, a.name, elementId(a)]
  AND NOT EXISTS { (a)-[m:POSSIBLY_SAME]-(b) WHERE m.score >= 0.5 }
RETURN b.name AS other, p.kind AS kind, p.score AS score, p.why AS why
ORDER BY score DESC, other
