UNWIND $nodes AS node
MATCH (n) WHERE id(n) = node
RETURN node, <<key>> AS key, <<id>> AS id, <<name>> AS name, n:<<person>> AS is_person
