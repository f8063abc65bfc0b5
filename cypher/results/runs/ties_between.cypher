// What the data records between each pair of nodes. Leads and verdicts are not data.
UNWIND range(0, size($starts) - 1) AS pair
MATCH (a) WHERE id(a) = $starts[pair]
MATCH (b) WHERE id(b) = $ends[pair]
MATCH (a)-[r]-(b)
WHERE NOT coalesce(r._tiefinder IN ['predicted', 'verdict'], false) AND coalesce(toFloatOrNull(<<weight>>), 1) > 0
RETURN type(r) AS type, coalesce(r._tiefinder = 'derived', false) AS derived, b:<<person>> AS between_people,
       collect(pair) AS pairs
