// What is recorded at these nodes: one row for each pair, type and basis, however many sources state it.
MATCH (n:<<entity>>) WHERE <<key>> IN $keys
MATCH (n)-[tie]-(other:<<entity>>) WHERE coalesce(tie._tiefinder <> 'predicted', true) AND NOT id(other) IN $muted
WITH DISTINCT tie LIMIT $most
WITH startNode(tie) AS a, endNode(tie) AS b, type(tie) AS kind,
     CASE tie._tiefinder WHEN 'derived' THEN 'derived' WHEN 'verdict' THEN 'confirmed' ELSE 'stated' END AS basis,
     collect(DISTINCT coalesce(toStringOrNull(tie.source), toStringOrNull(tie._tiefinder))) AS sources
WHERE <<a_id>> IS NOT NULL AND <<b_id>> IS NOT NULL
RETURN collect(<<a_key>>) AS a_key, collect(<<a_id>>) AS a_id, collect(<<a_name>>) AS a_name,
       collect(<<b_key>>) AS b_key, collect(<<b_id>>) AS b_id, collect(<<b_name>>) AS b_name,
       collect(a:<<person>>) AS a_person, collect(b:<<person>>) AS b_person,
       collect(kind) AS kind, collect(basis) AS basis, collect(sources) AS sources
