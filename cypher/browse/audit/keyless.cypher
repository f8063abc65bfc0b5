MATCH (n:<<person>>) WHERE <<key>> IS NULL
RETURN <<name>> AS name, elementId(n) AS element
