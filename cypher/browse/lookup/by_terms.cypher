// Of the first hits of each query in the index of names, those with the shortest names.
UNWIND $queries AS terms
CALL (terms) {
  CALL db.index.fulltext.queryNodes('tiefinder_names', terms, {limit: $hits}) YIELD node AS n
  RETURN n ORDER BY size(<<name>>) LIMIT $most
}
WITH DISTINCT n
RETURN id(n) AS node, <<key>> AS key, <<id>> AS id, <<name>> AS name, n:<<person>> AS is_person,
       <<aliases>> AS aliases
