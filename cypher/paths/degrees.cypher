// How many others each node is joined to. For a hub it is scaled up from the first of its relationships.
UNWIND $nodes AS node
MATCH (a) WHERE id(a) = node
CALL (a) {
  MATCH (a)-[r:<<types>>]-(n)
  WITH a, r, n LIMIT $most
  RETURN count(*) AS read, count(DISTINCT CASE WHEN n <> a AND n:<<entity>> AND <<counts>> THEN n END) AS others
}
RETURN node, CASE WHEN read < $most THEN others ELSE others * COUNT { (a)-[:<<types>>]-() } / read END AS degree
