// Those next to these nodes whose names occur in a reason. A tie may also run through a group, and not be stored.
UNWIND $nodes AS node
MATCH (start) WHERE id(start) = node
MATCH (start)-[:<<types>>]-(next:<<entity>>)
WITH DISTINCT start, next
CALL (start, next) {
  RETURN next AS n, true AS is_direct
  UNION
  WITH start, next WHERE start:<<person>> AND NOT next:<<person>> AND COUNT { (next)--() } <= $largest
  MATCH (next)-[:<<types>>]-(n:<<person>>)
  RETURN n, false AS is_direct
}
WITH start, n, max(is_direct) AS is_direct
WHERE n <> start AND NOT id(n) IN $muted AND <<key>> IS NOT NULL AND $why CONTAINS <<name>>
RETURN id(start) AS start, [id(n), <<key>>, <<id>>, <<name>>, n:<<person>>] AS other, is_direct
ORDER BY other[1]
