// Leads between members of two organizations, where the two people share none.
MATCH (first:Organization)<-[:MEMBER_OF]-(a:Person)-[p:PREDICTED]->(b:Person)-[:MEMBER_OF]->(second:Organization)
WHERE NOT EXISTS { (a)-[:MEMBER_OF]->(:Organization)<-[:MEMBER_OF]-(b) }
  AND NOT EXISTS { (a)-[m:POSSIBLY_SAME]-(b) WHERE m.score >= 0.5 }
RETURN a.name AS person, collect(DISTINCT first.name) AS organizations,
       b.name AS other, collect(DISTINCT second.name) AS other_organizations,
       p.kind AS kind, p.score AS score, p.why AS why
ORDER BY score DESC, person, other
LIMIT 20
