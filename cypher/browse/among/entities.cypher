MATCH (n:<<entity>>) WHERE <<key>> IN $keys
RETURN id(n) AS node, <<key>> AS key, <<id>> AS id, <<name>> AS name, n:<<person>> AS is_person, labels(n) AS labels
