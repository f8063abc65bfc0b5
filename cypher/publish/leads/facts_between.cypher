// The recorded relationships between each pair of nodes, and the memberships behind those that are derived.
UNWIND $pairs AS pair
MATCH (x) WHERE id(x) = pair[0]
MATCH (y) WHERE id(y) = pair[1]
MATCH (x)-[tie]-(y) WHERE coalesce(tie._tiefinder <> 'predicted', true)
CALL (x, y, tie) {
  RETURN tie AS fact
  UNION
  WITH x, y, tie WHERE tie._tiefinder = 'derived'
  UNWIND [x, y] AS person
  MATCH (person)-[fact]->(g) WHERE g.name IN tie.through AND fact._tiefinder IS :: INTEGER
  RETURN fact
}
WITH DISTINCT fact
WITH fact, startNode(fact) AS a, endNode(fact) AS b
ORDER BY fact.source, fact.row
// Two people may have thousands of messages, so each kind of fact is given once a source.
WITH a, b, type(fact) AS type, fact.source AS source, collect(fact) AS facts
RETURN <<a_name>> AS a_name, type, <<b_name>> AS b_name,
       CASE facts[0]._tiefinder WHEN 'derived' THEN 'derived' WHEN 'verdict' THEN 'analyst'
            ELSE toStringOrNull(source) END AS source,
       facts[0].sheet AS sheet, facts[0].row AS row, size(facts) AS occurrences, facts[0].through AS through,
       <<a_key>> AS a_key, <<b_key>> AS b_key
