// The smallest groups that each pair share, sought from the end that has fewer relationships.
UNWIND range(0, size($pairs) - 1) AS pair
MATCH (x) WHERE id(x) = $pairs[pair][0]
MATCH (y) WHERE id(y) = $pairs[pair][1]
WITH pair, CASE WHEN COUNT { (x)-[:<<through>>]-() } <= COUNT { (y)-[:<<through>>]-() } THEN [x, y] ELSE [y, x] END AS ends
WITH pair, ends[0] AS near, ends[1] AS far
MATCH (near)-[:<<through>>]-(g:<<label>>)
WITH DISTINCT pair, far, g WHERE $names[pair] IS NULL OR g.name IN $names[pair]
MATCH (g)-[:<<through>>]-(far)
WITH DISTINCT pair, g
WITH pair, g ORDER BY COUNT { (g)--() }, g.name
RETURN pair, collect(id(g))[..$most] AS groups
