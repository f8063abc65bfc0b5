// The neighbours of each node, once a pair. Neo4j keeps the count of a node's relationships.
UNWIND $nodes AS node
MATCH (a) WHERE id(a) = node
CALL (a) {
  MATCH (a)-[r:<<types>>]-(n:<<entity>>) WHERE n <> a AND <<counts>>
  WITH r, n LIMIT $most
  RETURN n, min(type(r)) AS type, count(*) AS repeats,
         min(type(r) IN $adverse OR coalesce(<<weight>> < 0, false)) AS adverse
}
WITH node, n, type, repeats, adverse WHERE <<present>> AND NOT id(n) IN $barred
RETURN collect(node) AS starts, collect(id(n)) AS ends, collect(COUNT { (n)--() }) AS sizes,
       collect(adverse) AS adverse, collect(n:<<person>>) AS are_people, collect(repeats) AS repeats,
       collect(type) AS types, collect(CASE WHEN n:<<person>> THEN '' ELSE <<name>> END) AS names
