// Everyone and everything outside $subjects, a list of ids or names, that a fact joins to two or more of them.
MATCH (a) WHERE any(given IN $subjects WHERE given IN [a.id, a.name, elementId(a)])
WITH collect(a) AS subjects
UNWIND subjects AS a
MATCH (a)-[fact]-(other)
WHERE NOT other IN subjects AND coalesce(NOT fact._tiefinder IN ['predicted', 'derived'], true)
WITH other, collect(DISTINCT a) AS touched WHERE size(touched) > 1
RETURN other.name AS go_between, [a IN touched | a.name] AS touches, COUNT { (other)--() } AS relationships
ORDER BY size(touches) DESC, relationships, go_between
LIMIT 50
