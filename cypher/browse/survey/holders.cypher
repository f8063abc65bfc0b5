// Of a sample of things that people have, the share that only a few of them have.
MATCH (thing:<<thing>>) WITH thing LIMIT $sample
WITH COUNT { MATCH (thing)-[:<<type>>]-(p:<<person>>) RETURN DISTINCT p LIMIT $few + 1 } AS holders
WHERE holders > 0
RETURN avg(toInteger(holders <= $few)) AS share
