// The shortest chains of stated or confirmed facts between $a and $b, given by id or name.
// Those whose go-betweens have the fewest relationships come first.
MATCH (a) WHERE $a IN [a.id, a.name, elementId(a)]
MATCH (b) WHERE $b IN [b.id, b.name, elementId(b)] AND a <> b
MATCH chain = allShortestPaths((a)-[*]-(b))
WHERE all(fact IN relationships(chain) WHERE coalesce(NOT fact._tiefinder IN ['predicted', 'derived'], true))
WITH chain LIMIT 1000
RETURN DISTINCT [n IN nodes(chain) | n.name] AS chain, [fact IN relationships(chain) | type(fact)] AS types,
       reduce(sum = 0, n IN nodes(chain)[1..-1] | sum + COUNT { (n)--() }) AS relationships
ORDER BY relationships, chain, types
LIMIT 20
