// The property as it is stored, so that an index of the user's own can answer.
MATCH (n:<<person>>) WHERE n.<<property>> IN $values
RETURN id(n) AS node, <<key>> AS key, <<id>> AS id, <<name>> AS name, true AS is_person
