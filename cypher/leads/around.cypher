// What is recorded at these nodes: one row for each pair and type, however many sources state it.
MATCH (n:<<entity>>) WHERE <<key>> IN $keys
MATCH (n)-[tie]-(:<<entity>>) WHERE coalesce(tie._tiefinder <> 'predicted', true)
WITH DISTINCT tie LIMIT $most
WITH startNode(tie) AS a, endNode(tie) AS b, type(tie) AS kind,
     collect(DISTINCT coalesce(toStringOrNull(tie.source), toStringOrNull(tie._tiefinder))) AS sources
RETURN <<a_key>> AS a_key, <<a_id>> AS a_id, <<a_name>> AS a_name, a:<<person>> AS a_person,
       <<b_key>> AS b_key, <<b_id>> AS b_id, <<b_name>> AS b_name, b:<<person>> AS b_person, kind, sources
