// The nodes between two that share nothing, on a few of the shortest chains.
MATCH (a) WHERE id(a) = $a
MATCH (b) WHERE id(b) = $b
MATCH chain = allShortestPaths((a)-[:<<types>>*..5]-(b))
WHERE all(tie IN relationships(chain) WHERE coalesce(tie._tiefinder <> 'predicted', true))
  AND none(n IN nodes(chain) WHERE id(n) IN $muted)
WITH chain LIMIT 3
WITH nodes(chain)[1..-1] AS between WHERE between <> [] AND all(n IN between WHERE <<key>> IS NOT NULL)
RETURN DISTINCT [n IN between | [id(n), <<key>>, <<id>>, <<name>>, n:<<person>>]] AS chain
