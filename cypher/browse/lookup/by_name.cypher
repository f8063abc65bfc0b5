// A sieve, in one scan: it lets through all who may fit, the shortest names first. Directory has the rule.
// It uses no regular expression, which Neo4j would compile again for every name.
MATCH (n:<<entity>>)
WHERE toLower(<<id>>) = $id
   OR none(letter IN $foreign WHERE <<name>> CONTAINS letter)
   OR any(alias IN <<aliases>> WHERE none(letter IN $foreign WHERE alias CONTAINS letter))
WITH n, toLower(<<id>>) = $id AS has_id
UNWIND [<<name>>] + <<aliases>> AS name
WITH n, has_id, toLower(normalize(toStringOrNull(name), NFKD)) AS name
WHERE has_id OR all(ways IN $letters WHERE any(way IN ways WHERE name CONTAINS way))
WITH n, has_id, reduce(kept = '', letter IN split(name, '') | kept + coalesce($plain[letter], '')) AS letters
WHERE has_id OR all(word IN $words WHERE letters CONTAINS word)
WITH n ORDER BY CASE WHEN has_id THEN -1 ELSE size(letters) END LIMIT $most
WITH n WHERE <<key>> IS NOT NULL
RETURN id(n) AS node, <<key>> AS key, <<id>> AS id, <<name>> AS name, n:<<person>> AS is_person,
       <<aliases>> AS aliases
