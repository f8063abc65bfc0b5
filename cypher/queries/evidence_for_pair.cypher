// Everyone and everything that both $a and $b, given by id or name, are recorded with, and who says so.
MATCH (a:Person) WHERE $a IN [a.id, a.name, elementId(a)]
MATCH (b:Person) WHERE $b IN [b.id, b.name, elementId(b)]
MATCH (a)-[first:!PREDICTED&!POSSIBLY_SAME]-(shared)-[second:!PREDICTED&!POSSIBLY_SAME]-(b)
RETURN shared.name AS shared,
       collect(DISTINCT first {type: type(first), .source, .row, .through}) AS with_a,
       collect(DISTINCT second {type: type(second), .source, .row, .through}) AS with_b
ORDER BY shared
