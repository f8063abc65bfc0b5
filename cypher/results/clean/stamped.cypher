MATCH (n:TiefinderEntity)
WHERE n:TiefinderLargeGroup OR any(name IN keys(n) WHERE name STARTS WITH '_projected_')
RETURN collect(n._key) AS keys
