// One scan for a whole list: those with one of these ids or names, which are in lower case.
MATCH (n:<<entity>>)
WHERE toLower(<<name>>) IN $texts OR toLower(<<id>>) IN $texts
   OR any(alias IN <<aliases>> WHERE toLower(alias) IN $texts)
WITH n WHERE <<key>> IS NOT NULL
RETURN id(n) AS node, <<key>> AS key, <<id>> AS id, <<name>> AS name, n:<<person>> AS is_person,
       <<aliases>> AS aliases
