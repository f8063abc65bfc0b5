// Dated facts one by one. Of too many, an even spread that keeps the first and the last.
<<recorded>>
WITH pair, forward, fact, time, start, end WHERE coalesce(time, start, end) IS NOT NULL
WITH pair, forward, fact, time, start, end ORDER BY coalesce(time, start, end), fact.row
WITH collect([pair, forward, fact, time, start, end]) AS found
WITH found, size(found) AS total WHERE total > 0
UNWIND CASE WHEN total <= $most THEN found ELSE [i IN range(0, $most - 1) | found[i * (total - 1) / ($most - 1)]] END AS each
WITH total, each, each[2] AS fact
RETURN total, each[0] AS pair, each[1] AS forward, type(fact) AS type, <<role>> AS role,
       toStringOrNull(fact.source) AS source, coalesce(toFloatOrNull(<<weight>>) < 0, false) AS hostile,
       1 AS occurrences, each[3] AS time, each[3] AS last, each[4] AS start, each[5] AS end, false AS recurs,
       [<<place>>] AS places
