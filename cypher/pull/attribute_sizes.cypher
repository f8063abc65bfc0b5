// The values and characters in a sample of people, from which the memory for all of them is estimated.
MATCH (n:<<person>>) WHERE id(n) % $step = 0
UNWIND [name IN keys(n) WHERE name IN $names] AS name
UNWIND n[name] AS value
RETURN count(value) AS values, sum(CASE WHEN value IS :: STRING THEN size(value) ELSE 0 END) AS characters
