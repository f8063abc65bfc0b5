MATCH <<pattern>>
WITH x LIMIT $sample
WITH collect(x) AS sample
UNWIND sample AS x
UNWIND keys(x) AS name
WITH name, size(sample) AS sampled, x[name] AS value
RETURN name, sampled, count(*) AS filled, count(DISTINCT value) AS different,
       collect(DISTINCT replace(valueType(value), ' NOT NULL', '')) AS types,
       avg(size(coalesce(toStringOrNull(value), ''))) AS length
ORDER BY name
