// Everyone who has one of these ids, names or aliases, in any letter case.
MATCH (n:<<entity>>)
UNWIND [<<id>>, <<name>>] + coalesce(n.aliases, []) AS text
WITH n, toLower(toStringOrNull(text)) AS text WHERE $texts[text] IS NOT NULL
RETURN DISTINCT text, <<key>> AS key
