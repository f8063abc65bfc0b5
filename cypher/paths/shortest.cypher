// Neo4j searches from both ends, and tests each relationship and node as it meets them.
MATCH (a) WHERE id(a) = $a
MATCH (b) WHERE id(b) = $b
MATCH chain = shortestPath((a)-[:<<types>>*1..<<steps>>]-(b))
WHERE all(r IN relationships(chain) WHERE <<counts>>)
  AND all(n IN nodes(chain) WHERE n:<<entity>> AND <<present>> AND NOT id(n) IN $barred)
RETURN [n IN nodes(chain) | id(n)] AS nodes,
       [n IN nodes(chain) | CASE WHEN n:<<person>> THEN '' ELSE <<name>> END] AS names,
       [r IN relationships(chain) | type(r)] AS types
