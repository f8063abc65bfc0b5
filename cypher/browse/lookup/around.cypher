// What is recorded at these nodes: the ends of the ties of each type, basis and source.
MATCH (n:<<entity>>) WHERE <<key>> IN $keys
MATCH (n)-[tie]-(other:<<entity>>) WHERE NOT id(other) IN $muted
WITH DISTINCT tie
WITH tie, tie._tiefinder AS mark WHERE coalesce(mark <> 'predicted', true)
WITH tie, mark LIMIT $most
RETURN type(tie) AS kind,
       CASE mark WHEN 'derived' THEN 'derived' WHEN 'verdict' THEN 'confirmed' ELSE 'stated' END AS basis,
       coalesce(toStringOrNull(tie.source), toStringOrNull(mark)) AS source,
       collect(id(startNode(tie))) AS starts, collect(id(endNode(tie))) AS ends
