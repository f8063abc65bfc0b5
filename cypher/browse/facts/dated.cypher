// Dated facts one by one. Of too many, an even spread that keeps the first and the last.
<<recorded>>
WITH pair, forward, fact, time, start, end WHERE coalesce(time, start, end) IS NOT NULL
WITH pair, forward, fact, time, start, end ORDER BY fact.source, fact.row
// What several sources have at one moment happened as often as the fullest of them says.
WITH pair, forward, time, start, end, fact.source AS source, collect(fact) AS facts,
     [type(fact), <<role>>, coalesce(toFloatOrNull(<<weight>>), 1.0),
      CASE WHEN coalesce(start, end) IS NOT NULL THEN fact.source END] AS what
WITH pair, forward, time, start, end, what, facts ORDER BY size(facts) DESC, source
WITH pair, forward, time, start, end, what, collect(facts) AS sources
UNWIND range(0, size(sources[0]) - 1) AS at
WITH pair, forward, time, start, end, sources[0][at] AS fact,
     [facts IN sources[1..] WHERE at < size(facts) | facts[at]] AS copies
ORDER BY coalesce(time, start, end), fact.row
WITH collect([pair, forward, fact, time, start, end, copies]) AS found
WITH found, size(found) AS total WHERE total > 0
UNWIND CASE WHEN total <= $most THEN found ELSE [i IN range(0, $most - 1) | found[i * (total - 1) / ($most - 1)]] END AS each
WITH total, each, each[2] AS fact
RETURN total, each[0] AS pair, each[1] AS forward, type(fact) AS type, <<role>> AS role,
       toStringOrNull(fact.source) AS source, coalesce(toFloatOrNull(<<weight>>) < 0, false) AS hostile,
       1 AS occurrences, each[3] AS time, each[3] AS last, each[4] AS start, each[5] AS end, false AS recurs,
       [<<place>>] AS places,
       [fact IN each[6] | {source: toStringOrNull(fact.source), type: type(fact), places: [<<place>>], occurrences: 1}]
         AS copies
