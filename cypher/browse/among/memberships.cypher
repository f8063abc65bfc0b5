// The memberships that derive ties among these people or, with $anyone, between them and anyone.
MATCH (a:<<person>>) WHERE id(a) IN $nodes
MATCH (a)-[tie:<<types>>]-(n) WHERE [type(tie), true] IN [kind IN $kinds | [kind[0], kind[1] IN labels(n)]]
WITH n, type(tie) AS type, count(DISTINCT a) AS people, collect(tie) AS ties
WHERE (people > 1 OR $anyone) AND NOT n:TiefinderLargeGroup AND NOT <<key>> IN $passed
  AND COUNT {
    MATCH (n)-[tie:<<types>>]-(member:<<person>>) WHERE type(tie) = type
    RETURN DISTINCT member LIMIT $most + 1
  } <= $most
UNWIND CASE WHEN $anyone THEN [(n)-[tie:<<types>>]-(:<<person>>) WHERE type(tie) = type | tie] ELSE ties END AS tie
WITH n, type, tie, CASE startNode(tie) WHEN n THEN endNode(tie) ELSE startNode(tie) END AS a
RETURN type, labels(n) AS labels, <<name>> AS name, id(n) AS group,
       collect(DISTINCT [id(a), <<start>>, <<end>>, coalesce(tie.start, tie.end) IS NOT NULL,
         CASE WHEN tie.snapshot IS NOT NULL THEN [tie.source, tie.snapshot] END]) AS members
