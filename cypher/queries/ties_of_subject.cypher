// What is stated or confirmed of $subject, a person or an organization given by id or name, and who says so.
MATCH (a) WHERE $subject IN [a.id, a.name, elementId(a)]
MATCH (a)-[fact]-(other) WHERE coalesce(NOT fact._tiefinder IN ['predicted', 'derived'], true)
RETURN other.name AS other, type(fact) AS type, fact.role AS role, count(*) AS times,
       min(coalesce(fact.start, fact.time)) AS first, max(coalesce(fact.end, fact.time)) AS last,
       fact.source AS source, min(fact.row) AS row
ORDER BY times DESC, other, type
LIMIT 200
