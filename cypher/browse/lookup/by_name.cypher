MATCH (n:<<entity>>)
WHERE <<id>> = $text OR toLower(<<name>>) CONTAINS $lower OR $text IN [] + n.aliases
WITH n, <<id>> = $text OR toLower(<<name>>) = $lower OR coalesce($text IN [] + n.aliases, false) AS exact
RETURN id(n) AS node, <<key>> AS key, <<id>> AS id, <<name>> AS name, n:<<person>> AS is_person, exact
ORDER BY exact DESC, is_person DESC, name LIMIT 20
