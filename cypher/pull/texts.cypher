// Each property's values as text, with the day of any moment. A list of fractions is a vector, and is passed over.
UNWIND $page AS node
MATCH (n) WHERE id(n) = node
UNWIND [name IN keys(n) WHERE name IN $names] AS name
WITH node, name, n[name] AS held WHERE NOT held IS :: LIST<FLOAT>
UNWIND held AS value
WITH node, name, CASE
  WHEN value IS :: STRING THEN value
  WHEN value IS :: LOCAL DATETIME | ZONED DATETIME THEN toString(date(value))
  WHEN value IS :: FLOAT THEN CASE WHEN abs(value) < 1e18 THEN
    toString(CASE WHEN value % 1 = 0 THEN toInteger(value) ELSE value END) END
  ELSE toStringOrNull(value)
END AS text WHERE text <> ''
RETURN name, collect(node) AS nodes, collect(text) AS texts
