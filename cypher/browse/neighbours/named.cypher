// The chains of three or four steps that hold a link, and on which a lead's reason names everyone and everything.
MATCH (a) WHERE id(a) = $a
MATCH (a) (()-[tie:<<types>>]-(n:<<entity>>) WHERE $why CONTAINS <<name>> AND id(n) <> $a AND id(n) <> $b
           AND NOT id(n) IN $muted AND coalesce(tie._tiefinder <> 'predicted', true)){2,3} (last)
WITH DISTINCT n AS between, last WHERE between[0] <> last
  AND any(i IN range(1, size(between) - 1) WHERE none(n IN between[i - 1..i + 1] WHERE n:<<person>>))
  AND EXISTS { (last)-[tie:<<types>>]-(b) WHERE id(b) = $b AND coalesce(tie._tiefinder <> 'predicted', true) }
WITH between ORDER BY size(between) LIMIT 3
RETURN [n IN between | [id(n), <<key>>, <<id>>, <<name>>, n:<<person>>]] AS chain
