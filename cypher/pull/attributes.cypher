// Only what every driver can read: a point becomes one text, and a vector, or a date outside Python's years, null.
UNWIND $page AS node
MATCH (n) WHERE id(n) = node
UNWIND [name IN keys(n) WHERE name IN $names] AS name
WITH node, name, n[name] AS value
RETURN collect(node) AS nodes, collect(name) AS names, collect(
  CASE WHEN value IS :: STRING | INTEGER | FLOAT | BOOLEAN | LIST<STRING> THEN value
  ELSE [item IN [] + value | CASE
    WHEN item IS :: INTEGER | FLOAT | BOOLEAN THEN item
    WHEN item IS :: DATE | LOCAL DATETIME | ZONED DATETIME THEN CASE WHEN 1 <= item.year <= 9999 THEN date(item) END
    WHEN item IS :: POINT THEN
      toString(round(item.x, 6)) + ', ' + toString(round(item.y, 6))
      + CASE WHEN item.crs ENDS WITH '3d' THEN ', ' + toString(round(item.z, 6)) ELSE '' END
    WHEN item IS :: DURATION | LOCAL TIME | ZONED TIME THEN toString(item)
  END] END
) AS values
