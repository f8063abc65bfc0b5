// How many people, and how many other things, each node is joined to.
UNWIND $nodes AS node
MATCH (start) WHERE id(start) = node
OPTIONAL MATCH (start)-[tie:<<types>>]-(n:<<entity>>)
WHERE n <> start AND coalesce(tie._tiefinder <> 'predicted', true)
WITH DISTINCT node, n
RETURN node, count(CASE WHEN n:<<person>> THEN 1 END) AS people, count(CASE WHEN NOT n:<<person>> THEN 1 END) AS things
