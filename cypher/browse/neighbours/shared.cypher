// What two nodes are both joined to: first what the lead's reason names, then the least connected.
MATCH (a) WHERE id(a) = $a
MATCH (b) WHERE id(b) = $b
CALL (a, b) {
  UNWIND [a, b] AS start
  MATCH (start)-[tie:<<types>>]-(n:<<entity>>)
  WHERE n <> a AND n <> b AND NOT id(n) IN $muted AND coalesce(tie._tiefinder <> 'predicted', true)
  WITH n, count(DISTINCT start) AS sides WHERE sides = 2 AND <<key>> IS NOT NULL
  WITH n ORDER BY $why CONTAINS <<name>> DESC, COUNT { (n)--() }, <<key>>
  RETURN collect(n) AS shared
}
RETURN size(shared) AS total,
       [n IN shared[..$most] | [[id(n), <<key>>, <<id>>, <<name>>, n:<<person>>]]] AS chains
