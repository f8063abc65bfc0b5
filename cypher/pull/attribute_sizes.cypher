// The values and characters of each person in a sample, from which the memory for everyone's is estimated.
MATCH (n:<<person>>) WHERE id(n) % $step = 0
UNWIND [name IN keys(n) WHERE name IN $names] AS name
UNWIND n[name] AS value
WITH n, count(value) AS values, sum(CASE WHEN value IS :: STRING THEN size(value) ELSE 0 END) AS characters
RETURN collect(values) AS values, collect(characters) AS characters
